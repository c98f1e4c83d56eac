// What the topic operations of bindings/embind take and return.
import type { FactsOperation, IntakeResult, Operation } from "./operations.ts";

export interface SubscriptionChange {
  account: string;
  address?: string | null | undefined;
  keys?: string[] | undefined;
  types?: string[] | undefined;
  remove?: true;
}

export interface Delivery {
  account: string;
  address: string;
  /** An index into the wave's payloads. */
  payload: number;
  end: number;
}

export interface Wave {
  incarnation: number;
  payloads: string[];
  deliveries: Delivery[];
}

export interface Receipt {
  account: string;
  end: number;
  error?: string;
}

export type PublishResult = IntakeResult & { hasSubscribers: boolean };

export interface TopicOperations {
  topicPublish: Operation<{ lines: Uint8Array }, PublishResult>;
  topicSubscribe: Operation<
    { changes: SubscriptionChange[] },
    { applied: number; subscribers: number }
  >;
  topicWake: Operation<{ isBusy: boolean }, Wave>;
  topicSettle: Operation<{ incarnation: number; receipts: Receipt[]; endsWave: boolean }, null>;
  topicStatus: Operation<
    null,
    {
      subscribers: number;
      failing: number;
      pending: number;
      counters: Record<"accepted" | "duplicates" | "unchanged" | "deliveries", number>;
    }
  >;
  topicSubscribers: Operation<
    { after?: string | undefined; failing: boolean },
    {
      subscribers: {
        account: string;
        keys: string[];
        types: string[];
        behind: number;
        error: string | null;
      }[];
      hasMore: boolean;
    }
  >;
  topicFacts: FactsOperation;
}
