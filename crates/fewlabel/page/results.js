// The grid that takes results.

import { Problem, ask, session } from "./api.js";
import { bar, button, field, fill, h, link, p, select, soft } from "./dom.js";
import { attempt, load, problem } from "./notes.js";
import { canUndo, discard, draftOf, save, undo, unsaved } from "./saving.js";
import { downloads, heading, media, pager, plainCell, scrolling, searchBox } from "./tables.js";
import { entryText, unplaced } from "./unplaced.js";

export function results(overview) {
  const { targets, labels_file } = overview;
  const [area, messages] = [h("div"), h("div")];
  const isWaiting = targets.some(({ pending }) => pending > 0);
  const query = { only: isWaiting || !targets.some(({ measured }) => measured > 0) ? "waiting" : "finished", search: "", offset: 0 };
  const undoing = button("Undo", () => attempt(messages, () => undo().then(session.redraw)), { id: "undo", disabled: !canUndo() });
  const show = (changes) => {
    Object.assign(query, { offset: 0 }, changes);
    kinds.value = query.only;
    load(area, "Finding the rows…", async () => {
      const table = await ask("results", { query });
      if (table.total === 0) return empty(query);
      return [new Grid(table, targets, messages, () => (undoing.disabled = !canUndo())).draw(), pager(query, table.total, show)];
    });
  };
  const kinds = select([["waiting", "Rows under way"], ["finished", "Rows with results"], ["", "All rows"]], query.only, (only) => show({ only }));
  show();
  return [
    unplaced(overview),
    leftOver(messages),
    soft(`Type a result and press Enter, or paste a column from Excel. Each is saved at once in ${labels_file}. You can also type <0.1 for a limit, 101; 104 for repeats, failed, or skip.`),
    bar(field("Show", kinds), searchBox("", (search) => show({ search, only: "" })), undoing),
    messages,
    area,
    bar(link("See where we stand", "standing", "button primary"), link("Get the next batch", "batch"), button("Print", () => print()), downloads("rows", "results", () => ({ query }), messages)),
  ];
}

function empty({ search, only }) {
  if (search) return p("No row has that. Try another word, or a number such as: row 12");
  return p(only === "waiting" ? "No row is under way. " : "There are no results yet. ", link("Take a batch", "batch", null), ", or choose “All rows” to enter a result that you already have.");
}

// Results that were typed earlier, and could not be saved then.
function leftOver(messages) {
  const cells = unsaved();
  const again = () => attempt(messages, () => save(cells).then(session.redraw));
  const drop = () => {
    cells.forEach(discard);
    session.redraw();
  };
  return cells.length > 0 && h("div", { class: "problem" }, p("These results are not saved yet:"),
    h("ul", {}, cells.map(({ key, target, text }) => h("li", {}, `${target}: ${text}, for ${entryText(key)}`))),
    bar(button("Try again", again), button("Drop them", drop)));
}

class Grid {
  constructor(table, given, messages, onSaved) {
    // In the sheet's order, so that a block pasted from it fits.
    const place = ({ position }) => position ?? Number.MAX_SAFE_INTEGER;
    const targets = given.toSorted((a, b) => place(a) - place(b));
    Object.assign(this, { table, targets, messages, onSaved, actionCells: [] });
    this.cells = table.keys.map((key, row) => targets.map((target, column) => ({ key, target: target.name, seen: table.results[row][given.indexOf(target)], row, column })));
  }

  draw() {
    const { columns, rows } = this.table;
    const theirs = [...columns.keys()].filter((j) => columns[j].is_own || !this.targets.some(({ name }) => name === columns[j].name));
    const [first, rest] = [theirs.slice(0, 2), theirs.slice(2)];
    const title = (text) => h("th", { scope: "col" }, text);
    const plain = (cells) => (j) => (media(cells[j]) ? h("td", {}, media(cells[j])) : plainCell(cells[j], columns[j]));
    // The results stand near the left, where a phone shows them.
    const line = (cells, row) => h("tr", {}, first.map(plain(cells)), this.cells[row].map((cell) => this.input(cell, cells[0])), rest.map(plain(cells)), (this.actionCells[row] = h("td", {}, this.actions(row))));
    const header = [first.map((j) => title(heading(columns[j]))), this.targets.map(({ name }) => title(name)), rest.map((j) => title(heading(columns[j]))), title("The run")];
    const lists = this.targets.map(({ classes }, column) => classes && h("datalist", { id: `classes-${column}` }, classes.map((value) => h("option", { value }))));
    return [scrolling("Results", header, rows.map(line)), lists];
  }

  actions(row) {
    const [number] = this.table.rows[row];
    const open = () => this.cells[row].filter(({ seen }) => ["", "pending"].includes(seen));
    const all = (text, filter = () => true) => () => this.save(open().filter(filter).map((cell) => [cell, text]));
    const isNumeric = ({ column }) => !this.targets[column].classes;
    return open().length > 0 && [
      open().some(isNumeric) && button("Failed", all("failed", isNumeric), { "aria-label": `Row ${number} failed` }),
      " ",
      open().some(({ seen }) => seen) && button("Put back", () => all("")().then(session.redraw), { "aria-label": `Put back row ${number}` }),
    ];
  }

  input(cell, number) {
    const onkeydown = (event) => {
      const step = { Enter: 1, ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!step || (event.key !== "Enter" && cell.input.list)) return;
      event.preventDefault();
      const next = this.cells[cell.row + step]?.[cell.column].input;
      if (next) next.select();
      next?.focus();
      if (!next && event.key === "Enter") commit();
    };
    const commit = () => {
      const text = cell.input.value.trim();
      if (text !== cell.sent) this.save([[cell, text]]);
    };
    cell.input = h("input", { class: "short", autocomplete: "off", list: this.targets[cell.column].classes && `classes-${cell.column}`, "aria-label": `${cell.target}, row ${number}`, onkeydown, onchange: commit, onpaste: (event) => this.paste(event, cell) });
    cell.state = h("span", { class: "state", role: "status" });
    this.show(cell, draftOf(cell)?.text);
    if (draftOf(cell)) this.refuse(cell, "Not saved.", [button("Try again", () => this.save([[cell, cell.input.value]]))]);
    return h("td", {}, cell.input, cell.state);
  }

  show(cell, text = cell.seen === "pending" ? "" : cell.seen) {
    Object.assign(cell.input, { value: text, placeholder: cell.seen === "pending" ? "under way" : "" });
    cell.sent = text;
  }

  say(cell, kind, ...words) {
    cell.state.className = `state ${kind}`;
    cell.input.setAttribute("aria-invalid", kind === "unsaved");
    fill(cell.state, words);
  }

  refuse(cell, text, buttons) {
    const cancel = () => {
      discard(cell);
      this.show(cell);
      this.say(cell, "");
      cell.input.focus();
    };
    this.say(cell, "unsaved", text, " ", buttons, button("Cancel", cancel));
  }

  // Takes pairs of a cell and its text.
  async save(pairs, enteredAs) {
    if (pairs.length === 0) return;
    for (const [cell, text] of pairs) {
      this.show(cell, text);
      this.say(cell, "soft", "Saving…");
    }
    try {
      const replies = await save(pairs.map(([{ key, target, seen }, text]) => ({ key, target, seen, text, entered_as: enteredAs })));
      fill(this.messages);
      pairs.forEach(([cell, text], position) => this.settle(cell, text, replies[position]));
    } catch (error) {
      fill(this.messages, problem(error));
      pairs.forEach(([cell]) => this.refuse(cell, "Not saved; see above.", [button("Try again", () => this.save(pairs, enteredAs))]));
    }
    this.onSaved();
  }

  settle(cell, text, { now, refusal, is_unplaced }) {
    cell.seen = now;
    fill(this.actionCells[cell.row], this.actions(cell.row));
    const as = (words, kind) => button(words, () => this.save([[cell, text]], kind).then(() => cell.input.focus()));
    if (refusal) return this.refuse(cell, `Not saved. ${refusal.text}`, refusal.asks && [as("Correct it", "correction"), as("Add as a repeat", "repeat")]);
    if (is_unplaced) return this.say(cell, "unsaved", "Saved, but this row has changed in your table. ", button("Find its row", session.redraw));
    if (cell.input.value.trim() === text) this.show(cell);
    this.say(cell, "saved", "Saved");
  }

  paste(event, start) {
    const lines = event.clipboardData.getData("text").replace(/(\r?\n)+$/, "").split(/\r?\n/).map((line) => line.split("\t").map((text) => text.trim()));
    if (lines.length === 1 && lines[0].length === 1) return;
    event.preventDefault();
    try {
      const hasHeader = lines[0].some((name) => this.targets.some((target) => target.name === name));
      const isKeyed = hasHeader && lines[0].some((name) => start.key.some(([own]) => own === name));
      const named = () => lines.slice(1).map((texts) => this.targets.map(({ name }) => texts[lines[0].indexOf(name)]));
      const pairs = isKeyed ? this.byHeader(lines) : hasHeader ? this.byPosition(named(), { row: start.row, column: 0 }) : this.byPosition(lines, start);
      this.save(pairs.filter(([cell, text]) => text && text !== cell.seen));
    } catch (error) {
      fill(this.messages, problem(error));
    }
  }

  byPosition(lines, { row, column }) {
    return lines.flatMap((texts, down) => texts.map((text, right) => {
      const cell = this.cells[row + down]?.[column + right];
      if (!cell) throw Problem.of("That does not fit here, so nothing was pasted. Copy just the results for these rows, or whole rows with their header.");
      return [cell, text];
    }));
  }

  // Whole rows may come in any order, since their own cells say which they are.
  byHeader([names, ...lines]) {
    const same = (a, b = "") => a === b || (a !== "" && b !== "" && Number(a.replace(",", ".")) === Number(b.replace(",", ".")));
    return lines.flatMap((texts, line) => {
      const fitting = this.cells.filter(([{ key }]) => key.every(([name, cell]) => !names.includes(name) || same(cell, texts[names.indexOf(name)])));
      if (fitting.length !== 1) throw Problem.of(`Line ${line + 2} of what you copied is not clearly one of the rows here, so nothing was pasted.`);
      return fitting[0].map((cell) => [cell, texts[names.indexOf(cell.target)]]);
    });
  }
}
