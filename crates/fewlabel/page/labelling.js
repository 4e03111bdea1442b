// Classes, one row at a time, by keyboard.

import { Problem, ask, session } from "./api.js";
import { bar, button, counted, field, fill, form, h, link, p } from "./dom.js";
import { attempt } from "./notes.js";
import { discard, save, undo } from "./saving.js";
import { media } from "./tables.js";

const ROWS_AT_A_TIME = 8;
// The next rows are chosen while these last ones are labelled.
const SPARE_ROWS = 2;
const KEYS = [..."1234567890"];
let active = null;

addEventListener("keydown", (event) => {
  const isTyping = event.target.tagName === "INPUT" || event.ctrlKey || event.metaKey || event.altKey || event.repeat;
  if (!isTyping && active?.area.isConnected) active.area.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key.toLowerCase())}"]`)?.click();
});

export function labelling({ targets }) {
  if (!targets.some(({ classes }) => classes)) return p("This is for results that are classes. ", link("Enter numbers under Results", "results", null));
  active = new Labelling(targets);
  active.advance();
  return [active.area, active.messages];
}

class Labelling {
  constructor(targets) {
    // A new class comes last, so that no key changes its meaning.
    this.targets = targets.map((target, column) => ({ ...target, column })).filter(({ classes }) => classes);
    Object.assign(this, { area: h("div"), messages: h("div"), queue: [], steps: [], known: new Set(), isBusy: false });
  }

  count(kind) {
    return this.steps.filter((step) => step.kind === kind).length;
  }

  // Rows of a batch that was taken come first.
  fetch() {
    this.fetching ??= (async () => {
      for (let offset = 0, total = 1; offset < total && this.queue.length <= SPARE_ROWS; ) {
        const waiting = await ask("results", { query: { only: "waiting", offset } });
        this.enqueue(waiting);
        offset += Math.max(1, waiting.keys.length);
        total = waiting.total;
      }
      if (this.queue.length <= SPARE_ROWS) this.enqueue(await ask("batch", { count: Math.min(500, ROWS_AT_A_TIME + this.queue.length + this.count("later")) }));
    })().finally(() => (this.fetching = null));
    return this.fetching;
  }

  enqueue(table) {
    table.keys.forEach((key, row) => this.targets.forEach((target) => {
      const [name, seen] = [JSON.stringify([key, target.name]), table.results[row][target.column]];
      if (this.known.has(name) || !["", "pending"].includes(seen)) return;
      this.known.add(name);
      this.queue.push({ key, target, seen, cells: table.rows[row].map((text, j) => ({ ...table.columns[j], text })) });
    }));
  }

  async advance() {
    if (this.queue.length === 0) {
      fill(this.area, bar(button("Try again", () => this.advance(), { hidden: true })));
      await attempt(this.messages, () => this.fetch(), "Choosing rows…");
      if (this.messages.hasChildNodes()) return this.area.querySelector("button")?.removeAttribute("hidden");
    } else if (this.queue.length <= SPARE_ROWS) {
      // A failure here shows once the rows have run out.
      this.fetch().catch(() => {});
    }
    this.draw();
  }

  async act(action) {
    if (this.isBusy) return;
    this.isBusy = true;
    await attempt(this.messages, action);
    this.isBusy = false;
    if (!this.messages.hasChildNodes()) await this.advance();
  }

  answer(text) {
    const [item] = this.queue;
    return this.act(async () => {
      const cell = { key: item.key, target: item.target.name, seen: item.seen, text };
      const [{ now, refusal }] = await save([cell]);
      if (refusal && !refusal.asks) {
        discard(cell);
        throw Problem.of(refusal.text);
      }
      this.last = refusal ? `${refusal.text} Yours is kept under Results, for you to decide.` : `Saved: ${now || text}.`;
      if (!refusal) this.steps.push({ kind: "saved", item });
      if (now && !["skip", "pending"].includes(now) && !item.target.classes.includes(now)) item.target.classes.push(now);
      this.queue.shift();
    });
  }

  takeBack() {
    return this.act(async () => {
      const { kind, item } = this.steps.at(-1);
      if (kind === "saved") await undo();
      this.steps.pop();
      this.queue.unshift(item);
      this.last = kind === "saved" ? "Took the last label back." : "Here is the row that you left for later.";
    });
  }

  putOff() {
    return this.act(async () => {
      this.steps.push({ kind: "later", item: this.queue.shift() });
      this.last = "Left for later.";
    });
  }

  draw() {
    const keyed = (key, text, action, more) => button([key && h("kbd", {}, key.toUpperCase()), text], action, { "aria-keyshortcuts": key, ...more });
    const back = keyed("u", "Undo", () => this.takeBack(), { disabled: this.steps.length === 0 });
    const progress = h("p", { role: "status", class: "soft" }, this.last, ` ${counted(this.count("saved"), "row")} done in this sitting. `, link("See whether that is enough", "standing", null));
    const [item] = this.queue;
    if (!item) return fill(this.area, p(this.count("later") > 0 ? "Only the rows that you left for later are without a label. Load this page again to see them." : "No row is left to label."), bar(back), progress);
    const { classes, name, is_closed } = item.target;
    const input = h("input", { list: "all-classes", required: true, autocomplete: "off" });
    const isLong = classes.length > KEYS.length;
    fill(this.area,
      subject(item),
      h("h2", {}, `Which ${name}?`),
      bar(classes.slice(0, KEYS.length).map((own, position) => keyed(classes.every((other) => /^\d$/.test(other)) ? own : KEYS[position], own, () => this.answer(own)))),
      (isLong || !is_closed) && form(() => this.answer(input.value), field(is_closed ? "Or type it" : "Or type a class, old or new", input), h("datalist", { id: "all-classes" }, classes.map((value) => h("option", { value }))), h("button", {}, "Save")),
      bar(keyed("l", "Later", () => this.putOff()), keyed("s", "Skip for good", () => this.answer("skip")), back, item.cells.some(({ text }) => media(text)?.play) && keyed("p", "Play", () => this.area.querySelector("audio")?.play().catch(() => {}))),
      progress);
    (isLong || classes.length === 0 ? input : document.querySelector("main")).focus({ preventScroll: true });
  }
}

// The row's picture, sound or text stands out, and its other cells follow. The model's guess is not shown, since it would sway the label.
function subject({ cells }) {
  const isTarget = ({ name }) => session.overview.targets.some((target) => target.name === name);
  const isText = ({ name, text }) => text.length > 40 || [session.overview.choices.text ?? []].flat().includes(name);
  const theirs = cells.filter((cell) => cell.text && !cell.is_own && !isTarget(cell));
  const main = theirs.filter((cell) => media(cell.text) || isText(cell));
  const facts = [...cells.filter(({ name, is_own, text }) => is_own && name === "row" && text), ...theirs.filter((cell) => !main.includes(cell))];
  return h("section", { class: "card", "aria-live": "polite" },
    main.map(({ text }) => h("p", { class: "subject" }, media(text) ?? text)),
    h("dl", { class: "facts" }, facts.map(({ name, text }) => h("div", {}, h("dt", {}, name), h("dd", {}, text)))));
}
