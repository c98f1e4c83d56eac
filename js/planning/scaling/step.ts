// One step of carrying a schedule out, for the service and for `sumbucket scale --apply`.

import type {
  Step as CoreStep,
  StepMemoryInput as StepMemory,
} from "../../core/generated/messages.ts";
import type { Analysis } from "../../core/module.ts";
import { type Claims, causeText, type Due, dueAt } from "../capacity/due.ts";
import type { Counts, Destination, Order } from "./destinations.ts";
import type { ScalingChange } from "./schemas.ts";

const STEP_MS = 5 * 60_000;
export const DEFAULT_STEP_DOWN = 0.25;
/** Long enough for 1,000 servers to step down to 1 at the slow pace below. */
const LOOK_BACK_MS = 5 * 3_600_000;
/** That of Heroku Scheduler, whose dynos keep no file from one run to the next. */
const SLOW_STEP_MS = 10 * 60_000;

/** What is stored between steps. */
export interface Memory {
  processes: Record<string, StepMemory>;
  /** A write that is not known to have landed. */
  order?: { id: string; counts: string } | undefined;
  /** Of each process type, the hold or dry run that was last announced. */
  said?: Record<string, string> | undefined;
}

export interface StepQuestion {
  claims: Claims;
  atMs: number;
  /** Undefined where the destination cannot be asked. */
  running: Counts | undefined;
  memory: Memory;
  dryRun: boolean;
  stepDown: number;
  /** Takes back counts that a person raised. */
  release: boolean;
}

export interface StepDecision {
  order: Order | null;
  /** To store before the write, so that a crash cannot make our own count look like a person's. */
  memoryBefore: Memory;
  changes: ScalingChange[];
  /** Lines that have not been said before. */
  news: string[];
  /** To store once the write has landed. */
  memory: Memory;
}

export interface StepRequest extends Omit<StepQuestion, "running"> {
  destination: Destination;
  remember(memory: Memory): Promise<void>;
}

/** The command line's whole step. Rejects if a call fails. */
export async function takeStep(core: Analysis, request: StepRequest): Promise<StepDecision> {
  const decision = decideStep(core, { ...request, running: await request.destination.read?.() });
  if (decision.order) {
    await request.remember(decision.memoryBefore);
    await request.destination.write(decision.order);
  }
  return decision;
}

export function decideStep(core: Analysis, question: StepQuestion): StepDecision {
  const { claims, atMs, running, memory, dryRun, stepDown } = question;
  const due = dueAt(core, claims, atMs);
  const named = [...Object.keys(due.target), ...due.unclaimed].sort();
  const present = named.filter((process) => !running || process in running);
  const isNew = present.some((process) => memory.processes[process]?.written == null);
  const recent = running && isNew ? mostLeftRunning(core, question) : {};
  const steps = new Map<string, CoreStep>();
  for (const process of present) {
    const input = {
      nowMs: atMs,
      target: due.target[process],
      running: running?.[process],
      stepDown,
    };
    const rest = { recentTarget: recent[process] ?? 0, releases: question.release };
    steps.set(process, core.capacityStep(memory.processes[process] ?? {}, { ...input, ...rest }));
  }
  const each = <Value>(pick: (step: CoreStep) => Value, only = (_: CoreStep) => true) =>
    Object.fromEntries([...steps].filter(([, s]) => only(s)).map(([name, s]) => [name, pick(s)]));

  const changed = each((step) => step.to, isWrite);
  const all = each((step) => step.to);
  const counts = JSON.stringify(all);
  const id = memory.order?.counts === counts ? memory.order.id : `msg_${crypto.randomUUID()}`;
  const changes = named.map((process) => changeOf(process, steps.get(process), due, dryRun));
  const { news, said } = newsOf(changes, memory.said ?? {}, dryRun);
  return {
    order: !dryRun && Object.keys(changed).length > 0 ? { id, changed, all } : null,
    memoryBefore: { ...memory, processes: each((step) => step.memory), order: { id, counts } },
    changes,
    news,
    memory: dryRun ? { ...memory, said } : { processes: each((step) => step.settled), said },
  };
}

function isWrite({ action }: { action: string }): boolean {
  return action === "raise" || action === "lower";
}

/** With no record of our writes: what slow steps under this schedule could have left running. */
function mostLeftRunning(core: Analysis, { claims, atMs, stepDown }: StepQuestion): Counts {
  const most: Counts = {};
  for (let nowMs = atMs - LOOK_BACK_MS; nowMs <= atMs; nowMs += STEP_MS) {
    // The newest steps are left out, as slack for a scheduler that is late.
    const lowers = (atMs - nowMs) % SLOW_STEP_MS === 0 && nowMs < atMs - SLOW_STEP_MS;
    const { target, unclaimed } = dueAt(core, claims, nowMs);
    for (const process of [...Object.keys(target), ...unclaimed]) {
      const input = { nowMs, target: target[process], stepDown, recentTarget: 0, releases: false };
      const { to }: CoreStep = core.capacityStep({ written: most[process] }, input);
      most[process] = lowers ? to : Math.max(to, most[process] ?? 0);
    }
  }
  return most;
}

function changeOf(
  process: string,
  step: CoreStep | undefined,
  due: Due,
  dryRun: boolean,
): ScalingChange {
  if (!step) {
    const text = `cannot scale ${process}: the app has no such process type`;
    return {
      process,
      action: "missing",
      from: null,
      to: null,
      target: due.target[process] ?? 1,
      text,
    };
  }
  const { action, from, to, goal: target } = step;
  const cause = due.causes.find((one) => one.process === process);
  const why = cause ? causeText(cause) : "no window and no floor";
  const aim = to === target ? `(${why})` : `on the way to ${target} (${why})`;
  const move = `${process} ${from === null ? "" : `from ${from} `}to ${to} ${aim}`;
  const text = {
    raise: `${dryRun ? "would scale" : "scaled"} ${move}`,
    lower: `${dryRun ? "would scale" : "scaled"} ${move}`,
    keep: `${process} stays at ${to} ${aim}`,
    wait: `${process} stays at ${to} until the next step, ${aim}`,
    hold: `holding ${process} at ${to}, which this schedule did not set; the target is ${target} (${why}). To hand it back, set it to the target or release it`,
  }[action];
  return { process, action, from, to, target, text };
}

/** Every write is news. What merely goes on being so is said once. */
function newsOf(changes: ScalingChange[], before: Record<string, string>, dryRun: boolean) {
  const said: Record<string, string> = {};
  const news: string[] = [];
  for (const change of changes) {
    const { process, action, to, target, text } = change;
    if (action === "keep" || action === "wait") continue;
    const gist = [dryRun, action, to, isWrite(change) ? target : 0].join();
    if (dryRun || !isWrite(change)) said[process] = gist;
    if (before[process] !== gist) news.push(dryRun ? `dry run: ${text}` : text);
  }
  return { news, said };
}
