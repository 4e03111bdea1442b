// Errors and notes, each with controls that apply its remedies.

import { choose, chosen, session } from "./api.js";
import { bar, button, field, fill, form, h, p } from "./dom.js";

const capital = (text) => text[0].toUpperCase() + text.slice(1);

function placeOf({ file, row, column }) {
  const isOwn = file === session.overview?.table;
  return [!isOwn && file?.split(/[\\/]/).pop(), row && `row ${row}`, column && `column “${column}”`].filter(Boolean).join(", ");
}

export function setOption(key, value) {
  const isList = session.overview.options.find((option) => option.key === key).kind === "list";
  return choose({ [key]: [...new Set([...(isList ? chosen(key) : []), value])] });
}

function control({ action, option, value }, column, messages) {
  const known = session.overview?.options.find(({ key }) => key === option);
  if (!known) return null;
  const apply = (text) => attempt(messages, () => setOption(option, text));
  if (value != null) return button(capital(action.replace("for example", value)), () => apply(value), { class: "small" });
  if (known.kind === "switch") return button(capital(action), () => apply("true"), { class: "small" });
  const input = h("input", { class: "short", required: true, title: known.help });
  const prefix = () => (["classes", "bounds"].includes(option) && column && !input.value.includes("=") ? `${column}=` : "");
  return form(() => apply(prefix() + input.value), field(`${capital(action)}:`, input), h("button", { class: "small" }, "Apply"));
}

export function note({ text, place, remedies }, kind = "remark", isAtItsCell = false) {
  const messages = h("div");
  const controls = remedies.map((remedy) => control(remedy, place.column, messages));
  const byHand = remedies.filter((_, position) => !controls[position]).map(({ action }) => action);
  const where = kind === "problem" && !isAtItsCell && placeOf(place);
  const sentence = (where ? `${capital(where)}: ${text}` : capital(text)).replace(/([^.?])$/, "$1.");
  const advice = byHand.length > 0 && ` ${capital(byHand.join(", or "))}.`;
  return h("div", { class: kind }, p(sentence, advice), controls.some(Boolean) && bar(controls), messages);
}

export function problem(error) {
  if (!error.notes) throw error;
  return h("div", { role: "alert" }, error.notes.map((each) => note(each, "problem")));
}

// Runs an action, and shows in `messages` why it failed.
export async function attempt(messages, action, waiting) {
  fill(messages, waiting && h("p", { role: "status", class: "soft" }, waiting));
  try {
    await action();
    fill(messages);
  } catch (error) {
    fill(messages, problem(error));
  }
}

// Fills `area` with what `draw` gives. Of overlapping calls, the latest wins.
export async function load(area, waiting, draw) {
  const turn = (area.turn = Symbol());
  fill(area, h("p", { role: "status", class: "soft" }, waiting));
  const retry = () => bar(button("Try again", () => load(area, waiting, draw)));
  const content = await draw().catch((error) => [problem(error), retry()]);
  if (area.turn === turn) fill(area, content);
}

export function command(words) {
  const { arguments: rest, folder } = session.overview;
  return h("details", {}, h("summary", {}, "The command that gives the same answer"), p(`In the folder ${folder}:`), h("pre", {}, `fewlabel ${words[0]} ${[rest, ...words.slice(1)].join(" ")}`));
}
