import type { InboxEntry } from "../../host/inbox-actor.ts";
import type { Email } from "../../mail/email.ts";
import { hrefOf, numberIn, type Params } from "../address.ts";
import { localTime } from "../format.ts";
import { whySent } from "../reasons.ts";
import { EmailFrame } from "../ui/email-frame.tsx";
import { Badge, Empty, Notice } from "../ui/parts.tsx";
import { useLatest, usePolled } from "../ui/use-latest.ts";
import { serviceUrl } from "./session.ts";

const EVERY_MS = 1500;

async function read<Value>(path: string): Promise<Value> {
  const response = await fetch(serviceUrl + path, { headers: { Accept: "application/json" } });
  if (!response.ok) throw new Error(`The inbox answered ${response.status}`);
  return response.json();
}

export function Inbox({ params }: { params: Params }) {
  const list = usePolled(() => read<InboxEntry[]>("/inbox"), [], EVERY_MS);
  const entries = list.value ?? [];
  const chosen = entries.find(({ number }) => number === numberIn(params.email)) ?? entries[0];
  const { value: email, error } = useLatest(
    async () => chosen && read<Email>(`/inbox/${chosen.number}`),
    [chosen?.number],
  );
  const failure = list.error ?? error;
  return (
    <>
      {failure && <Notice tone="bad" title={failure} />}
      {list.value?.length === 0 && (
        <div class="card">
          <Empty title="No mail yet">
            <p>Send an event, and its email appears here.</p>
          </Empty>
        </div>
      )}
      {chosen && (
        <div class="list-and-detail">
          <section class="card" aria-label="Inbox">
            <ul class="list">
              {entries.map(({ number, subject, to, date }) => (
                <li key={number}>
                  <a
                    href={hrefOf("live", { ...params, email: String(number) })}
                    aria-current={number === chosen.number}
                  >
                    <b>{subject}</b>
                    <span class="under muted">
                      {to} · {localTime(date)}
                    </span>
                  </a>
                </li>
              ))}
            </ul>
          </section>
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
