// How the table was read, and the user's choices about it.

import { ask, choose, chosen, session } from "./api.js";
import { bar, button, counted, field, form, h, link, p, select, soft } from "./dom.js";
import { attempt, note, setOption } from "./notes.js";
import { rangesForm } from "./ranges.js";
import { ROLES, roleOf, settingOf, wishes, withRole } from "./roles.js";
import { change } from "./saving.js";
import { grid, plainCell, scrolling } from "./tables.js";
import { entryText } from "./unplaced.js";

const GOALS = ["target", "maximize", "minimize", "aim", "require", "classes"];

export function setup(overview) {
  const messages = h("div");
  const apply = (choices) => attempt(messages, () => choose(choices));
  const hasResult = GOALS.some((key) => chosen(key).length > 0);
  const faults = (overview.problem?.notes ?? []).filter((fault) => hasResult || fault.place.option !== "target");
  const isInPreview = ({ place }) => place.file === overview.table && overview.preview?.rows.some((cells) => cells[0] === String(place.row)) && overview.preview.columns.some(({ name }) => name === place.column);
  const atCells = faults.filter(isInPreview);
  const hasTable = overview.columns?.length > 0 && !overview.ranges;
  const sheet = hasTable && preview(overview, atCells);
  return [
    faults.length > 0 && h("div", { role: "alert" },
      faults.filter((fault) => !isInPreview(fault)).map((fault) => note(fault, "problem")),
      atCells.length > 0 && h("div", { class: "problem" }, p("Some cells cannot be read. They are marked below: correct them in your file and come back, or use a button beside them.")),
      overview.faulty_entries.map((entry) => bar(entryText(entry), button("Remove this entry", () => attempt(messages, () => change({ add: [], remove: [entry] }).then(session.redraw)))))),
    atCells.length > 0 && sheet,
    !overview.problem && ready(overview),
    messages,
    overview.columns && resultsSection(overview, hasResult, apply),
    overview.ranges && rangesSection(overview, faults, messages),
    hasTable && columnsSection(overview, apply),
    atCells.length === 0 && sheet,
    moreOptions(overview, apply),
  ];
}

function ready({ targets, reading, labels_file, ranges }) {
  const isQuick = targets.every((target) => target.classes) && !ranges;
  return [
    p(reading.length > 0 ? reading.join(" ") : "With no goal, fewlabel picks the rows that teach it most about all the others."),
    bar(link("Go to the next batch", "batch", "button primary"), isQuick && link("Label one by one", "label")),
    soft(`Results that you type here are saved in ${labels_file}.`, !ranges && " Your table is never changed."),
  ];
}

function resultsSection({ columns, targets, has_ranges }, hasResult, apply) {
  const formulas = chosen("formula").map((formula) => formula.split("=")[0].trim());
  const known = [...new Set([...chosen("known"), ...formulas])];
  const names = targets?.map(({ name }) => name) ?? [...new Set([...chosen("target"), ...columns.map(({ name }) => name).filter((name) => roleOf(name) === "target")])];
  const card = (name) => {
    const target = targets?.find((own) => own.name === name);
    const listed = settingOf("classes", name);
    const details = { classes: target?.classes ?? (listed ? listed.split(",") : null), levels: columns.find((own) => own.name === name)?.levels, isKnown: known.includes(name) };
    const remove = !formulas.includes(name) && button("Remove", () => apply(withRole(name, "")), { class: "small", "aria-label": `Remove ${name}` });
    return h("section", { class: "card" }, h("h3", {}, name, " ", remove), target && soft(`${counted(target.measured, "result")} so far.`), wishes(name, details));
  };
  const likely = columns.filter(({ name, has_gaps }, position) => (has_gaps || position === columns.length - 1) && !names.includes(name)).slice(-8);
  const input = h("input", { required: true, id: "new-result" });
  const add = () => {
    const name = input.value.trim();
    apply({ ...withRole(name, "target"), ...(!has_ranges && !columns.some((own) => own.name === name) && { new_target: [true] }) });
  };
  return [
    h("h2", {}, "What do you measure?"),
    !hasResult && h("p", { class: "notice" }, likely.length > 0 ? "Choose the column that holds your results, or name a new one." : "Name the result that you will measure."),
    !hasResult && bar(likely.map(({ name }) => button(name, () => apply(withRole(name, "target")), { class: "primary" }))),
    [...names, ...known].map(card),
    form(add, field(hasResult ? "Another result" : "A new result", input), h("button", {}, "Add")),
  ];
}

function rangesSection({ ranges }, faults, messages) {
  const save = (rows) => attempt(messages, () => ask("edit_ranges", { rows }).then(session.redraw));
  return [h("h2", {}, "What can you vary?"), rangesForm(ranges, save, "Save the ranges", faults.map(({ place }) => place.file?.endsWith(".ranges.csv") && place.row))];
}

function columnsSection({ columns, notes }, apply) {
  const row = ({ name, examples, read_as }) => h("tr", {},
    h("td", {}, h("strong", {}, name)),
    h("td", {}, select(ROLES, roleOf(name), (role) => apply(withRole(name, role)), { id: `role-${name}`, "aria-label": `Role of ${name}` })),
    h("td", {}, read_as ?? ""),
    h("td", { class: "soft" }, examples.join(" · ")));
  const header = ["Column", "Role", "Read as", "First cells"].map((title) => h("th", { scope: "col" }, title));
  return [h("h2", {}, "The columns"), soft("Inputs are what you know before you measure. Leave out anything that you only learn afterwards."), scrolling("Columns", header, columns.map(row)), notes?.map((each) => note(each))];
}

function preview({ preview: table }, faults) {
  const cell = (text, column, row) => {
    const own = faults.filter(({ place }) => String(place.row) === table.rows[row][0] && place.column === column.name && !column.is_own);
    return own.length === 0 ? plainCell(text, column) : h("td", { class: "bad wordy" }, own.map((fault) => note(fault, "problem", true)));
  };
  return [h("h2", {}, `Your table: ${counted(table.total, "row")}`), grid("The first rows", table, { cell })];
}

function moreOptions({ options, choices }, apply) {
  const messages = h("div");
  const input = h("input", { id: "option-value" });
  const help = soft();
  const pick = (key) => {
    const option = options.find((own) => own.key === key);
    help.textContent = option.help;
    input.disabled = option.kind === "switch";
  };
  const keys = select(options.map(({ key }) => [key, key.replaceAll("_", " ")]), "same_in_batch", pick);
  pick(keys.value);
  const current = Object.keys(choices).filter((key) => key !== "labels").flatMap((key) => chosen(key).map((value) => {
    const remove = () => apply({ [key]: chosen(key).filter((other) => other !== value) });
    return h("li", {}, `${key.replaceAll("_", " ")}: ${value} `, button("Remove", remove, { class: "small", "aria-label": `Remove ${key} ${value}` }));
  }));
  const add = () => attempt(messages, () => setOption(keys.value, input.disabled ? "true" : input.value));
  return h("details", { id: "options" }, h("summary", {}, "More options: rules, costs, a setting shared by a batch, how the file is read"),
    h("ul", {}, current), form(add, field("Option", keys), field("Value", input), h("button", {}, "Set")), help, messages);
}
