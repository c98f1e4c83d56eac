// `sumbucket/testing`: the real engine in memory, with a clock that the test moves.
import type { Email } from "../../channels/email/email.ts";
import { iso } from "../../core/duration.ts";
import { invalid } from "../../core/errors.ts";
import type { SumbucketApi } from "../../service/api/api.ts";
import type { SendVia } from "../../service/providers.ts";
import { createService } from "../../service/service.ts";
import { resolveSettings } from "../../service/settings.ts";
import { loadCore } from "../node/core.ts";
import { Callbacks } from "./callbacks.ts";
import { createHost } from "./host.ts";
import { type PostedRequest, recordingNetwork } from "./network.ts";
import { checkOptions, type TestSumbucketOptions } from "./options.ts";
import { endMsOf, type Time, timeMsOf } from "./times.ts";

export type { TestSumbucketOptions };

/** Each call resolves only when all that it set off has settled. There is nothing to close. */
export interface TestSumbucket extends SumbucketApi {
  /** The emails that went, oldest first. `sentAt` is by the test's clock, in ISO form. */
  readonly sent: (Email & { sentAt: string })[];
  /** What would have gone to chat, to webhooks and to Heroku, oldest first. */
  readonly posted: PostedRequest[];
  get now(): Date;
  /** Jumps, as if sumbucket had been down. What is overdue goes with the next call. */
  set now(time: Time);
  /** By a duration such as `30m` or by milliseconds, or up to a Date. All happens at its own time. */
  advance(step: Time): Promise<void>;
  /** The HTTP API, whose token is `test` by default, and the pages that links open. */
  fetch(request: Request | URL | string, init?: RequestInit): Promise<Response>;
}

/** Fixed, so that quiet hours and digests do not depend on when the test runs. */
const START = "2026-01-05T09:00:00Z";

export async function createTestSumbucket(
  options: TestSumbucketOptions = {},
): Promise<TestSumbucket> {
  checkOptions(options);
  const { now = START, env = {}, send, channels = {}, onRecipientChange, ...given } = options;
  const { token = "test", secret = "test", url = "https://sumbucket.test" } = given;
  const core = await loadCore();
  const callbacks = new Callbacks();
  const sent: TestSumbucket["sent"] = [];
  const posted: PostedRequest[] = [];

  const settings = resolveSettings(
    core,
    { ...given, token, secret, url },
    {
      local: false,
      hasOwnSend: true,
      env,
      now: (): number => timeline.nowMs,
      ...recordingNetwork((request) => posted.push({ ...request, sentAt: iso(timeline.nowMs) })),
      channels: Object.fromEntries(
        Object.entries(channels).map(([name, own]) => [name, callbacks.watched(own)]),
      ),
      onRecipientChange: onRecipientChange && callbacks.watched(onRecipientChange),
    },
  );
  const ownSend = send && callbacks.watched(send);
  const sendAndRecord: SendVia = async (email, context) => {
    const said = await ownSend?.(email, context);
    sent.push({ ...email, sentAt: iso(timeline.nowMs) });
    return said;
  };
  const { timeline, messenger, directory } = createHost(
    core,
    settings,
    sendAndRecord,
    timeMsOf(now),
  );
  const { api, fetch } = createService(core, settings, messenger, { store: "memory", directory });

  async function settled<Value>(call: () => Promise<Value>): Promise<Value> {
    const mayWait = !callbacks.isWithinOne;
    try {
      return await timeline.track(call());
    } finally {
      if (mayWait) await timeline.settle();
    }
  }
  const methods = Object.entries(api).map(([name, method]) => [
    name,
    (...args: unknown[]) => settled(async () => method(...args)),
  ]);

  return {
    ...(Object.fromEntries(methods) as SumbucketApi),
    sent,
    posted,
    get now(): Date {
      return new Date(timeline.nowMs);
    },
    set now(time: Time) {
      timeline.nowMs = timeMsOf(time);
    },
    async advance(step) {
      if (callbacks.isWithinOne)
        throw invalid("advance", "cannot be called from a function that sumbucket is waiting for");
      await timeline.move((nowMs) => endMsOf(step, nowMs));
    },
    fetch: (request, init) =>
      settled(() =>
        fetch(new Request(typeof request === "string" ? new URL(request, url) : request, init)),
      ),
  };
}
