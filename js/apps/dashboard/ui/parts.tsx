// The small parts that every view is made of.
import { type ComponentChildren, createContext } from "preact";
import { useContext, useLayoutEffect, useState } from "preact/hooks";
import { messageOf } from "../../../core/errors.ts";

export type Tone = "plain" | "good" | "warn" | "bad";

interface Titled {
  title: ComponentChildren;
  children?: ComponentChildren;
}

export function Card({ title, aside, children }: Titled & { aside?: ComponentChildren }) {
  return (
    <section class="card">
      <div class="card-head">
        <h2>{title}</h2>
        {aside}
      </div>
      {children}
    </section>
  );
}

export function Notice({ tone, title, children }: Titled & { tone: Tone }) {
  return (
    <div class={`notice ${tone}`} role={tone === "bad" ? "alert" : "status"}>
      <b>{title}</b> {children}
    </div>
  );
}

export function Empty({ title, children }: Titled) {
  return (
    <div class="empty">
      <b>{title}</b>
      {children}
    </div>
  );
}

export function Badge({ tone = "plain", children }: { tone?: Tone; children: ComponentChildren }) {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function Figures({ figures }: { figures: [label: string, value: string][] }) {
  return (
    <dl class="figures">
      {figures.map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** A table that scrolls sideways, by keyboard too, where the page is too narrow for it. */
export function Table(props: { label: string; class?: string; children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
    <section class="scroller" aria-label={props.label} tabIndex={0}>
      <table class={props.class}>{props.children}</table>
    </section>
  );
}

export function Head({ names }: { names: string[] }) {
  return (
    <thead>
      <tr>
        {names.map((name) => (
          <th key={name} scope="col">
            {name}
          </th>
        ))}
      </tr>
    </thead>
  );
}

interface TextFieldProps {
  name: string;
  hint?: string;
  value: string | undefined;
  placeholder: string;
  onChange(value: string | undefined): void;
}

/** Tells of its text on Enter or on leaving, since half of a value would only be an error. */
export function TextField({ name, hint, value = "", placeholder, onChange }: TextFieldProps) {
  const [draft, setDraft] = useState<string>();
  return (
    <label>
      <code>{name}</code>
      <input
        value={draft ?? value}
        placeholder={placeholder}
        autocapitalize="none"
        spellcheck={false}
        onInput={(event) => setDraft(event.currentTarget.value)}
        onChange={(event) => {
          setDraft(undefined);
          onChange(event.currentTarget.value.trim() || undefined);
        }}
      />
      {hint && <small class="muted">{hint}</small>}
    </label>
  );
}

export const IsServiceDown = createContext(false);

interface ActionProps {
  /** Resolves to what to say of it, if anything. That stays, so it must tell of the past alone. */
  run(): Promise<string | undefined>;
  isPrimary?: boolean;
  /** Each of several quick presses counts. Otherwise the second might undo the first. */
  isRepeatable?: boolean;
  /** Why it cannot be done. */
  obstacle?: string | undefined;
  children: ComponentChildren;
}

/** A button for work that takes time or can fail, with the outcome beside it. */
export function Action({ run, isPrimary, isRepeatable, obstacle, children }: ActionProps) {
  const [state, setState] = useState<{ isBusy?: true; said?: string; error?: string }>({});
  const isServiceDown = useContext(IsServiceDown);
  useLayoutEffect(() => {
    if (!isServiceDown && state.error) setState({ said: "The service is back. Try again." });
  }, [isServiceDown]);
  async function act({ detail: clicks }: MouseEvent) {
    if (state.isBusy || (clicks > 1 && !isRepeatable)) return;
    setState({ isBusy: true });
    try {
      setState({ said: await run() });
    } catch (error) {
      setState({ error: messageOf(error) });
    }
  }
  return (
    <span class="action">
      <button
        type="button"
        class={isPrimary ? "primary" : undefined}
        disabled={!!obstacle}
        title={obstacle}
        aria-busy={state.isBusy}
        onClick={act}
        onKeyDown={(event) => event.repeat && event.key === "Enter" && event.preventDefault()}
      >
        {children}
      </button>
      <span role="status" class={state.error ? "bad" : "muted"}>
        {state.error ?? state.said}
      </span>
    </span>
  );
}
