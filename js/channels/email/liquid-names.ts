// Finds the fields that a template names and its values never have. Liquid would show them as empty.
import {
  AssignTag,
  analyzeSync,
  ForTag,
  type StaticAnalysis,
  TablerowTag,
  type Template,
  Token,
  TypeGuards,
  toValueSync,
  Value,
} from "liquidjs";
import { messageOf } from "../../core/errors.ts";

/** What a value holds: `any` is whatever the user sent, and `[item]` is a list. */
export type Shape = "any" | "scalar" | [Shape] | Fields;
export interface Fields {
  [name: string]: Shape;
}
type Scope = Pick<Map<string, Shape>, "get">;

export function scalars<Name extends string>(...names: Name[]): Record<Name, Shape> {
  return Object.fromEntries(names.map((name) => [name, "scalar"])) as Record<Name, Shape>;
}

const LOOP = scalars("first", "last", "index", "index0", "rindex", "rindex0", "length", "name");
const FORLOOP: Fields = { ...LOOP, parentloop: "any" };
const TABLEROWLOOP: Fields = { ...LOOP, ...scalars("row", "col", "col0", "col_first", "col_last") };

/** Their first argument names a field of each item. */
const FILTERS_BY_FIELD = "find group_by map reject sort sort_natural sum where".split(" ");
const FILTERS_TO_LIST = "compact reject reverse slice sort sort_natural uniq where".split(" ");
const FILTERS_TO_ITEM = ["find", "first", "last"];

/** Throws at the first name that is wrong. What it cannot follow, it lets pass. */
export function checkNames(templates: Template[], variables: Fields): void {
  const { globals, locals, tokens } = analyze(templates);
  const unknown = Object.keys(globals).find((name) => !Object.hasOwn(variables, name));
  if (unknown) {
    const position = tokens[globals[unknown]?.[0]?.location.row ?? 0]?.getPosition() ?? [1, 1];
    const known = Object.keys(variables).join(", ");
    throw new Error(`${unknown} is not a variable; there are ${known}${placeOf(position)}`);
  }
  // Which of several values a name holds is known only when the template runs.
  const isSetOnce = (name: string): boolean =>
    locals[name]?.length === 1 && !Object.hasOwn(variables, name);
  const outermost = new Map(Object.entries(variables));
  for (const name of Object.keys(locals)) outermost.set(name, "any");

  function visit(template: Template, loopVariables: Map<string, Shape>): void {
    const scope: Scope = { get: (name) => loopVariables.get(name) ?? outermost.get(name) };
    const [first = "any"] = shapesOfArguments(template, scope);
    if (template instanceof AssignTag) {
      for (const { content } of template.localScope()) {
        if (isSetOnce(content)) outermost.set(content, first);
      }
    }
    const inner = new Map(loopVariables);
    if (template instanceof ForTag || template instanceof TablerowTag) {
      inner.set(template.variable, Array.isArray(first) ? first[0] : "any");
      if (template instanceof ForTag) inner.set("forloop", FORLOOP);
      else inner.set("tablerowloop", TABLEROWLOOP);
    }
    const children = template.children ? toValueSync(template.children(false, true)) : [];
    for (const child of children) visit(child, inner);
  }
  for (const template of templates) visit(template, new Map());
}

/**
 * Liquid finds each variable's line by reading the source from its start, which takes seconds for
 * a long template. Here a variable's `row` is the index of its token instead.
 */
function analyze(templates: Template[]): StaticAnalysis & { tokens: Token[] } {
  const tokens: Token[] = [];
  const { getPosition } = Token.prototype;
  Token.prototype.getPosition = function () {
    return [tokens.push(this) - 1, 1];
  };
  try {
    return { ...analyzeSync(templates), tokens };
  } finally {
    Token.prototype.getPosition = getPosition;
  }
}

/** As Liquid's own errors end. */
const placeOf = ([line, column]: number[]): string => `, line:${line}, col:${column}`;

function shapesOfArguments(template: Template, scope: Scope): Shape[] {
  try {
    return Array.from(template.arguments?.() ?? [], (argument) =>
      argument instanceof Value ? shapeOfValue(argument, scope) : shapeOfToken(argument, scope),
    );
  } catch (cause) {
    throw new Error(messageOf(cause) + placeOf(template.token.getPosition()), { cause });
  }
}

function shapeOfValue({ initial, filters }: Value, scope: Scope): Shape {
  const operands = initial.postfix.map((token) => shapeOfToken(token, scope));
  let shape = (operands.length === 1 && operands[0]) || "any";
  for (const { name, args } of filters) {
    for (const argument of args.flat()) {
      if (typeof argument === "object") shapeOfToken(argument, scope);
    }
    shape = Array.isArray(shape) ? shapeAfterFilter(shape[0], name, args[0]) : "any";
  }
  return shape;
}

function shapeAfterFilter(item: Shape, filter: string, argument: unknown): Shape {
  let field: Shape = "any";
  if (FILTERS_BY_FIELD.includes(filter) && TypeGuards.isQuotedToken(argument)) {
    const path = /^[\w.]+$/.test(argument.content) ? argument.content.split(".") : [undefined];
    field = follow(item, path, `${filter}: ${argument.getText()}`);
  }
  if (filter === "map") return [field];
  if (filter === "group_by") return [{ name: field, items: [item] }];
  if (FILTERS_TO_ITEM.includes(filter)) return item;
  return FILTERS_TO_LIST.includes(filter) ? [item] : "any";
}

function shapeOfToken(token: Token, scope: Scope): Shape {
  if (TypeGuards.isRangeToken(token)) {
    for (const end of [token.lhs, token.rhs]) shapeOfToken(end, scope);
    return ["scalar"];
  }
  if (!TypeGuards.isPropertyAccessToken(token) || token.variable) return "any";
  const [root, ...path] = token.props.map((step) => {
    if ("content" in step) return String(step.content);
    shapeOfToken(step, scope);
    return undefined;
  });
  return follow(scope.get(root ?? "") ?? "any", path, token.getText());
}

/** A step is undefined where the template computes it. */
function follow(start: Shape, path: (string | undefined)[], written: string): Shape {
  let shape = start;
  for (const step of path) {
    if (shape === "any") return shape;
    if (step === undefined) return "any";
    const fields = fieldsOf(shape);
    const name = Array.isArray(shape) && /^-?\d+$/.test(step) ? "first" : step;
    if (Object.hasOwn(fields, name)) shape = fields[name] ?? "any";
    else if (step === "size") shape = "scalar";
    else if (shape === "scalar" && /^(\d+|length)$/.test(step)) return shape;
    else {
      const others = Object.keys(fields).join(", ");
      throw new Error(`${written} names no field${others && `; there are ${others}`}`);
    }
  }
  return shape;
}

function fieldsOf(shape: Exclude<Shape, "any">): Fields {
  if (shape === "scalar") return {};
  return Array.isArray(shape)
    ? { first: shape[0], last: shape[0], ...scalars("size", "length") }
    : shape;
}
