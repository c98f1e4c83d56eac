import type { TraceNews } from "../../core/generated/messages.ts";
import type { Analysis } from "../../core/module.ts";
import type { PolicyValues } from "../../core/policy.ts";
import { type Trace, wordingAt } from "../../planning/trace/trace.ts";
import type { NewsRow } from "./types.ts";

/** A higher level is new at that level. */
const PUBLIC_NEWS: Record<TraceNews["news"], NewsRow["news"]> = {
  new: "new",
  worse: "new",
  back: "back",
  surge: "surge",
};

/** By time and then account. */
export function newsIn(core: Analysis, trace: Trace, policy: PolicyValues): NewsRow[] {
  const found = core.traceNews(trace, policy).sort((a, b) => a.atMs - b.atMs);
  return found.map(({ atMs, event, news }) => ({
    time: atMs / 1000,
    account: trace.accounts[trace.accountIndexes[event] as number] as string,
    news: PUBLIC_NEWS[news],
    title: wordingAt(trace, event).title ?? "",
  }));
}
