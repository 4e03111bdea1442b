// The form for ranges: a row for each thing that can be varied.

import { bar, button, h, select, soft } from "./dom.js";
import { scrolling } from "./tables.js";

const FIELDS = [["name", "Name"], ["min", "Lowest"], ["max", "Highest"], ["step", "Step"], ["levels", "Or choices"], ["sums_to", "Adds up to"]];

// `faulty` are the numbers of rows in the file, whose first is the header.
export function rangesForm(saved, save, verb, faulty = []) {
  const rows = [];
  const line = (cells) => {
    const number = rows.push({ ...cells });
    const row = rows.at(-1);
    const input = ([key, title]) => h("input", {
      class: key !== "levels" && "short",
      value: row[key],
      "aria-label": `${title}, line ${number}`,
      oninput: (event) => (row[key] = event.target.value),
    });
    const scale = select([["", "even"], ["log", "by decades"]], row.scale ?? "", (value) => (row.scale = value), { "aria-label": `Spacing, line ${number}` });
    return h("tr", { class: faulty.includes(number + 1) && "bad" }, [...FIELDS.map(input), scale].map((control) => h("td", {}, control)));
  };
  const header = [...FIELDS.map(([, title]) => title), "Spacing"].map((title) => h("th", { scope: "col" }, title));
  const table = scrolling("Ranges", header, (saved.length > 0 ? saved : [{}, {}, {}]).map(line));
  const more = () => table.querySelector("tbody").appendChild(line({})).querySelector("input").focus();
  const filled = () => rows.filter((row) => FIELDS.some(([key]) => row[key]?.trim()));
  return [
    soft("Give each a lowest and a highest value, or choices with ; between them, such as Wax; Oil. The step may be left out. For the parts of a mixture, put their total, such as 100, under “Adds up to”."),
    table,
    bar(button("Add a line", more), button(verb, () => save(filled()), { class: "primary" })),
  ];
}
