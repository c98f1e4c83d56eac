import { expect, test, vi } from "vitest";
import { loadCore } from "../../js/apps/node/core.ts";
import { MINUTE, SECOND } from "./clock.ts";
import { playOnRig } from "./rig.ts";

const core = await loadCore();
const EVENT = { account: "ann@example.com", id: "1", title: "Hello" };

/** `story` begins under the hold. `beforeReport` may delay or lose what an account tells the index. */
const underHold = (story, beforeReport = (_rig) => {}) =>
  playOnRig(core, 1, 0, async (rig) => {
    const [sent, reports] = [[], []];
    rig.send = async (email) => void sent.push(email.subject);
    const { messenger } = rig.runtime;
    const { call } = messenger;
    vi.spyOn(messenger, "call").mockImplementation(async (to, operation, payload) => {
      if (operation === "report" && reports.push(payload) === 1) await beforeReport(rig);
      return call(to, operation, payload);
    });
    await rig.api.update(EVENT.account, { policy: { minWait: "100ms" } });
    await rig.api.holdSending();
    await rig.clock.sleep(3 * SECOND);
    await rig.api.push(EVENT);
    await rig.clock.sleep(SECOND);
    await story({ ...rig, sent });
  });

test("a held account does nothing until the release", () =>
  underHold(async ({ api, clock, runtime, sent }) => {
    await clock.sleep(2 * MINUTE);
    const { disk } = runtime.placeOf(`account:${EVENT.account}`);
    const commit = vi.spyOn(disk, "commit");
    await clock.sleep(12 * MINUTE);
    expect(commit).not.toHaveBeenCalled();
    await api.resumeSending();
    await clock.sleep(4 * SECOND);
    expect(sent).toEqual(["Hello"]);
  }));

test.for([
  ["late", (rig) => rig.clock.sleep(10 * SECOND)],
  ["lost", () => Promise.reject(new Error("injected"))],
])("an account whose report is %s does not sleep through the release", ([, beforeReport]) =>
  underHold(async ({ api, clock, sent }) => {
    await api.resumeSending();
    await clock.sleep(35 * SECOND);
    expect(sent).toEqual(["Hello"]);
  }, beforeReport),
);

test("an account that had nothing pending at the release sends its next event", () =>
  underHold(async ({ api, clock, sent }) => {
    await api.cancel(EVENT.account, { ids: ["1"] });
    await clock.sleep(2 * MINUTE);
    await api.resumeSending();
    await clock.sleep(4 * SECOND);
    await api.push({ ...EVENT, id: "2", title: "Disk failed", urgent: true });
    await clock.sleep(4 * SECOND);
    expect(sent).toEqual(["Disk failed"]);
  }));
