/** The fields of an event that the core reads. The rest travels as opaque JSON. */
interface RoutedEvent {
  id?: string | null | undefined;
  stream?: string | null | undefined;
  type?: string | null | undefined;
  email?: string | null | undefined;
}

/**
 * How a validated event crosses into the core: `id, stream, type, email, json`, tab-separated,
 * ending in a line feed. No field can hold either separator: streams and addresses have no
 * control characters, and an id is only hashed, so it may be quoted.
 */
export function eventLine({ id, stream, type, email }: RoutedEvent, json: string): string {
  const typeName = type?.replace(/\p{Cc}/gu, " ") ?? "";
  return `${id ? JSON.stringify(id) : ""}\t${stream ?? ""}\t${typeName}\t${email ?? ""}\t${json}\n`;
}
