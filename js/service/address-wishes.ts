// Reads an address's wishes from every actor that may hold them.
import type { AddressStatus } from "../core/generated/messages.ts";
import { ActorClient, type Addresses } from "../runtime/actor-client.ts";
import type { Messenger } from "../runtime/ports.ts";
import { addressKeys } from "./actor-names.ts";

const NO_WISHES: AddressStatus = { standing: "subscribed", suppression: null };

export async function wishesOf(
  addresses: Addresses,
  keys: string[],
  account: string,
): Promise<AddressStatus> {
  const all = await Promise.all(keys.map((key) => addresses.ask(key, "read", { account })));
  return (
    all.find(({ standing }) => standing === "suppressed") ??
    all.find(({ standing }) => standing === "unsubscribed") ??
    NO_WISHES
  );
}

/** The name under which an account reads its address, through `readingEverySpelling`. */
export const nameToRead = (address: string): string => addressKeys(address).join(" ");

export function readingEverySpelling(messenger: Messenger): Messenger {
  const addresses: Addresses = new ActorClient("address", messenger);
  async function read(name: string, query: string): Promise<string> {
    const value = await wishesOf(addresses, name.split(" "), JSON.parse(query).account);
    return JSON.stringify({ value });
  }
  return {
    call(...message) {
      const [{ kind, name }, , payload] = message;
      return kind === "address" && name.includes(" ")
        ? read(name, payload)
        : messenger.call(...message);
    },
  };
}
