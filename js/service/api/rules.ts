// From a rule as users write it to the steps that the core evaluates.

import type { Silent } from "../../channels/email/silent-words.ts";
import { parseDuration } from "../../core/duration.ts";
import { invalid } from "../../core/errors.ts";
import type { ConditionStepInput, RuleInput } from "../../core/generated/messages.ts";
import { LIMITS } from "../../core/schemas/limits.ts";
import { validate } from "../../core/schemas/validate.ts";
import { canonicalJson, eventLine, typeField } from "./event-lines.ts";
import { checkNesting } from "./json-depth.ts";
import { absenceSchema, comparisonSchema, type Rule } from "./schemas/rules.ts";

const DEFAULT_RULE_STREAM = "rules";
const CONNECTIVES = ["all", "any", "not"];

export function coreRules(rules: Record<string, Rule | null>): RuleInput[] {
  let characters = 0;
  return Object.entries(rules).map(([name, rule]) => {
    const input = coreRule(name, rule);
    characters += input.definition?.length ?? 0;
    if (characters > LIMITS.ruleCharacters)
      throw invalid("rules", `must be at most ${LIMITS.ruleCharacters / 1000} KB as stored`);
    return input;
  });
}

/** With no rule: one with no steps, which removes its namesake. */
function coreRule(name: string, rule: Rule | null): RuleInput {
  if (!rule) return { name, steps: [] };
  const path = `rules.${name}`;
  checkNesting(rule, path);
  const { when, ...given } = rule;
  const event = { ...given, type: name, stream: given.stream ?? DEFAULT_RULE_STREAM };
  const lineOf = (content: typeof event, silent?: Silent): string =>
    eventLine(content, JSON.stringify({ ...content, rule: name, silent }), path);
  const steps: ConditionStepInput[] = [];
  const input = { name, steps, definition: JSON.stringify(rule) };
  if ("silentFor" in when || "type" in when) {
    const { type, silentFor } = validate(absenceSchema, when, `${path}.when`);
    const silent = { type, for: silentFor };
    const { stream, url, title } = event;
    return {
      ...input,
      absence: { type: typeField(type), spanMs: parseDuration(silentFor) ?? 0 },
      eventLine: lineOf(
        { ...event, title: title || `No “${type}” for ${silentFor}` },
        { ...silent, hasOwnTitle: title ? true : undefined },
      ),
      resumedLine: lineOf({ type: name, stream, url, title: `“${type}” has come again` }, silent),
    };
  }
  addSteps(when, `${path}.when`, (step) => {
    if (steps.push(step) > LIMITS.stepsPerRule)
      throw invalid(`${path}.when`, `must have at most ${LIMITS.stepsPerRule} parts`);
  });
  return { ...input, eventLine: lineOf(event) };
}

function addSteps(condition: unknown, path: string, add: (step: ConditionStepInput) => void): void {
  const entries = Object.entries(typeof condition === "object" ? (condition ?? {}) : {});
  if (entries.some(([key]) => key === "silentFor"))
    throw invalid(`${path}.silentFor`, "must be the whole of a rule's when");
  const connective = entries.find(([key]) => CONNECTIVES.includes(key));
  if (!connective) {
    const { fact, op, value } = validate(comparisonSchema, condition, path);
    add({ op, fact, json: canonicalJson(value, `${path}.value`), operands: 0 });
    return;
  }
  const [op, inner] = connective;
  if (entries.length > 1) throw invalid(path, `must hold nothing beside ${op}`);
  if (op === "not") {
    addSteps(inner, `${path}.not`, add);
    add({ op, operands: 1 });
    return;
  }
  if (!Array.isArray(inner) || inner.length === 0)
    throw invalid(`${path}.${op}`, "must be an array of conditions");
  for (const [index, operand] of inner.entries()) addSteps(operand, `${path}.${op}.${index}`, add);
  add({ op: op as ConditionStepInput["op"], operands: inner.length });
}
