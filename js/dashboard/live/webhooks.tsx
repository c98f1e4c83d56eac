import type { RefusalList, SourceList } from "../../api/schemas/sources.ts";
import type { SumbucketClient } from "../../client/index.ts";
import { localTime, plural } from "../format.ts";
import { Action, Badge, Card, Empty, Head, Notice, Table } from "../ui/parts.tsx";
import type { Latest } from "../ui/use-latest.ts";
import type { Connection } from "./session.ts";

export type SourceWithRefusals = SourceList["sources"][number] & RefusalList;

export async function readSources(client: SumbucketClient): Promise<SourceWithRefusals[]> {
  const { sources } = await client.sources();
  return Promise.all(
    sources.map(async (source) => ({ ...source, ...(await client.refusals(source.name)) })),
  );
}

interface WebhooksProps {
  connection: Connection;
  sources: Latest<SourceWithRefusals[]> & { refresh(): void };
}

export function Webhooks({ connection: { client, readOnly }, sources }: WebhooksProps) {
  async function clear(name: string): Promise<undefined> {
    await client.clearRefusals(name);
    sources.refresh();
  }
  return (
    <>
      {sources.error && <Notice tone="bad" title={sources.error} />}
      {sources.value?.length === 0 && (
        <div class="card">
          <Empty title="No webhook sources">
            <p>
              Add GitHub, Stripe, Sentry, Alertmanager or your own under <code>sources</code> in{" "}
              <code>SUMBUCKET_CONFIG</code>. Any delivery that is refused then shows here, with the
              cause.
            </p>
          </Empty>
        </div>
      )}
      {sources.value?.map((source) => {
        const { name, kind, url, refusals, unverified, dropped } = source;
        const hasAny = refusals.length + unverified.length + dropped > 0;
        const aside = hasAny ? (
          <Action run={() => clear(name)} obstacle={readOnly}>
            Clear
          </Action>
        ) : (
          <Badge tone="good">Nothing refused</Badge>
        );
        return (
          <Card key={name} title={name} aside={aside}>
            <p class="muted">
              <Badge>{kind}</Badge> <code>{url}</code>
            </p>
            {hasAny && <Refusals {...source} />}
            {dropped > 0 && (
              <p class="muted">{plural(dropped, "older refusal")} gave way to these.</p>
            )}
          </Card>
        );
      })}
    </>
  );
}

function Refusals({ name, refusals, unverified }: SourceWithRefusals) {
  return (
    <Table label={`Refused at ${name}`} class="log">
      <Head names={["Last tried", "Sender", "Why it was refused", "Delivery"]} />
      <tbody>
        {[...refusals, ...unverified].map((refusal) => {
          const verified = refusals.find((candidate) => candidate === refusal);
          return (
            <tr key={refusal.firstAt + refusal.delivery + refusal.detail}>
              <td>{localTime(refusal.lastAt)}</td>
              <td>
                <Badge tone={verified ? "plain" : "warn"}>
                  {verified ? "verified" : "unverified"}
                </Badge>
              </td>
              <td class="wide">
                {refusal.detail}
                {verified && (
                  <details>
                    <summary>
                      {verified.title ?? "The start of the body"} (
                      {plural(verified.attempts, "attempt")})
                    </summary>
                    <pre>{verified.excerpt}</pre>
                  </details>
                )}
              </td>
              <td>{refusal.delivery && <code>{refusal.delivery}</code>}</td>
            </tr>
          );
        })}
      </tbody>
    </Table>
  );
}
