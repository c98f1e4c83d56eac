// The page's state lives after the `#`, such as `#preview?traffic=ramp`, which no server is sent.
import { useEffect, useState } from "preact/hooks";
import type { Span } from "./engine/timeline.ts";

export type Params = Readonly<Record<string, string | undefined>>;

export interface Address {
  view: string;
  params: Params;
}

/** Lays changes over the view's parameters. `undefined` removes one. */
export type SetParams = (changes: Params) => void;

/** Browsers refuse a page that rewrites its address on every move of a slider. */
const WRITE_AFTER_MS = 150;

export function hrefOf(view: string, params: Params = {}): string {
  const given = Object.entries(params).filter(([, value]) => value !== undefined);
  return `#${view}${given.length > 0 ? `?${new URLSearchParams(given as string[][])}` : ""}`;
}

function readAddress(): Address {
  const [, view = "", query] = /^#?([^?]*)\??(.*)$/s.exec(location.hash) ?? [];
  const given = [...new URLSearchParams(query)].filter(([, value]) => value !== "");
  return { view, params: Object.fromEntries(given) };
}

export function useAddress(): [Address, SetParams] {
  const [address, setAddress] = useState(readAddress);
  useEffect(() => {
    const follow = () => setAddress(readAddress());
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  useEffect(() => {
    const hash = location.hash;
    const href = hrefOf(address.view, address.params);
    if (href === (hash || "#")) return;
    const write = () => location.hash === hash && history.replaceState(null, "", href);
    const timer = setTimeout(write, WRITE_AFTER_MS);
    return () => clearTimeout(timer);
  }, [address]);
  return [
    address,
    (changes) => setAddress(({ view, params }) => ({ view, params: { ...params, ...changes } })),
  ];
}

export function numberIn(text: string | undefined): number | undefined {
  return text && Number.isFinite(Number(text)) ? Number(text) : undefined;
}

export function spanIn(params: Params): Span | undefined {
  const [from, to] = [numberIn(params.from), numberIn(params.to)];
  if (from === undefined || to === undefined) return undefined;
  const isDate = (time: number) => !Number.isNaN(new Date(time * 1000).getTime());
  return from < to && isDate(from) && isDate(to) ? [from, to] : undefined;
}

export const spanParams = (span: Span | undefined): Params => ({
  from: span && String(span[0]),
  to: span && String(span[1]),
});
