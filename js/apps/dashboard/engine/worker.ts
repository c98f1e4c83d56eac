// Runs the core off the page's thread.
import "../zod-setup.ts";
import { expose } from "comlink";
import wasm from "../../../core/generated/analysis.wasm";
import { loadPreviewCore } from "../../preview/core.ts";
import { compare, type ReplayOptions, replay, tune } from "../../preview/index.ts";
import { planAndBacktest, readLoadFile } from "./capacity.ts";
import { renderSend } from "./email.ts";
import { rememberedKinds } from "./kinds.ts";
import { type Outcome, outcomeOf } from "./outcome.ts";
import { type TimelineRequest, timelineOf } from "./timeline.ts";
import { readTraffic, type Traffic } from "./traffic.ts";

void loadPreviewCore(wasm);

let traffic: Traffic;
/** Zooming, and opening an email, ask about the same replay again. */
let last: { key: string; outcome: Promise<Outcome> } | undefined;

function outcomeFor({ account, policy }: ReplayOptions): Promise<Outcome> {
  const key = JSON.stringify([account, policy]);
  if (last?.key !== key) last = { key, outcome: outcomeOf(traffic, { account, policy }) };
  return last.outcome;
}

const engine = {
  readTraffic,
  readLoadFile,
  planAndBacktest,
  defaultPolicy: async () => (await replay([])).policy,
  hold(given: Traffic): void {
    traffic = given;
    last = undefined;
  },
  timeline: async (options: ReplayOptions, request: TimelineRequest) =>
    timelineOf(await outcomeFor(options), request),
  email: async (options: ReplayOptions, number: number, channel: string, stream?: string) =>
    renderSend(await outcomeFor(options), number, channel, stream),
  kinds: async (options: ReplayOptions) => rememberedKinds(await outcomeFor(options)),
  compare: (options: ReplayOptions) => compare(traffic.trace, options),
  tune: (options: ReplayOptions, onProgress: (share: number) => void) =>
    tune(traffic.trace, { ...options, onProgress }),
};

export type Engine = typeof engine;
expose(engine);
