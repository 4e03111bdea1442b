// Every row's prediction, and how far to trust it.

import { ask } from "./api.js";
import { bar, button, field, h, link, p, select, soft } from "./dom.js";
import { command, load, note } from "./notes.js";
import { downloads, grid, heading, pager, searchBox } from "./tables.js";

const TRUST = [["", "All rows"], ["inside", "Inside: like the measured rows"], ["edge", "At the edge: take care"], ["outside", "Outside: do not rely on them"]];

export function predictions({ targets, has_ranges }) {
  if (targets.every(({ measured }) => measured === 0)) {
    return [p("There are no results yet, so there is nothing to predict from."), bar(link("Get the first batch", "batch", "button primary"))];
  }
  const [area, messages] = [h("div"), h("div")];
  const query = { search: "", only: "", offset: 0, sort: null, descending: false };
  const head = (column) => {
    const isSorted = query.sort === column.position;
    const id = `sort-${column.position}`;
    const sort = () => show({ sort: column.position, descending: isSorted && !query.descending }).then(() => document.getElementById(id)?.focus());
    const arrow = isSorted && (query.descending ? " ▼" : " ▲");
    return h("th", { scope: "col", "aria-sort": isSorted && (query.descending ? "descending" : "ascending") }, button([heading(column), arrow], sort, { id }));
  };
  const show = (changes) => {
    Object.assign(query, { offset: 0 }, changes);
    return load(area, "Predicting…", async () => {
      const table = await ask("predictions", { query });
      if (table.total === 0) return p("No row fits. Show all rows, or search for something else.");
      // The predictions come before the inputs, so that they are seen without scrolling.
      const rank = (j) => (j < 2 ? 0 : table.columns[j].is_own ? 1 : 2);
      const columns = [...table.columns.keys()].sort((a, b) => rank(a) - rank(b));
      return [table.notes.map((each) => note(each)), grid("Predictions", table, { columns, head }), pager(query, table.total, show)];
    });
  };
  show();
  return [
    soft(
      targets.some(({ classes }) => !classes) && "Nine measurements in ten should fall between “low” and “high”. ",
      targets.some(({ classes }) => classes) && "“Confidence” is the chance that the class is right. A high “difficulty” marks a label of yours that may be wrong. ",
      has_ranges ? "These are the rows that you have tried; the best untried ones are under “Where we stand”." : "A row that has a result shows that result. Press a column's name to sort by it.",
    ),
    bar(field("Show", select(TRUST, "", (only) => show({ only }))), searchBox("", (search) => show({ search })), downloads("predictions", "predictions", () => ({ query }), messages)),
    messages,
    area,
    command(["predict"]),
  ];
}
