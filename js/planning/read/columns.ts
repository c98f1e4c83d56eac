// A column's name and first values, and the names that columns go by.
import { isUnknown } from "./numbers.ts";
import type { TableOptions } from "./options.ts";
import { type Cell, textOf } from "./rows.ts";
import { parseAmount, type Unit, wordsOf } from "./units.ts";

export const EVENT_ROLES = ["time", "account", "type"] as const;
export type EventRole = (typeof EVENT_ROLES)[number] | "title" | "level";

/** As `simplify` spells them. Where several are present, the earliest here wins. */
const ALIASES: Record<EventRole, string[]> = {
  time: [
    ...["time", "timestamp", "ts", "datetime", "eventtime", "eventtimestamp", "receivedat"],
    ...["createdat", "occurredat", "insertedat", "created", "at", "when", "epoch", "unixtime"],
    ...["timems", "timestampms", "timeutc", "timestamputc", "date", "eventdate", "t"],
    ...["starttime", "startedat", "start", "timebucket", "bucket", "datetrunc", "periodstart"],
    ...["intervalstart", "period", "slot", "minute", "hour", "ds"],
    ...["timeiso8601", "timelocal", "keyasstring", "realtimetimestamp"],
  ],
  account: [
    ...["account", "accountid", "accountname", "recipient", "recipientid", "subscriber"],
    ...["subscriberid", "user", "userid", "username", "customer", "customerid", "tenant"],
    ...["tenantid", "to", "email", "useremail"],
  ],
  type: ["type", "eventtype", "kind", "eventname", "event", "category", "action", "eventaction"],
  title: [
    ...["title", "message", "msg", "subject", "summary", "headline", "text", "eventtitle"],
    ...["logmessage", "eventmessage", "shortmessage", "messagetext", "textpayload"],
    ...["jsonpayloadmessage", "content", "log", "line", "description", "body"],
  ],
  level: [
    ...["level", "severity", "loglevel", "levelname", "lvl", "severitytext", "severitylevel"],
    "priority",
  ],
};

/** The ends of paths into a record, such as `fields.message` or `record.level.name`. */
const NESTED = {
  title: /\.(?:message|msg)$/i,
  level: /(?:^|\.)(?:level|severity)(?:\.(?:name|label))?$/i,
};

/** Patterns are tried on a name, so its length bounds their work. */
const LONGEST_NAME = 500;

export class Column {
  readonly index: number;
  /** Empty where the file gives none. */
  readonly name: string;
  readonly simpleName: string;
  readonly words: string;
  /** Those of the first rows that are known. */
  readonly values: string[];
  /** Numbers, with a unit or without. */
  readonly holdsAmounts: boolean;
  /** The first that is written in a cell. */
  readonly cellUnit: Unit | undefined;

  constructor(index: number, name: string, firstRows: Cell[][]) {
    this.index = index;
    this.name = name.slice(0, LONGEST_NAME);
    this.simpleName = simplify(this.name);
    this.words = wordsOf(this.name);
    this.values = firstRows.map((cells) => textOf(cells[index])).filter((text) => !isUnknown(text));
    this.holdsAmounts = this.holds((value) => parseAmount(value) !== undefined);
    this.cellUnit = this.holdsAmounts
      ? this.values.map((value) => parseAmount(value)?.unit).find(Boolean)
      : undefined;
  }

  /** What a message calls it, and a flag may. */
  get label(): string {
    return this.name || String(this.index + 1);
  }

  /** Most values decide, so that a bad one is complained of and does not disguise its column. */
  holds(test: (value: string) => boolean): boolean {
    let failures = 0;
    return (
      this.values.length > 0 &&
      this.values.every((value) => test(value) || ++failures <= this.values.length / 2)
    );
  }
}

/** The indexes of the names that `role` goes by, the likeliest first. */
export function indexesNamedAs(role: EventRole, simpleNames: string[]): number[] {
  return ALIASES[role].map((alias) => simpleNames.indexOf(alias)).filter((index) => index >= 0);
}

/** Likewise, of names as they are written, which may be paths. */
export function indexesOfMessage(role: keyof typeof NESTED, names: string[]): number[] {
  const indexes = indexesNamedAs(role, names.map(simplify));
  // Beside a logger's `msg`, a `title` or a `message` is one of the program's own fields.
  if (role === "title" && names.includes("msg")) indexes.unshift(names.indexOf("msg"));
  names.forEach((name, index) => {
    if (name.includes(".") && NESTED[role].test(name) && !indexes.includes(index))
      indexes.push(index);
  });
  return indexes;
}

export function isRoleName(name: string): boolean {
  return Object.values(ALIASES).some((aliases) => aliases.includes(simplify(name)));
}

export function isNamedAs(role: EventRole, name: string): boolean {
  return ALIASES[role].includes(simplify(name));
}

/** The index of the name that plays `role`, by the user's choice or else by its alias; or -1. */
export function findName(names: string[], role: EventRole, options: TableOptions): number {
  const chosen = options[`${role}Column`];
  if (chosen !== undefined) return indexOfName(names, chosen);
  const taken = EVENT_ROLES.map((other) => options[`${other}Column`]).map((name) =>
    name === undefined ? -1 : indexOfName(names, name),
  );
  const free = names.map((name, index) => (taken.includes(index) ? "" : simplify(name)));
  return indexesNamedAs(role, free)[0] ?? -1;
}

export function indexOfName(names: string[], wanted: string): number {
  if (names.includes(wanted)) return names.indexOf(wanted);
  const simple = simplify(wanted);
  return simple === "" ? -1 : names.findIndex((name) => simplify(name) === simple);
}

/** A log's records repeat their keys. */
const simplified = new Map<string, string>();

/** "Created At (UTC)" and `created_at` are both "createdat". */
export function simplify(name: string): string {
  let simple = simplified.get(name);
  if (simple !== undefined) return simple;
  simple = name.toLowerCase().replace(/[([][^()[\]]*[)\]]$|[^\p{L}\p{N}]/gu, "");
  if (simplified.size < 1000 && name.length < 50) simplified.set(name, simple);
  return simple;
}
