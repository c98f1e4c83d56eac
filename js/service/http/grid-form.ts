// The grid of categories by destination, as a part of the preferences form.
import { html } from "hono/html";
import { inline, type Markup } from "../../channels/email/markup.ts";
import type { Words } from "../../channels/words/lookup.ts";
import { type Grid, gridOfCells, type Mode } from "../api/schemas/categories.ts";
import type { LabelledGrid } from "../api/schemas/feed.ts";

/** Each cell's value is `category destination mode`. No name holds a space. */
export function cellsOf(grid: Grid): string[] {
  return Object.entries(grid).flatMap(([category, modes]) =>
    Object.entries(modes).map(([destination, mode]) => `${category} ${destination} ${mode}`),
  );
}

/** Unchecked: the API checks it. */
export const gridOf = (cells: string[]): Grid =>
  gridOfCells(
    cells.map((cell) => {
      const [category = "", destination = "", mode] = cell.split(" ");
      return { category, destination, mode: mode as Mode };
    }),
  );

/** Rows that wrap, not a table: eleven destinations would not fit a phone. */
export function gridMarkup(
  { categories, destinations, deliver }: LabelledGrid,
  entered: string[],
  words: Words,
): Markup | "" {
  if (categories.length === 0) return "";
  const shown = gridOf([...cellsOf(deliver), ...entered]);
  const rows = categories.map((category) => {
    const cells = destinations.map(({ name, label, modes }) => {
      const options = modes.map(
        (mode) =>
          html`<option value="${category.name} ${name} ${mode}"${shown[category.name]?.[name] === mode && " selected"}>${words.say(`mode.${mode}`)}</option>`,
      );
      const title = words.say("grid.cell", { category: category.label, destination: label });
      return html`<label><small>${inline(label, words)}</small><select name="deliver" aria-label="${title}">${options}</select></label>`;
    });
    return html`<p class="cells"><b>${inline(category.label, words)}</b>${cells}</p>`;
  });
  return html`<fieldset><legend>${words.say("grid.heading")}</legend>${rows}<p><small>${words.say("grid.hint", { mode: words.say("mode.batched") })}</small></p></fieldset>`;
}
