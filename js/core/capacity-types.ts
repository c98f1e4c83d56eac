// What the core's capacity functions take and return. Tables cross flat, row after row.
import type { ZoneOffset } from "./time-zone.ts";

export interface Sizing {
  threads: number;
  floor: number;
  ceiling: number;
  leadMs: number;
  risk: number;
  waitMs: number | undefined;
  waitShare: number;
}

export interface CapacityJob extends Sizing {
  /** As in a load's series, but never empty, and with every service time known. */
  samples: Float64Array;
  sizesByMean: boolean;
  offsets: ZoneOffset[];
}

export interface Coverage {
  startMs: number;
  slots: number;
  knownSlots: number;
  isEnough: boolean;
}

/** With too little history, only `coverage` is there. */
export interface CorePlan {
  coverage: Coverage;
  /** Rate, service seconds, busy, margin and wait threads, need, servers, is capped. */
  slots: Float64Array;
  /** Days as bits from Monday, start minute, end minute, servers. */
  windows: Float64Array;
  rateTrend: number;
  serviceTrend: number;
  serverHours: number;
}

export interface CoreBacktest {
  coverage: Coverage;
  startMs: number;
  scoredSlots: number;
  neededHours: number;
  /** The need, or 0 where it is unknown; then each method's servers. */
  slots: Float64Array;
  /** Of each method: server-hours, short slots, the worst shortfall. */
  scores: Float64Array;
}

/** What is remembered of one process type between steps. */
export interface StepMemory {
  written?: number | null;
  attempted?: number | null;
  manual?: number | null;
  loweredMs?: number | null;
}

export interface CoreStep {
  action: "keep" | "raise" | "lower" | "wait" | "hold";
  from: number | null;
  to: number;
  goal: number;
  /** To store before the write, and once it has landed. */
  memory: StepMemory;
  settled: StepMemory;
}

export function rowsOf<Row extends number[]>(table: Float64Array, width: Row["length"]): Row[] {
  return Array.from(
    { length: table.length / width },
    (_, row) => [...table.subarray(row * width, (row + 1) * width)] as Row,
  );
}
