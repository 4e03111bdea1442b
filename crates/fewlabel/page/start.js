// The ways to begin.

import { Problem, ask, enter, go, upload } from "./api.js";
import { bar, button, field, fill, form, h, p, soft } from "./dom.js";
import { attempt } from "./notes.js";
import { rangesForm } from "./ranges.js";

const EXAMPLES = { concrete: "Strength of concrete", autompg: "Fuel use of cars", airfoil: "Noise of airfoils", "wine-red": "Taste of wine", digits: "Handwritten digits (classes)" };
let onDrop = null;

addEventListener("dragover", (event) => {
  event.preventDefault();
  document.body.classList.add("dropping");
});
addEventListener("dragleave", () => document.body.classList.remove("dropping"));
addEventListener("drop", (event) => {
  event.preventDefault();
  document.body.classList.remove("dropping");
  if (document.querySelector(".drop")) onDrop(event.dataTransfer.files[0]);
});

export function start({ folder, files, examples, most_bytes, has_ranges }) {
  const messages = h("div");
  const open = (request) => attempt(messages, async () => {
    enter(await request());
    go("setup");
  }, "Opening…");
  const limit = `${most_bytes / 1e6} MB`;
  onDrop = (file) => file && open(() => {
    if (file.size > most_bytes) throw Problem.of(`That is past the limit of ${limit}. Put the file in the folder below, load this page again, and open it from the list.`);
    return upload(file);
  });
  const name = h("input", { required: true, placeholder: "such as: coating" });
  if (has_ranges) {
    const begin = () => open(() => ask("open_ranges", { name: name.value }));
    return [p(`Name this campaign. Its files are kept in ${folder}. To go on with an earlier one, give its name.`), form(begin, field("Name", name), h("button", { class: "primary" }, "Start")), messages];
  }
  const area = h("div");
  const describe = () => {
    const save = (rows) => name.reportValidity() && open(() => ask("open_ranges", { name: name.value, rows }));
    fill(area, h("h2", {}, "What can you vary?"), bar(field("Name of the campaign", name)), rangesForm([], save, "Start"));
    name.focus();
  };
  const card = (title, kind, ...children) => h("section", { class: `card ${kind}` }, h("h2", {}, title), children);
  return [
    p("fewlabel tells you which rows to measure next, predicts the rest, and says when to stop. Your data stays on this computer."),
    messages,
    h("div", { class: "cards" },
      card("I have a table", "drop",
        p(`Drop it here: Excel, ODS, CSV or Parquet, up to ${limit}. It needs one row for each candidate, with or without results.`),
        field("Or choose it", h("input", { type: "file", onchange: (event) => onDrop(event.target.files[0]) })),
        soft(`fewlabel works on a copy, in ${folder}.`),
        files.length > 0 && [p("Already in that folder:"), bar(files.map((file) => button(file, () => open(() => ask("open_file", { name: file })), { class: "small" })))]),
      card("I have ranges", "", p("Say how far each ingredient or setting can go, and fewlabel invents the recipes to try."), bar(button("Describe my ranges", describe))),
      card("Show me an example", "", bar(examples.map((example) => button(EXAMPLES[example] ?? example, () => open(() => ask("open_example", { name: example }))))))),
    area,
  ];
}
