import type { Channel } from "../channel.ts";
import { fitted } from "../recap/fitted.ts";
import { usualKind } from "../transport/replies.ts";
import { teamsMessage } from "./card.ts";

/** Each Power Platform environment has a host of its own. */
const ENVIRONMENT_HOST = /\.powerplatform\.(com|us)$/;
/** These serve many customers each. */
const LOGIC_APPS_HOST = /\.logic\.azure\.(com|us)$/;
/** A connection may post 25 times in five minutes, and its flows say nothing of the rest. */
const FLOW_SENDS_PER_SECOND = 0.075;
/** The older connectors answer 200, and put a failure in the body. */
const CONNECTOR_FAILURE = /returned HTTP error (\d{3})/;
/** A flow that is switched off, or a URL that was cut short. Both are a 400. */
const WRONG_URL = /WorkflowTriggerIsNotEnabled|ApiVersion/;

export const teams: Channel = {
  title: "Teams",
  rate({ url }) {
    const { hostname } = new URL(url);
    // A URL does not name its flow's connection, which any flow of the environment may share.
    if (ENVIRONMENT_HOST.test(hostname))
      return { sharedBy: hostname, sendsPerSecond: FLOW_SENDS_PER_SECOND };
    // A connector takes four a second.
    return {
      sharedBy: url,
      sendsPerSecond: LOGIC_APPS_HOST.test(hostname) ? FLOW_SENDS_PER_SECOND : 2,
    };
  },
  render: (draft, context) => fitted(draft, context, teamsMessage),
  judge({ status, text }) {
    const kind = usualKind(Number(CONNECTOR_FAILURE.exec(text)?.[1] ?? status));
    if (kind === "sent") return { kind, text: "" };
    return { kind: kind === "refused" && WRONG_URL.test(text) ? "gone" : kind, text };
  },
};
