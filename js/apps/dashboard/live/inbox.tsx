import type { Email } from "../../../channels/email/email.ts";
import { SumbucketError } from "../../../core/errors.ts";
import type { InboxEntry } from "../../../core/generated/messages.ts";
import { hrefOf, type Params } from "../address.ts";
import { localTime } from "../format.ts";
import { whySent } from "../reasons.ts";
import { EmailFrame } from "../ui/email-frame.tsx";
import { Badge, Empty, Notice } from "../ui/parts.tsx";
import { useAsked, usePolled } from "../ui/use-latest.ts";
import { serviceUrl } from "./session.ts";

const EVERY_MS = 1500;

async function read<Value>(path: string): Promise<Value> {
  const headers = { Accept: "application/json" };
  const response = await fetch(serviceUrl + path, { headers }).catch(() => undefined);
  if (!response || response.status >= 500)
    throw new SumbucketError("overloaded", "No reply from the inbox");
  if (!response.ok) throw new Error(`The inbox answered ${response.status}`);
  return response.json();
}

export function Inbox({ params }: { params: Params }) {
  const list = usePolled(() => read<InboxEntry[]>("/inbox"), [], EVERY_MS);
  const entries = list.value ?? [];
  const chosen = params.email
    ? entries.find(({ number }) => String(number) === params.email)
    : entries[0];
  const { value: opened, error } = useAsked(
    async () => chosen && read<Email>(`/inbox/${chosen.number}`),
    [chosen?.number, chosen?.key],
  );
  // Never the one that was open before, which may be another person's.
  const email = opened?.key === chosen?.key ? opened : undefined;
  const failure = list.error ?? error;
  return (
    <>
      {failure && <Notice tone="bad" title={failure} />}
      {list.value?.length === 0 && !params.email && (
        <div class="card">
          <Empty title="No mail yet">
            <p>Send an event, and its email appears here.</p>
          </Empty>
        </div>
      )}
      {list.value && (entries.length > 0 || params.email) && (
        <div class="list-and-detail">
          <section class="card" aria-label="Inbox">
            <ul class="list">
              {entries.map(({ number, subject, to, date }) => (
                <li key={number}>
                  <a
                    href={hrefOf("live", { ...params, email: String(number) })}
                    aria-current={number === chosen?.number}
                  >
                    <b title={subject}>{subject}</b>
                    <span class="under muted">
                      {to} · {localTime(date)}
                    </span>
                  </a>
                </li>
              ))}
            </ul>
          </section>
          {!chosen && (
            <div class="card">
              <Empty title="That email is not in the inbox">
                <p>The inbox keeps only the newest mail.</p>
              </Empty>
            </div>
          )}
          {email && (
            <section class="card reader" aria-label="Email">
              <h2>{email.subject}</h2>
              <p class="muted">
                To {email.to} <Badge>{email.reason}</Badge> {whySent(email.reason)}
              </p>
              <EmailFrame html={email.html} hasLinks />
            </section>
          )}
        </div>
      )}
    </>
  );
}
