import type { ReplayOptions } from "../../preview/types.ts";
import { quickEngine } from "../engine/connect.ts";
import type { Mark } from "../engine/outcome.ts";
import type { Span, Timeline } from "../engine/timeline.ts";
import type { Traffic } from "../engine/traffic.ts";
import { formatCount, formatSeconds, traceTime } from "../format.ts";
import { whySent } from "../reasons.ts";
import { CHANNELS, ChannelPicker, channelIn } from "../ui/channel-picker.tsx";
import { EmailFrame } from "../ui/email-frame.tsx";
import { Badge, Empty, Notice } from "../ui/parts.tsx";
import { useLatest } from "../ui/use-latest.ts";
import { fitted } from "../ui/zoom.tsx";
import { ChannelMessage } from "./channel-message.tsx";
import type { EmailPicker } from "./lanes.tsx";
import { LEAST_SPAN_SECONDS } from "./timeline-charts.tsx";

interface EmailPanelProps {
  traffic: Traffic;
  options: ReplayOptions;
  timeline: Timeline;
  picker: EmailPicker;
  /** Of a live account. A subject may name it. */
  stream: string | undefined;
  /** As the address has it. */
  channel: string | undefined;
  onChannel(channel: string | undefined): void;
  onZoom: ((span: Span | undefined) => void) | undefined;
}

export function EmailPanel(props: EmailPanelProps) {
  const { traffic, options, timeline, picker, stream, onChannel, onZoom } = props;
  const channel = channelIn(CHANNELS, props.channel);
  const { selected, emails, whole } = timeline;
  const { value: email, error } = useLatest(
    async () => selected && quickEngine(traffic).email(options, selected.number, channel, stream),
    [traffic, options.account, JSON.stringify(selected), channel, stream],
  );
  if (!selected || !email) {
    return (
      <section class="card reader" aria-label="Email">
        {!selected && (
          <Empty title="No email yet">
            <p>Fire an event, and its email appears here.</p>
          </Empty>
        )}
        {error && <Notice tone="bad" title={error} />}
      </section>
    );
  }
  const { mark } = email;
  const step = (label: string, sign: string, number: number) => {
    const exists = number >= 1 && number <= emails;
    return (
      <button
        type="button"
        aria-label={label}
        title={label}
        aria-disabled={!exists}
        onClick={() => exists && picker.pick(number)}
      >
        {sign}
      </button>
    );
  };
  return (
    <section class="card reader" aria-label="Email">
      <div class="card-head">
        <h2>
          Email {formatCount(mark.number)} <span class="muted">of {formatCount(emails)}</span>
        </h2>
        <div class="joined small">
          {onZoom && (
            <button
              type="button"
              onClick={() => onZoom(fitted(around(mark), whole, LEAST_SPAN_SECONDS))}
            >
              Zoom to it
            </button>
          )}
          {step("Previous email", "←", picker.at - 1)}
          {step("Next email", "→", picker.at + 1)}
        </div>
      </div>
      <div class="why">
        <p>
          <b>
            Sent at {traceTime(mark.time, { withSeconds: true })},{" "}
            {mark.time > mark.oldestTime
              ? `after ${formatSeconds(mark.time - mark.oldestTime)}`
              : "at once"}
          </b>{" "}
          <Badge>{mark.reason}</Badge>
        </p>
        <p>{whySent(mark.reason)}</p>
      </div>
      <ChannelPicker channels={CHANNELS} {...{ channel, onChannel }} />
      {"payload" in email ? (
        <ChannelMessage channel={email.channel} payload={email.payload} />
      ) : (
        <>
          <p class="subject">
            <span class="muted">Subject</span> <b>{email.subject}</b>
          </p>
          <EmailFrame html={email.html} />
        </>
      )}
    </section>
  );
}

function around({ oldestTime, time }: Mark): Span {
  const margin = (time - oldestTime) / 2;
  return [oldestTime - margin, time + margin];
}
