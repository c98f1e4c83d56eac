// A service with two mailers and a channel of its own, on the simulated runtime.
import { format } from "node:util";
import { createService } from "../../js/service/service.ts";
import { resolveSettings } from "../../js/service/settings.ts";
import { SECRET } from "../sources/deliveries.ts";
import { Clock, replace } from "./clock.ts";
import { Dice } from "./dice.ts";
import { Faults } from "./faults.ts";
import { platformOf } from "./platform.ts";
import { Runtime } from "./runtime.ts";

const MAILERS = "smtp://127.0.0.1:1 resend://key?sendsPerSecond=2";
export const ON_CALL = "on-call@example.com";
export const LEAD = "lead@example.com";
const ALERTS = {
  ...{ kind: "alertmanager", secret: SECRET, topic: "team" },
  ...{ remind: "4h", escalate: { after: "1h", account: LEAD } },
};

let current = null;
let shared = null;

/** Building the routes takes longer than a run. */
function deploy(core) {
  const settings = resolveSettings(
    core,
    {
      secret: "key",
      url: "https://acme.example",
      from: "a@acme.example",
      mailer: MAILERS,
      config: { sources: { alerts: ALERTS } },
    },
    { env: {}, channels: { room: (recap, context) => current.post(recap, context) } },
  );
  const messenger = { call: (...message) => current.runtime.messenger.call(...message) };
  return {
    settings,
    ...createService(
      core,
      settings,
      messenger,
      platformOf(() => current.runtime),
    ),
  };
}

/** Runs `story(rig)`, which sets `rig.send` and `rig.post`. With `crashAt` 0 there are no faults. */
export async function playOnRig(core, seed, crashAt, story) {
  shared ??= deploy(core);
  const [clock, dice, note, surprises] = [new Clock(), new Dice(seed), () => {}, []];
  const faults = new Faults(clock, dice, note, crashAt);
  const rig = {
    clock,
    dice,
    faults,
    note,
    api: shared.api,
    deliver: (source, { body, headers }) =>
      shared.fetch(
        new Request(`https://acme.example/v1/webhooks/${source}`, {
          method: "POST",
          body,
          headers,
        }),
      ),
    violated: (...why) => surprises.push(why.join(": ")),
  };
  const runtimes = [];
  /** The API turns to new storage, and the old deployment runs on. */
  rig.startEmpty = () => {
    rig.runtime = new Runtime(rig, {
      ...{ core, settings: shared.settings, onCommit() {}, alterPorts: (ports) => ports },
      send: (...delivery) => rig.send(...delivery),
    });
    runtimes.push(rig.runtime);
  };
  rig.startEmpty();
  current = rig;
  const restore = replace(console, {
    error: (...parts) =>
      /injected|Timed out/.test(format(...parts)) || surprises.push(format(...parts)),
  });
  try {
    await clock.play(() => story(rig), dice);
  } finally {
    restore();
    for (const runtime of runtimes) runtime.stop();
  }
  if (surprises.length > 0) throw new Error(surprises[0]);
}
