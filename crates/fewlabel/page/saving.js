// Saving results, keeping those that could not be saved, and undoing.

import { ask, session } from "./api.js";

// By project, so that nothing is ever applied to another table.
const histories = new Map();
const history = () => histories.get(session.project) ?? histories.set(session.project, []).get(session.project);
// Typed cells that are not on disk. They outlast a change of screen and a reload.
const drafts = new Map(JSON.parse(sessionStorage.getItem("drafts") ?? "[]"));
const nameOf = ({ key, target }) => JSON.stringify([session.project, key, target]);
// One at a time, so that each sees the one before.
let queue = Promise.resolve();
const inTurn = (work) => (queue = queue.catch(() => {}).then(work));

function keep(cells, isKept) {
  cells.forEach((cell, position) => (isKept(position) ? drafts.set(nameOf(cell), cell) : drafts.delete(nameOf(cell))));
  sessionStorage.setItem("drafts", JSON.stringify([...drafts]));
}

export const draftOf = (cell) => drafts.get(nameOf(cell));
export const discard = (cell) => keep([cell], () => false);
export const unsaved = () => [...drafts].filter(([name, cell]) => name === nameOf(cell)).map(([, cell]) => cell);
export const hasUnsaved = () => unsaved().length > 0;
export const canUndo = () => history().length > 0;

// Each cell has its row's `key`, its `target`, its `text`, and what it showed before as `seen`.
export function save(cells) {
  const isResult = (position) => !["", "pending"].includes(cells[position].text);
  keep(cells, isResult);
  return inTurn(async () => {
    const reply = await ask("save", { cells });
    keep(cells, (position) => isResult(position) && reply.cells[position].refusal);
    if (reply.change.add.length + reply.change.remove.length > 0) history().push(reply.change);
    session.overview.version = reply.version;
    return reply.cells;
  });
}

export const change = (wanted) => inTurn(async () => {
  session.overview.version = (await ask("change", { change: wanted })).version;
  history().push(wanted);
});

export const undo = () => inTurn(async () => {
  const last = history().at(-1);
  if (!last) return;
  session.overview.version = (await ask("change", { change: { add: last.remove, remove: last.add } })).version;
  history().pop();
});
