// Only where mail goes to the built-in inbox, so that no button here reaches anyone.
import { useRef, useState } from "preact/hooks";
import { FEED } from "../../../channels/feed/feed.ts";
import { DEFAULT_STREAM } from "../../../core/schemas/events.ts";
import type { AccountStatus } from "../../../service/api/schemas/accounts.ts";
import type { SumbucketClient } from "../../client/index.ts";
import { plural } from "../format.ts";
import { sampleEvent, socialType } from "../sample-events.ts";
import { Action, Notice } from "../ui/parts.tsx";
import { usePolled } from "../ui/use-latest.ts";
import type { Connection } from "./connection.ts";

/** The events of each request: 2,000 in all, rising and falling. */
const STORM = Array.from({ length: 39 }, (_, index) => 5 * Math.min(index + 1, 39 - index));
const STORM_GAP_MS = 40;
const STATUS_EVERY_MS = 1500;

export function Sandbox(props: { connection: Connection; onSent(account: string): void }) {
  const { client, readOnly } = props.connection;
  const [typed, setTyped] = useState("ann@example.com");
  const account = typed.trim();
  const [sentTo, setSentTo] = useState<string>();
  const made = useRef(0);
  const push = (count: number) =>
    client.push(
      Array.from({ length: count }, () => ({
        account,
        ...sampleEvent(socialType(Math.random()), made.current++),
      })),
    );

  async function sendOne(): Promise<string> {
    const outside = outsideDestinations((await client.statusOfAll([account])).accounts[account]);
    if (outside.length > 0) {
      throw new Error(
        `Not sent, as it would really go to ${outside.join(", ")}. Try it on another account.`,
      );
    }
    await push(1);
    props.onSent(account);
    setSentTo(account);
    return "Sent";
  }
  async function sendStorm(): Promise<string> {
    await sendOne();
    let sent = 1;
    for (const count of STORM) {
      await new Promise((resolve) => setTimeout(resolve, STORM_GAP_MS));
      sent += (await push(count)).accepted;
    }
    return `Sent ${plural(sent, "event")}`;
  }
  return (
    <>
      <section class="card row" aria-label="Try it">
        <label class="inline">
          <b>Try it on</b>
          <input value={typed} onInput={(event) => setTyped(event.currentTarget.value)} />
        </label>
        <Action run={sendOne} isRepeatable obstacle={readOnly}>
          Send one event
        </Action>
        <Action run={sendStorm} obstacle={readOnly}>
          Send a storm
        </Action>
        <span class="grow" />
        <span class="muted">Mail stays in the inbox on this machine.</span>
      </section>
      {sentTo === account && <WhyNoEmail key={account} {...{ client, account }} />}
    </>
  );
}

/** The names of those that would carry a sample event off this machine. */
function outsideDestinations(status: AccountStatus | null | undefined): string[] {
  return Object.entries(status?.destinations ?? {})
    .filter(([, { channel }]) => channel !== "email" && channel !== FEED)
    .filter(([, { settings }]) => !settings.urgentOnly)
    .filter(([, { settings }]) => settings.streams?.includes(DEFAULT_STREAM) ?? true)
    .map(([name]) => name);
}

function WhyNoEmail({ client, account }: { client: SumbucketClient; account: string }) {
  const { value } = usePolled(() => client.statusOfAll([account]), [client], STATUS_EVERY_MS);
  const status = value?.accounts[account];
  if (!status || (status.email !== null && status.standing === "subscribed")) return null;
  return (
    <Notice tone="warn" title={`No email goes to “${account}”.`}>
      {status.email === null
        ? "It has no address, so its events wait for one. Try it on an email address instead."
        : `Its address is ${status.standing}.`}
    </Notice>
  );
}
