// Renders a message as it would be sent, and sends nothing.
import { overlaid } from "../../channels/email/look-settings.ts";
import { renderEmail } from "../../channels/email/render.ts";
import { FEED, feedContent } from "../../channels/feed/feed.ts";
import { previewRecap } from "../../channels/preview.ts";
import { CHANNELS } from "../../channels/table.ts";
import { invalid, SumbucketError } from "../../core/errors.ts";
import type { Draft } from "../../core/generated/messages.ts";
import type { Core } from "../../core/module.ts";
import { topicEventSchema } from "../../core/schemas/events.ts";
import { validate } from "../../core/schemas/validate.ts";
import type { Accounts } from "../../runtime/actor-client.ts";
import type { Settings } from "../settings.ts";
import type { Tenants } from "../tenants.ts";
import type { PreviewApi } from "./api.ts";
import { readBatch } from "./batch.ts";
import { EMAIL } from "./destinations.ts";
import { previewRequestSchema } from "./schemas/product.ts";

export function createPreviewApi(
  core: Core,
  settings: Settings,
  accounts: Accounts,
  tenants: Tenants,
): PreviewApi {
  const channels = [EMAIL, FEED, ...CHANNELS.keys()];
  return {
    async preview(request) {
      const { channel, account, stream, events, templates, ...chosen } = validate(
        previewRequestSchema,
        request,
      );
      if (!channels.includes(channel))
        throw invalid("channel", `must be one of ${channels.join(", ")}`);
      if (chosen.tenant && !(await tenants.read(chosen.tenant)))
        throw new SumbucketError("not-found", "No such tenant");
      const draft = events
        ? draftOf(core, events, settings)
        : await accounts.ask(account ?? "", "draft", stream ?? null);
      if (events && account) draft.recipient = await accounts.ask(account, "recipient", null);
      const { tenant = draft.recipient.tenant, locale = draft.recipient.locale } = chosen;
      draft.recipient = {
        ...draft.recipient,
        tenant,
        locale,
        address: draft.recipient.address ?? "someone@example.com",
      };
      // Number 0 is a test message's.
      draft.email = { ...draft.email, number: 1 };
      const id = account ?? "preview";
      const { from, replyTo = null, look } = await tenants.senderFor(id, draft.recipient);
      // Nothing stands behind a preview's links.
      const link = `${settings.url}/`;
      if (channel !== EMAIL) {
        const context = { account: id, link, brandName: look.brand.name, words: look.words };
        const payload =
          channel === FEED
            ? feedContent(draft, context)
            : previewRecap(channel, draft, link, context).payload;
        return { email: null, payload };
      }
      const links = {
        all: link,
        ...(draft.recipient.mayUnsubscribe && { unsubscribe: link, preferences: link }),
      };
      const { warning = null, ...content } = renderEmail(
        draft,
        links,
        overlaid(look, { templates }),
      );
      return { email: { from, replyTo, ...content, warning }, payload: null };
    },
  };
}

/** As if they had come a second apart, until now. */
function draftOf(core: Core, events: unknown[], { now, timeZone }: Settings): Draft {
  const anonymous = events.map((event) =>
    typeof event === "object" && event ? { ...event, account: undefined, email: undefined } : event,
  );
  const endMs = now();
  const lines = readBatch(anonymous, topicEventSchema, () => "", endMs).shares.get("")?.lines ?? "";
  const timesMs = Float64Array.from(
    events,
    (_, index) => endMs - (events.length - 1 - index) * 1000,
  );
  const drafter = new core.EmailDrafter(events.length, timesMs[0] as number, endMs);
  try {
    drafter.learn(lines);
    while (!drafter.isDone()) drafter.add(lines, timesMs);
    const draft = drafter.draft();
    return { ...draft, recipient: { ...draft.recipient, timeZone, mayUnsubscribe: true } };
  } finally {
    drafter.delete();
  }
}
