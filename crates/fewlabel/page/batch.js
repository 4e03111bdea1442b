// The rows to measure next.

import { ask, go } from "./api.js";
import { bar, button, counted, field, form, h, link, p } from "./dom.js";
import { attempt, command, load, note } from "./notes.js";
import { save } from "./saving.js";
import { downloads, grid } from "./tables.js";

export function batch({ targets }) {
  const area = h("div");
  const input = h("input", { type: "number", class: "short", min: 1, max: 500, required: true, value: sessionStorage.getItem("count") ?? 5 });
  const show = () => {
    const count = Number(input.value);
    sessionStorage.setItem("count", count);
    load(area, "Choosing rows…", async () => rows(await ask("batch", { count }), count, targets));
  };
  show();
  const pending = Math.max(...targets.map((target) => target.pending));
  return [
    form(show, field("How many rows can you measure now?", input), h("button", {}, "Update")),
    pending > 0 && p(`This batch comes on top of ${counted(pending, "row")} that you have already taken. `, link("Enter their results", "results", null)),
    area,
  ];
}

function rows(table, count, targets) {
  const notes = table.notes.map((each) => note(each));
  if (table.rows.length === 0) return [notes, p("There is nothing more to measure."), bar(link("See where we stand", "standing", "button primary"))];
  const messages = h("div");
  const take = () => attempt(messages, async () => {
    await save(table.keys.flatMap((key) => targets.map(({ name }) => ({ key, target: name, text: "pending" }))));
    go("results");
  });
  const isShown = (j) => !table.columns[j].is_own || table.rows.some((cells) => cells[j] !== "");
  return [
    grid("The next batch", table, { columns: [...table.columns.keys()].filter(isShown) }),
    bar(button("Take this batch", take, { class: "primary" }), button("Print", () => print()), downloads("next-batch", "batch", () => ({ count }), messages)),
    h("p", { class: "soft bar" }, "Taking it marks these rows as under way, so that they are not suggested again."),
    messages,
    notes,
    command(["suggest", `-n ${count}`]),
  ];
}
