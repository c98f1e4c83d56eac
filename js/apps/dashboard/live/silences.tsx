// The silences of a source or an account, and a form for another.
import { useState } from "preact/hooks";
import type { SourceSilence } from "../../../service/api/schemas/alerts.ts";
import { localTime, plural } from "../format.ts";
import { Action, Badge, Head, Table } from "../ui/parts.tsx";

type Silence = Omit<SourceSilence, "match"> & { match: object };

export interface SilenceTerms {
  for: string;
  author?: string | undefined;
  comment?: string | undefined;
}

interface SilencesProps {
  of: string;
  silences: Silence[];
  readOnly: string | undefined;
  /** What is typed to say what to silence. */
  match: { label: string; example: string };
  author?: string | undefined;
  onAdd(match: string, terms: SilenceTerms): Promise<void>;
  onEnd(id: string): Promise<void>;
}

export function Silences({ of, silences, readOnly, match, author, onAdd, onEnd }: SilencesProps) {
  const [typed, setTyped] = useState({ match: "", span: "1h", comment: "" });
  const field = (name: keyof typeof typed, label: string, example = "") => (
    <input
      class={name === "span" ? undefined : "grow"}
      size={name === "span" ? 5 : undefined}
      aria-label={label}
      placeholder={example || label}
      value={typed[name]}
      onInput={({ currentTarget: { value } }) => setTyped((old) => ({ ...old, [name]: value }))}
    />
  );
  async function add(): Promise<undefined> {
    await onAdd(typed.match, { for: typed.span, author, comment: typed.comment || undefined });
    setTyped({ ...typed, match: "", comment: "" });
  }
  return (
    <>
      {silences.length > 0 && (
        <Table label={`Silences of ${of}`} class="log">
          <Head names={["Silenced", "From", "Until", "By", "Action"]} />
          <tbody>
            {silences.map((silence) => (
              <tr key={silence.id}>
                <td class="wide">
                  <code>{matchText(silence.match)}</code> {silence.comment}{" "}
                  {Date.parse(silence.from) > Date.now() && <Badge>not yet</Badge>}
                </td>
                <td>{localTime(silence.from)}</td>
                <td>{localTime(silence.until)}</td>
                <td>{silence.author}</td>
                <td>
                  <Action run={() => onEnd(silence.id).then(() => undefined)} obstacle={readOnly}>
                    End now
                  </Action>
                </td>
              </tr>
            ))}
          </tbody>
        </Table>
      )}
      <div class="row">
        {field("match", match.label, match.example)}
        {field("span", "For how long")}
        {field("comment", "Comment")}
        <Action run={add} obstacle={readOnly}>
          Add a silence
        </Action>
      </div>
    </>
  );
}

export const labelsText = (labels: object): string =>
  Object.entries(labels)
    .map((pair) => pair.join("="))
    .join(", ");

function matchText(match: object): string {
  return Object.entries(match)
    .map(([name, value]) => {
      if (name === "labels") return labelsText(value);
      if (name === "alerts") return plural(value.length, "alert");
      return `${name}: ${value.map((each: { pattern?: string }) => each.pattern ?? each).join(", ")}`;
    })
    .join("; ");
}
