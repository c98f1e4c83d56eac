// Runs in the browser: points the bell and the settings at a person, makes events, and shows the outbox.
import "sumbucket/feed";
import type { Email } from "sumbucket";
import { PEOPLE } from "./people.ts";

const OUTBOX_EVERY_MS = 500;

function find<Tag extends keyof HTMLElementTagNameMap>(tag: Tag): HTMLElementTagNameMap[Tag] {
  const found = document.querySelector(tag);
  if (!found) throw new Error(`The page has no <${tag}>`);
  return found;
}

const person = find("select");
person.append(...PEOPLE.map(({ id, label }) => new Option(label, id)));
function showBell(): void {
  for (const tag of ["sumbucket-feed", "sumbucket-preferences"] as const)
    find(tag).tokenUrl = `/people/${person.value}/feed-token`;
}
person.addEventListener("change", showBell);
// Not sooner: after Back, the browser puts the last choice back, with no `change`.
addEventListener("pageshow", showBell);

find("form").addEventListener("submit", async (event) => {
  event.preventDefault();
  const { value: action, textContent: label } = event.submitter as HTMLButtonElement;
  const request = { method: "POST", body: find("input").value };
  const response = await fetch(`/people/${person.value}/${action}`, request).catch(() => null);
  find("output").value = `${label}: ${response?.ok ? "done" : "failed"}`;
});

/** Only `textContent`, so that a subject cannot become markup. */
function textIn(tag: string, textContent: string): HTMLElement {
  return Object.assign(document.createElement(tag), { textContent });
}

function rowOf({ key, from, to, subject, html }: Email): HTMLElement {
  const frame = Object.assign(document.createElement("iframe"), { title: subject });
  // No script runs there, and its links open in a new tab.
  frame.sandbox.add("allow-same-origin", "allow-popups", "allow-popups-to-escape-sandbox");
  frame.srcdoc = `${html}<base target="_blank">`;
  const row = Object.assign(document.createElement("li"), { id: key });
  row.append(textIn("h3", subject), textIn("p", `${from} → ${to}`), frame);
  return row;
}

async function showOutbox(): Promise<void> {
  const emails: Email[] = await (await fetch("/outbox")).json();
  const list = find("ol");
  // Redrawing would lose the reader's place.
  if (list.firstElementChild?.id !== emails[0]?.key) list.replaceChildren(...emails.map(rowOf));
}
setInterval(showOutbox, OUTBOX_EVERY_MS);
