import { isOverLimit } from "../../channels/email/liquid.ts";
import type { Templates } from "../../channels/email/templates.ts";
import { invalid } from "../../core/errors.ts";
import type { PreviewApi } from "./api.ts";

const EVENTS = ["Order paid", "New comment", "Disk almost full"].map((title) => ({ title }));

/** Refuses templates that pass a limit on the smallest of emails, since they would on every one. */
export async function tryTemplates(api: PreviewApi, given: Templates): Promise<void> {
  const { subject = "", text = "", html = "" } = given;
  for (const events of [EVENTS.slice(0, 1), EVENTS]) {
    const { email } = await api.preview({ events, templates: { subject, text, html } });
    const [, field, problem] =
      /^(templates\.\w+).*? was used: (.*)/.exec(email?.warning ?? "") ?? [];
    if (field && problem && isOverLimit(problem))
      throw invalid(field, `is too costly: on a small email, ${problem}`);
  }
}
