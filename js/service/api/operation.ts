// A row of the table in api.ts, and the typed method that follows from it.
import type { z } from "zod";
import type * as schemas from "./schemas/index.ts";

/** Rows name their schemas, so that the client loads none that it does not use. Some need Node. */
type Schemas = typeof schemas;
export type SchemaName = Extract<keyof Schemas, `${string}Schema`>;

/** The method's arguments are the path's parameters, and then the rest in this order. */
export interface Operation {
  route: `${"GET" | "POST" | "PUT" | "PATCH" | "DELETE"} /${string}`;
  /** It takes a list of accounts, as `account` repeated in the query. */
  isOfMany?: true;
  query?: SchemaName;
  body?: SchemaName;
  optionalBody?: SchemaName;
  /** A body of one item, an array, or NDJSON. */
  items?: SchemaName;
  /** Without it, the answer is 204. */
  gives?: SchemaName | keyof Texts;
  status?: 202;
  /** The method, where it has two routes and so is not named by its row. */
  method?: string;
}

export interface PathArguments {
  account: [account: string];
  address: [email: string];
  alert: [id: string];
  destination: [destination: string];
  email: [email: number];
  eventId: [id: string];
  key: [key: string];
  kind: [kind: string];
  schedule: [name: string];
  silence: [id: string];
  source: [source: string];
  subscriber: [account: string];
  tenant: [id: string];
  topic: [topic: string];
}

interface Texts {
  "text/csv": ReadableStream<Uint8Array>;
  "application/json": ReadableStream<Uint8Array>;
  "text/plain": string;
}

export const isText = (gives: string): gives is keyof Texts => gives.includes("/");

export const PARAMETER = /{(\w+)}/g;

export function routeOf({ route }: Operation) {
  const [verb, path] = route.split(" ") as [string, string];
  const parameters = Array.from(path.matchAll(PARAMETER), ([, name]) => name);
  return { verb, path, parameters: parameters as (keyof PathArguments)[] };
}

type Input<Name> = z.input<Schemas[Name & SchemaName]>;

type InPath<Route> = Route extends `${string}{${infer Name}}${infer Rest}`
  ? [...PathArguments[Name & keyof PathArguments], ...InPath<Rest>]
  : [];

type Arguments<Row extends Operation> = [
  ...InPath<Row["route"]>,
  ...(Row extends { isOfMany: true } ? [accounts: string[]] : []),
  ...(Row extends { query: infer Name } ? [query?: Input<Name>] : []),
  ...(Row extends { body: infer Name } ? [body: Input<Name>] : []),
  ...(Row extends { optionalBody: infer Name } ? [body?: Input<Name>] : []),
  ...(Row extends { items: infer Name } ? [items: Input<Name> | Input<Name>[]] : []),
];

type Result<Row> = Row extends { gives: infer Name }
  ? Promise<Name extends keyof Texts ? Texts[Name] : z.output<Schemas[Name & SchemaName]>>
  : Promise<void>;

export type Table = Record<string, Operation>;

export type Methods<Rows extends Table> = {
  -readonly [Name in keyof Rows]: (...args: Arguments<Rows[Name]>) => Result<Rows[Name]>;
};
