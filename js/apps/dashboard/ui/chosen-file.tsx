// A file of the reader's own, and how it is being read.
import type { ComponentChildren } from "preact";
import { DATE_ORDERS, DECIMAL_MARKS, TIME_UNITS } from "../../../planning/read/options.ts";
import type { Params, SetParams } from "../address.ts";
import { FileButton } from "./file-input.tsx";
import { Notice, TextField } from "./parts.tsx";
import type { Latest } from "./use-latest.ts";

const CHOICES: Record<string, readonly string[]> = {
  timeUnit: TIME_UNITS,
  durationUnit: TIME_UNITS,
  dateOrder: DATE_ORDERS,
  decimalMark: DECIMAL_MARKS,
};

/**
 * Whether what the address says of a file holds for the one just chosen: it was waiting for one, as
 * after a reload, or the same has come again.
 */
export const isAwaited = (chosen: File, held: File | undefined): boolean =>
  !held || held.name === chosen.name;

const copies = new WeakMap<File, Promise<Blob>>();

/**
 * The file as it first was. A browser refuses to read one again that has changed on disk, as a log
 * does. Where there is no room for a copy, the file itself must do.
 */
export function copyOf(file: File): Promise<Blob> {
  const copy = copies.get(file) ?? new Response(file.stream()).blob().catch(() => file);
  copies.set(file, copy);
  return copy;
}

interface FileCardProps {
  file: File;
  /** The reader's options, which are kept in the address under their own names. */
  optionNames: readonly string[];
  params: Params;
  setParams: SetParams;
  reading: Latest<{ notes: string[] } | undefined>;
  onFile(file: File): void;
  /** What it holds. */
  summary?: string | undefined;
  children?: ComponentChildren;
}

export function FileCard(props: FileCardProps) {
  const { optionNames, params, setParams, reading } = props;
  const error = !reading.isBusy && reading.error;
  const notes = (!reading.isBusy && reading.value?.notes) || [];
  const hasOptions = optionNames.some((name) => params[name]);
  const isOpen = !!error || notes.length > 0 || hasOptions;
  return (
    <div class="card">
      <div class="row">
        <span class="grow" role="status">
          <b>{props.file.name}</b>{" "}
          <span class="muted">{reading.isBusy ? "Reading…" : props.summary}</span>
        </span>
        {props.children}
        <FileButton onFile={props.onFile}>Another file</FileButton>
      </div>
      {error && (
        <Notice
          tone="bad"
          title={`This file cannot be read${hasOptions ? " with the settings below" : ""}:`}
        >
          {error}
        </Notice>
      )}
      {notes.map((note) => (
        <Notice key={note} tone="warn" title="Note:">
          {note}
        </Notice>
      ))}
      <details open={isOpen}>
        <summary>How to read it</summary>
        <div class="fields">
          {optionNames.map((name) => (
            <ReadOption
              key={name}
              name={name}
              value={params[name]}
              onChange={(value) => setParams({ [name]: value })}
            />
          ))}
        </div>
      </details>
    </div>
  );
}

interface ReadOptionProps {
  name: string;
  value: string | undefined;
  onChange(value: string | undefined): void;
}

/** The readers' complaints name the command's flags, so the labels do too. */
function ReadOption({ name, value, onChange }: ReadOptionProps) {
  const flag = `--${name.replace(/[A-Z]/g, "-$&").toLowerCase()}`;
  const choices = CHOICES[name];
  if (!choices) return <TextField name={flag} placeholder="Automatic" {...{ value, onChange }} />;
  return (
    <label>
      <code>{flag}</code>
      <select
        value={value ?? ""}
        onChange={(event) => onChange(event.currentTarget.value || undefined)}
      >
        <option value="">Automatic</option>
        {choices.map((choice) => (
          <option key={choice}>{choice}</option>
        ))}
      </select>
    </label>
  );
}
