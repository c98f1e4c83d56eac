import type { Core } from "../../core/module.ts";
import {
  type Actor,
  actorKey,
  byBytes,
  type Directory,
  keysAfter,
  type Messenger,
  namePage,
} from "../../runtime/ports.ts";
import { createActor } from "../../service/actors.ts";
import type { SendVia } from "../../service/providers.ts";
import type { Settings } from "../../service/settings.ts";
import { MemoryStorage } from "./memory-storage.ts";
import { Timeline } from "./timeline.ts";

export interface Host {
  timeline: Timeline;
  messenger: Messenger;
  directory: Directory;
}

/** The real actors, on memory and virtual time. */
export function createHost(core: Core, settings: Settings, send: SendVia, startMs: number): Host {
  const actors = new Map<string, Actor>();
  const storedKeys = new Set<string>();
  const timeline = new Timeline(startMs, (key) => actorAt(key).wake());
  const messenger: Messenger = {
    call: (to, operation, payload) =>
      timeline.track(actorAt(actorKey(to)).receive(operation, payload)),
  };

  function actorAt(key: string): Actor {
    const actor =
      actors.get(key) ??
      createActor(key, core, settings, {
        storage: new MemoryStorage((atMs, isStored) => {
          timeline.setWakeUp(key, atMs);
          if (isStored) storedKeys.add(key);
          else storedKeys.delete(key);
        }),
        wakeUp: {
          retryAt: async (atMs) => timeline.setWakeUp(key, atMs),
          stayAwakeFor: (work) => void timeline.track(work),
        },
        messenger,
        send,
      });
    actors.set(key, actor);
    return actor;
  }

  const directory: Directory = {
    async list(kind, after, limit) {
      const [low, high] = keysAfter(kind, after);
      const keys = [...storedKeys].filter((key) => byBytes(key, low) > 0 && key < high);
      return namePage(kind, keys.sort(byBytes), limit);
    },
  };

  return { timeline, messenger, directory };
}
