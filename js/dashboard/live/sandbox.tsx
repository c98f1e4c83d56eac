// Only where mail goes to the built-in inbox, so that no button here emails anyone.
import { useRef, useState } from "preact/hooks";
import { plural } from "../format.ts";
import { sampleEvent, socialType } from "../sample-events.ts";
import { Action } from "../ui/parts.tsx";
import type { Connection } from "./session.ts";

const STORM = { requests: 20, eventsEach: 100, gapMs: 150 };

export function Sandbox(props: { connection: Connection; onSent(account: string): void }) {
  const { client, readOnly } = props.connection;
  const [typed, setTyped] = useState("ann@example.com");
  const account = typed.trim();
  const made = useRef(0);
  const push = (count: number) =>
    client.push(
      Array.from({ length: count }, () => ({
        account,
        ...sampleEvent(socialType(Math.random()), made.current++),
      })),
    );

  async function sendOne(): Promise<string> {
    const { warnings = [] } = await push(1);
    props.onSent(account);
    return warnings[0] ?? "Sent";
  }
  async function sendStorm(): Promise<string> {
    await sendOne();
    for (let request = 0; request < STORM.requests; request++) {
      await new Promise((resolve) => setTimeout(resolve, STORM.gapMs));
      await push(STORM.eventsEach);
    }
    return `Sent ${plural(1 + STORM.requests * STORM.eventsEach, "event")}`;
  }
  return (
    <section class="card row" aria-label="Try it">
      <label class="inline">
        <b>Try it on</b>
        <input value={typed} onInput={(event) => setTyped(event.currentTarget.value)} />
      </label>
      <Action run={sendOne} obstacle={readOnly}>
        Send one event
      </Action>
      <Action run={sendStorm} obstacle={readOnly}>
        Send a storm
      </Action>
      <span class="muted">Mail stays in the inbox on this machine.</span>
    </section>
  );
}
