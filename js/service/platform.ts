import type { Directory } from "../runtime/ports.ts";
import type { Metric } from "./api/metrics.ts";
import type { DeploymentInfo } from "./api/schemas/monitoring.ts";
import type { Namespace } from "./moving/objects.ts";

/** For the bodies that are under way at once. */
export interface BodyRoom {
  /** Large ones. A webhook's is apart, since anyone may send one. */
  requestBytes: number;
  webhookBytes: number;
  /** Small ones, of each of the two. */
  smallBytes: number;
}

/** What the service's front has of its runtime, beside calls to actors. */
export interface Platform {
  store: DeploymentInfo["store"];
  directory: Directory;
  /** Where memory is short. */
  bodyRoom?: BodyRoom;
  /** Where the directory is not storage's own, and so may lack some actors. */
  namespace?: Namespace;
  /** Clears what has been erased out of the store's files. */
  purge?: (() => Promise<void>) | undefined;
  /** The process's own. An isolate has none worth scraping. */
  metrics?(): Metric[];
  /** This process's. The pacer knows only of the sends that it watches. */
  sendsInFlight?(): number;
  /** Rejects if storage takes no writes. Durable Objects fill up one at a time, so have no such state. */
  checkWrites?(): Promise<void>;
}
