// What the address operations of bindings/embind take and return, and a recipient's preferences.
import type { Operation } from "./operations.ts";

export const STANDINGS = ["subscribed", "unsubscribed", "suppressed"] as const;
export type Standing = (typeof STANDINGS)[number];

/** What an address's actor has said of one account. */
export interface Verdict {
  address: string;
  standing: Standing;
}

/** Times are milliseconds into the local day, or into the week from Monday. */
export interface CorePreferences {
  timeZone: string | null;
  quietHours: { fromMs: number; toMs: number } | null;
  digest: { isWeekly: boolean; atMs: number } | null;
  mutedTypes: string[];
}

export interface Notice {
  /** A later notice on the same subject replaces one that is still waiting. */
  subject: string;
  id: string;
  json: string;
}

export interface CoreSuppression {
  reason: "bounce" | "complaint" | "manual";
  detail: string | null;
}

type WithNotice<Args> = Args & { notice?: Notice | undefined };

export interface AddressOperations {
  addressRead: Operation<
    { account: string },
    { standing: Standing; suppression: (CoreSuppression & { atMs: number }) | null }
  >;
  addressOptOut: Operation<WithNotice<{ account: string; optedOut: boolean }>, null>;
  addressSuppress: Operation<WithNotice<{ suppression: CoreSuppression | null }>, null>;
  addressNotify: Operation<{ notice: Notice }, null>;
  addressWake: Operation<null, Omit<Notice, "subject"> | null>;
  addressSettle: Operation<{ id: string; wasDelivered: boolean }, null>;
}
