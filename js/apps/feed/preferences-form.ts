// The grid and the pause. Each control reports its own change, so there is nothing to submit.
import { element, linked } from "./dom.ts";
import type { Preferences, PreferencesChange } from "./page.ts";

type OnChange = (change: PreferencesChange) => void;

export function controlsOf(preferences: Preferences, onChange: OnChange): HTMLElement[] {
  const { categories, notice, words } = preferences;
  const small = (text: string): HTMLElement => element("p", { class: "small" }, text);
  return [
    ...(notice ? [element("p", {}, notice)] : []),
    ...categories.map((category) => rowOf(category, preferences, onChange)),
    ...(categories.length > 0 ? [small(words.hint)] : []),
    element("label", { class: "pause" }, words.pause, pauseInput(preferences, onChange)),
    small(words.pauseHint),
  ];
}

function rowOf(
  category: Preferences["categories"][number],
  { destinations, deliver, words }: Preferences,
  onChange: OnChange,
): HTMLElement {
  const cells = destinations.map(({ name, label, modes }) => {
    const select = element(
      "select",
      { id: `${category.name}.${name}`, "aria-label": `${category.label}: ${label}` },
      ...modes.map((mode) => new Option(words[mode], mode)),
    );
    select.value = deliver[category.name]?.[name] ?? "";
    select.onchange = () =>
      onChange({ deliver: { [category.name]: { [name]: modes[select.selectedIndex] ?? null } } });
    return element("label", {}, element("bdi", { class: "small" }, label), select);
  });
  return element("div", { part: "row" }, element("b", {}, linked(category.label, null)), ...cells);
}

function pauseInput({ pausedUntil, timeZone }: Preferences, onChange: OnChange): HTMLElement {
  // Swedish writes dates as a date input takes them.
  const dayOf = (at: string | number): string =>
    new Date(at).toLocaleDateString("sv", { timeZone });
  const input = element("input", { id: "pause", type: "date", min: dayOf(Date.now()) });
  input.value = pausedUntil ? dayOf(pausedUntil) : "";
  input.onchange = () => {
    // A year that is being typed passes through 0002 and 0202.
    if (input.validity.valid) onChange({ pausedUntil: input.value || null });
  };
  return input;
}
