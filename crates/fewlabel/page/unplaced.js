// Results whose row is no longer in the table.

import { ask, session } from "./api.js";
import { bar, button, fill, h, p, soft } from "./dom.js";
import { attempt } from "./notes.js";
import { change } from "./saving.js";
import { searchBox } from "./tables.js";

export const entryText = (entry) => entry.slice(0, 12).concat(entry.slice(12).slice(-3)).map(([name, cell]) => `${name}: ${cell}`).join(", ");

export function unplaced({ unplaced: entries, targets }) {
  const isResult = ([name]) => name === "entered_as" || targets.some((target) => target.name.toLowerCase() === name.toLowerCase());
  const card = (entry) => {
    const [found, messages] = [h("div"), h("div")];
    const replace = (add) => attempt(messages, () => change({ add, remove: [entry] }).then(session.redraw));
    const search = (text) => attempt(messages, async () => {
      const table = await ask("results", { query: { search: text } });
      const row = (cells, position) => bar(
        button(`Put it on row ${cells[0]}`, () => replace([[...table.keys[position].filter(([, cell]) => cell), ...entry.filter(isResult)]]), { class: "small" }),
        cells.slice(1, 12).join(" · "));
      fill(found, table.rows.length === 0 ? soft("No row has that. Try another word, or a number such as: row 12") : table.rows.slice(0, 8).map(row));
    });
    return h("div", { class: "card" }, p(entryText(entry)), bar(searchBox("", search), button("Drop it", () => replace([]))), found, messages);
  };
  return entries.length > 0 && h("section", {},
    h("p", { class: "notice" }, "The rows of these entries were changed or removed in your table. They are kept, but do not count until you find each one's row."),
    entries.map(card));
}
