// A user's own Worker. Its objects share an isolate with the tests, and so share `fixture`.
import { createSumbucketWorker } from "../../js/apps/worker/index.ts";
import { invoke, spend } from "./free-plan.ts";

export const fixture = {
  mailbox: undefined,
  variables: {},
  background: new Set(),
  /** By object id, as last read. An object's entry goes when it sets its alarm. */
  knownAlarms: new Map(),
};

const worker = createSumbucketWorker({
  send(email) {
    spend("fetches");
    return fixture.mailbox.send(email);
  },
  onRecipientChange: (change) => fixture.mailbox.onRecipientChange(change),
});

export class SumbucketActor extends worker.SumbucketActor {
  #place = { depth: 0 };

  constructor(ctx, env) {
    const waitUntil = ctx.waitUntil.bind(ctx);
    ctx.waitUntil = (work) => {
      fixture.background.add(work);
      waitUntil(work.finally(() => fixture.background.delete(work)));
    };
    const setAlarm = ctx.storage.setAlarm.bind(ctx.storage);
    ctx.storage.setAlarm = (...args) => {
      fixture.knownAlarms.delete(String(ctx.id));
      return setAlarm(...args);
    };
    super(ctx, { ...env, ...fixture.variables });
  }

  receive(operation, payload, key, depth = this.#place.depth) {
    this.#place.depth = depth;
    return invoke(`${key} ${operation}`, this.#place, () => super.receive(operation, payload, key));
  }

  alarm() {
    this.#place.depth = 0;
    return invoke(`${this.ctx.id.name} alarm`, this.#place, () => super.alarm());
  }
}

export default worker.handler;
