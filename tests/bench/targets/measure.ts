import type { Sandbox } from "../../e2e/processes.ts";

/** The sources of one commit. */
export interface Checkout {
  name: string;
  root: string;
}

export interface Bench {
  sandbox: Sandbox;
  /** The working tree, and any commit that it is paired with. */
  checkouts: Checkout[];
  rounds: number;
}

/** One line of the report, with a value for each checkout. */
export interface Figure {
  name: string;
  values: number[];
  /** What it is compared with, in the same unit. */
  peer?: number;
  atLeast?: number;
  atMost?: number;
}

export type Measure = (bench: Bench) => Promise<Figure[]>;

export function median(numbers: number[]): number {
  const sorted = numbers.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] as number) + (sorted[Math.ceil(middle)] as number)) / 2;
}

/** Each takes a turn in every round, in a changing order, so that a busy machine slows all alike. */
export async function interleave<Contender, Result>(
  contenders: Contender[],
  rounds: number,
  turn: (contender: Contender) => Promise<Result> | Result,
): Promise<Result[][]> {
  const results = contenders.map((): Result[] => []);
  for (let round = 0; round < rounds; round++) {
    for (let place = 0; place < contenders.length; place++) {
      const index = (round + place) % contenders.length;
      results[index]?.push(await turn(contenders[index] as Contender));
    }
  }
  return results;
}
