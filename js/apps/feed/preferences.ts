import { element, icon, setText } from "./dom.ts";
import type { Preferences, PreferencesChange } from "./page.ts";
import { place } from "./placement.ts";
import { controlsOf } from "./preferences-form.ts";
import { Refused, Requests, type Source } from "./requests.ts";
import { PREFERENCES_STYLES, STYLES } from "./styles.ts";
import { TokenElement } from "./token-element.ts";

const SLIDERS = "M4 7h9m4 0h3M4 17h3m4 0h9M15 4.5v5M9 14.5v5";

/** Until the service has answered, in the account's language. */
const UNREAD = {
  label: "Notification settings",
  failed: "The settings could not be loaded.",
  retry: "Try again",
  saved: "",
  unsaved: "",
};

type Outcome = "saved" | "unsaved" | "failed" | undefined;

/** `<sumbucket-preferences>`: a button, and behind it the person's grid. */
export class SumbucketPreferences extends TokenElement {
  readonly #root = this.attachShadow({ mode: "open" });
  readonly #button = element(
    "button",
    { part: "button", popovertarget: "panel", "aria-haspopup": "dialog" },
    element("slot", { name: "icon" }, icon(SLIDERS)),
  );
  readonly #heading = element("h2", { id: "heading" });
  readonly #outcome = element("p", { role: "status" });
  readonly #retry = element("button");
  readonly #controls = element("div", { class: "controls" });
  readonly #panel = element(
    "div",
    { id: "panel", part: "panel", popover: "", role: "dialog", "aria-labelledby": "heading" },
    element("div", { part: "header" }, this.#heading, this.#outcome, this.#retry),
    this.#controls,
  );
  #requests: Requests | undefined;
  #preferences: Preferences | undefined;
  /** Calls go one at a time, so that the last choice is the one that stays. */
  #queue: Promise<void> = Promise.resolve();
  #unanswered = 0;
  #hasLostChange = false;
  #whileOpen: AbortController | undefined;

  constructor() {
    super();
    // Not a style element, which a strict Content-Security-Policy would refuse.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLES + PREFERENCES_STYLES);
    this.#root.adoptedStyleSheets = [sheet];
    this.#root.append(this.#button, this.#panel);
    this.#retry.onclick = () => this.#call();
    this.#panel.addEventListener("beforetoggle", ({ newState }) => {
      this.#whileOpen?.abort();
      if (newState === "open") this.#opening();
      // Chromium does not give the focus back from inside a shadow root.
      else if (this.#panel.contains(this.#root.activeElement)) this.#button.focus();
    });
  }

  protected restart(source: Source | undefined): void {
    if (!this.isConnected) this.#whileOpen?.abort();
    this.#requests = source && new Requests(source);
    this.#preferences = undefined;
    this.#draw();
    this.#tell(undefined);
    this.#call();
  }

  #opening(): void {
    this.#whileOpen = new AbortController();
    const options = { signal: this.#whileOpen.signal, passive: true, capture: true };
    const follow = (): void => place(this.#panel, this.#button);
    for (const event of ["resize", "scroll"]) addEventListener(event, follow, options);
    requestAnimationFrame(follow);
    this.#call();
  }

  /** Without a change, it only reads. */
  #call(change?: PreferencesChange): void {
    const requests = this.#requests;
    if (!requests) return;
    if (this.#unanswered++ === 0) this.#hasLostChange = false;
    this.#tell(undefined);
    this.#queue = this.#queue.then(async () => {
      const reply = await requests
        .call<Preferences>("/preferences", change, "PATCH")
        .catch((error: Error) => error);
      this.#unanswered--;
      if (requests === this.#requests) this.#take(reply, change !== undefined);
    });
  }

  #take(reply: Preferences | Error, wasChange: boolean): void {
    const hasFailed = reply instanceof Error;
    const before = JSON.stringify(this.#preferences);
    if (!hasFailed) this.#preferences = reply;
    // Whoever is at this page may no longer be the person whose settings these are.
    else if (reply instanceof Refused) this.#preferences = undefined;
    this.#hasLostChange ||= hasFailed && wasChange;
    if (this.#unanswered > 0) return;
    // Drawing would close a list that is open, or lose the place in a date that is being typed.
    const isShown = !hasFailed && (wasChange || before === JSON.stringify(reply));
    if (!isShown || this.#hasLostChange || !this.#controls.hasChildNodes()) this.#draw();
    if (this.#hasLostChange && this.#preferences) this.#tell("unsaved");
    else if (hasFailed) this.#tell("failed");
    else this.#tell(wasChange ? "saved" : undefined);
  }

  #draw(): void {
    const preferences = this.#preferences;
    const focused = this.#root.activeElement?.id;
    const { label } = preferences?.words ?? UNREAD;
    this.#button.lang = this.#panel.lang = preferences?.locale ?? "en";
    this.#panel.dir = preferences?.direction ?? "ltr";
    this.#button.ariaLabel = label;
    setText(this.#heading, label);
    this.#controls.replaceChildren(
      ...(preferences ? controlsOf(preferences, (change) => this.#call(change)) : []),
    );
    if (focused) this.#root.getElementById(focused)?.focus();
  }

  #tell(outcome: Outcome): void {
    const words = this.#preferences?.words ?? UNREAD;
    setText(this.#outcome, outcome ? words[outcome] : "");
    setText(this.#retry, words.retry);
    this.#retry.hidden = outcome !== "failed";
  }
}
