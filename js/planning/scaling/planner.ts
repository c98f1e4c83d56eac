// Answers a stored schedule's questions (src/actors/schedule/planner.h) with the planner that the
// command line uses. The actor keeps windows, options and memory as JSON that it does not read.
import { SumbucketError } from "../../core/errors.ts";
import type {
  ReplanAnswerInput,
  ReplanQuestion,
  ScalingDecisionInput,
  ScalingQuestion,
  ScheduleClaims,
  ScheduleTargetInput,
} from "../../core/generated/messages.ts";
import type { Analysis } from "../../core/module.ts";
import { type Claims, countsOf, dueAt } from "../capacity/due.ts";
import { jobOf } from "../capacity/jobs.ts";
import type { PlanOptions } from "../capacity/options.ts";
import { planSeries } from "../capacity/plan.ts";
import { parseSchedule, type Schedule } from "../capacity/schedule.ts";
import type { Counts } from "./destinations.ts";
import { seriesOf } from "./posted-load.ts";
import { decideStep, type Memory } from "./step.ts";

export function askPlanner(core: Analysis, channel: string, question: unknown): object {
  if (channel === "scaling-target") return targetOf(core, question as ScheduleClaims);
  if (channel === "scaling-replan") return replan(core, question as ReplanQuestion);
  return decide(core, question as ScalingQuestion);
}

function claimsOf({ windows, floor, trend }: ScheduleClaims): Claims {
  return {
    windows: windows.flatMap((schedule) => parseSchedule(schedule as Schedule)),
    floor: floor as Counts,
    trend,
  };
}

function targetOf(core: Analysis, claims: ScheduleClaims): ScheduleTargetInput {
  const due = dueAt(core, claimsOf(claims), claims.atMs);
  return { ...due, target: countsOf(due) };
}

function replan(core: Analysis, question: ReplanQuestion): ReplanAnswerInput {
  const series = seriesOf(question.process, question.samples);
  const options = question.options as PlanOptions;
  const answer: ReplanAnswerInput = {};
  try {
    if (question.replans) answer.windows = planSeries(core, [series], options).schedule;
  } catch (error) {
    if (!(error instanceof SumbucketError)) throw error;
    return { problem: error.message };
  }
  if (question.follows) answer.trend = core.capacityFollow(jobOf(series, options), question.nowMs);
  return answer;
}

function decide(core: Analysis, question: ScalingQuestion): ScalingDecisionInput {
  return decideStep(core, {
    ...question,
    claims: claimsOf(question.claims),
    atMs: question.claims.atMs,
    running: (question.running as Counts | null) ?? undefined,
    memory: question.memory as Memory,
  });
}
