// Tables of rows, and the controls that go with a long one.

import { download, mediaAddress, session } from "./api.js";
import { bar, button, counted, field, form, h, soft } from "./dom.js";
import { attempt } from "./notes.js";

const PAGE_ROWS = 50;
const NAMES = { rank: "order", trust_reason: "trust reason", goal_chance: "chance to qualify", success_chance: "chance to work", why: "why this row" };

export function heading({ name, is_own }) {
  if (!is_own) return name;
  return NAMES[name] ?? name.replace(/_(predicted|estimate|low|high|confidence|difficulty)$/, ", $1");
}

// The picture or sound that a cell names, if it names one.
export function media(cell) {
  const name = cell.trim();
  const kind = session.overview.media.find(([extension]) => name.toLowerCase().endsWith(`.${extension}`))?.[1];
  if (!kind) return null;
  const onerror = (event) => event.target.replaceWith(`${name} (not found in the table's folder)`);
  if (kind.startsWith("image")) return h("img", { src: mediaAddress(name), alt: name, onerror });
  return h("audio", { src: mediaAddress(name), controls: true, preload: "none", "aria-label": name, onerror });
}

export function plainCell(text, column) {
  const kinds = [column.is_own && column.position > 1 && "own", text.length > 30 && "wordy", column.is_own && text === "outside" && "outside"];
  return h("td", { class: kinds.filter(Boolean).join(" ") || null }, text);
}

export const scrolling = (name, header, rows) =>
  h("div", { class: "scroll", tabindex: 0, role: "region", "aria-label": name }, h("table", {}, h("thead", {}, h("tr", {}, header)), h("tbody", {}, rows)));

// `columns` are positions among those of the `table`.
export function grid(name, table, { columns = [...table.columns.keys()], head, cell = plainCell } = {}) {
  const header = columns.map((j) => head?.(table.columns[j]) ?? h("th", { scope: "col" }, heading(table.columns[j])));
  const rows = table.rows.map((cells, row) => h("tr", {}, columns.map((j) => cell(cells[j], table.columns[j], row))));
  return [scrolling(name, header, rows), table.hidden > 0 && soft(`${counted(table.hidden, "more column")} of your table are not shown.`)];
}

export function pager(query, total, change) {
  const move = (step) => () => change({ offset: query.offset + step * PAGE_ROWS });
  const last = Math.min(total, query.offset + PAGE_ROWS);
  return total > PAGE_ROWS && bar(
    button("Previous", move(-1), { disabled: query.offset === 0 }),
    `${query.offset + 1} to ${last} of ${counted(total, "row")}`,
    button("Next", move(1), { disabled: last === total }),
  );
}

export function searchBox(text, search) {
  const input = h("input", { type: "search", value: text, placeholder: "any text, or: row 12" });
  return form(() => search(input.value), field("Find", input), h("button", {}, "Search"));
}

export function downloads(name, action, details, messages) {
  const get = (extension) => () => attempt(messages, () => download(`${name}.${extension}`, action, details()), "Preparing the file…");
  return [button("Download for Excel", get("xlsx")), button("Download as CSV", get("csv"))];
}
