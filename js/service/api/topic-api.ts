import { SumbucketError } from "../../core/errors.ts";
import { actorNameSchema } from "../../core/schemas/common.ts";
import { LIMITS } from "../../core/schemas/limits.ts";
import { validate } from "../../core/schemas/validate.ts";
import type { Topics } from "../../runtime/actor-client.ts";
import type { TopicApi } from "./api.ts";
import { tooLarge } from "./batch.ts";
import { publish } from "./intake.ts";
import { subscriberQuerySchema, subscriptionSchema } from "./schemas/topics.ts";
import { factArguments, factPage } from "./views.ts";

/** The core takes a roster a turn, and reads all the rest again for the next. */
const CHANGES_PER_CALL = 500;

const nameOf = (topic: unknown): string => validate(actorNameSchema, topic, "topic");

export function createTopicApi(topics: Topics, now: () => number): TopicApi {
  return {
    publish: async (topic, events) => publish(topics, nameOf(topic), events, now()),

    async subscribe(topic, given) {
      const list: unknown[] = Array.isArray(given) ? given : [given];
      if (list.length > LIMITS.subscriptionsPerRequest) {
        throw tooLarge(
          "A request",
          `${LIMITS.subscriptionsPerRequest.toLocaleString("en")} subscriptions`,
        );
      }
      const changes = list.map((item, index) => {
        const { email, ...rest } = validate(
          subscriptionSchema,
          item,
          list === given ? `[${index}]` : "",
        );
        return { ...rest, address: email };
      });
      changes.sort((a, b) => Number(a.account > b.account) - Number(a.account < b.account));
      for (;;) {
        const subscribers = await topics.ask(
          nameOf(topic),
          "subscribe",
          changes.splice(0, CHANGES_PER_CALL),
        );
        if (changes.length === 0) return { subscribers };
      }
    },

    async unsubscribe(topic, given) {
      const account = validate(actorNameSchema, given, "account");
      const { subscribers } = await topics.ask(nameOf(topic), "leave", { account });
      return { subscribers };
    },

    async subscribers(topic, query = {}) {
      const { state, after } = validate(subscriberQuerySchema, query);
      const { subscribers, hasMore } = await topics.ask(nameOf(topic), "subscribers", {
        after,
        failing: state === "failing",
      });
      return { subscribers, after: (hasMore && subscribers.at(-1)?.account) || null };
    },

    topicStatus: async (topic) => ({
      topic,
      ...(await topics.ask(nameOf(topic), "status", null)),
    }),

    topicFacts: async (topic, query = {}) =>
      factPage(await topics.ask(nameOf(topic), "facts", factArguments(query))),

    async eraseTopic(topic) {
      try {
        while (await topics.ask(nameOf(topic), "dissolve", null));
      } catch (error) {
        if (!(error instanceof SumbucketError && error.code === "damaged")) throw error;
        await topics.ask(nameOf(topic), "erase", null);
      }
    },
  };
}
