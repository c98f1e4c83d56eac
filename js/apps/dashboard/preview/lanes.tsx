// When each rule sent: our emails as marks to pick, and the others' as ticks.
import type { Mark } from "../engine/outcome.ts";
import type { Span, Timeline } from "../engine/timeline.ts";
import { formatCompact, formatCount, plural, traceTime } from "../format.ts";
import type { HistoryStep } from "../history.ts";
import { isShortcut } from "../ui/keys.ts";

/** The share of the way across that `time` is. */
const placeOf = (time: number, [from, to]: Span): number =>
  Math.max((time - from) / (to - from), 0);
const percent = (share: number): string => `${100 * share}%`;

/** With more marks than this, they are drawn smaller. */
const ROOMY_MARKS = 40;
/** Of the width, even on a phone, that a mark's count needs. */
const LABEL_SHARE = 0.1;

/** On a narrow screen the email is below the charts, where a tap would seem to do nothing. */
function revealEmail(): void {
  const reader = document.querySelector(".reader");
  if (reader && reader.getBoundingClientRect().top > innerHeight) reader.scrollIntoView();
}

/** By an email's number. */
export interface EmailPicker {
  at: number;
  pick(number: number, step?: HistoryStep): void;
}

export function OurLane(props: { timeline: Timeline; picker: EmailPicker }) {
  const { marks, upcoming, emails, span } = props.timeline;
  const { at, pick } = props.picker;
  const targets: Record<string, number> = {
    ArrowLeft: at - 1,
    ArrowRight: at + 1,
    Home: 1,
    End: emails,
  };
  function onKeyDown(event: KeyboardEvent) {
    const number = targets[event.key];
    if (number === undefined || isShortcut(event)) return;
    event.preventDefault();
    if (number >= 1 && number <= emails) pick(number, "gesture");
  }
  const waitOf = ({ number, oldestTime, time }: Mark) => (
    <i
      key={number}
      style={{
        left: percent(placeOf(oldestTime, span)),
        right: percent(Math.max(1 - placeOf(time, span), 0)),
      }}
    />
  );
  const styleOf = ({ time, count }: Mark) => ({
    left: percent(Math.min(placeOf(time, span), 1)),
    "--digits": Math.min(Math.log10(count), 4),
  });
  const hasRoomForLabel = (mark: Mark) =>
    mark.count > 1 &&
    marks.every(
      (other) =>
        other === mark ||
        Math.abs(placeOf(other.time, span) - placeOf(mark.time, span)) > LABEL_SHARE ||
        (other.count < mark.count && other.number !== at),
    );
  const isSelectedShown = marks.some(({ number }) => number === at);
  return (
    <div class={`lane ours ${marks.length > ROOMY_MARKS ? "crowded" : ""}`}>
      {[...marks, ...(upcoming ? [upcoming] : [])].map(waitOf)}
      {upcoming && <span class="mark upcoming" style={styleOf(upcoming)} />}
      {marks.length > 0 && (
        <div
          role="listbox"
          aria-label="Emails"
          aria-orientation="horizontal"
          aria-activedescendant={isSelectedShown ? `email-${at}` : undefined}
          tabIndex={0}
          onKeyDown={onKeyDown}
        >
          {marks.map((mark) => (
            // biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: the list takes the keys
            <div
              key={mark.number}
              id={`email-${mark.number}`}
              role="option"
              class={hasRoomForLabel(mark) ? "mark labelled" : "mark"}
              style={styleOf(mark)}
              aria-selected={mark.number === at}
              title={`Email ${mark.number}: ${plural(mark.count, "event")} at ${traceTime(mark.time)}`}
              data-count={formatCount(mark.count)}
              onClick={() => {
                pick(mark.number);
                revealEmail();
              }}
            />
          ))}
        </div>
      )}
    </div>
  );
}

const NEWS_SIGNS = { new: "◆", surge: "▲", back: "↺" };

export const NEWS_LEGEND = Object.entries(NEWS_SIGNS)
  .map(([news, sign]) => `${sign} ${news}`)
  .join(", ");

export function NewsLane({ timeline: { news: all, span } }: { timeline: Timeline }) {
  return (
    <ul class="lane news" aria-label="News">
      {all.map(({ time, news, title }) => {
        const label = `${traceTime(time)}, ${news}: ${title}`;
        return (
          <li
            key={time}
            style={{ left: percent(placeOf(time, span)) }}
            title={label}
            aria-label={label}
          >
            {NEWS_SIGNS[news]}
          </li>
        );
      })}
    </ul>
  );
}

export function RivalLanes({ timeline: { rivals, span } }: { timeline: Timeline }) {
  return (
    <div class="rivals">
      {rivals.toReversed().map(({ name, emails, times }) => (
        <div key={name} class="lane">
          <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
            <path d={times.map((time) => `M${placeOf(time, span).toFixed(4)} 0v1`).join("")} />
          </svg>
          <span>{name}</span>{" "}
          <b>{emails < 100_000 ? formatCount(emails) : formatCompact(emails)}</b>
        </div>
      ))}
    </div>
  );
}
