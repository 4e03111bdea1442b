// The frame round the screens, and the way between them.

import { ask, enter, session } from "./api.js";
import { batch } from "./batch.js";
import { bar, button, fill, h, link } from "./dom.js";
import { labelling } from "./labelling.js";
import { problem } from "./notes.js";
import { predictions } from "./predictions.js";
import { results } from "./results.js";
import { hasUnsaved } from "./saving.js";
import { setup } from "./setup.js";
import { standing } from "./standing.js";
import { start } from "./start.js";

const SCREENS = {
  setup: ["Set up", setup],
  batch: ["Next batch", batch],
  label: ["Label one by one", labelling],
  results: ["Results", results],
  standing: ["Where we stand", standing],
  predictions: ["Predictions", predictions],
};
const [header, main] = ["header", "main"].map((tag) => document.querySelector(tag));
let turn = 0;

function frame(current) {
  const { project, targets } = session.overview;
  const hasClasses = targets?.some((target) => target.classes);
  const shown = Object.entries(SCREENS).filter(([name]) => name !== "label" || hasClasses);
  const links = shown.map(([name, [title]]) => h("a", { href: `#${name}`, "aria-current": name === current && "page" }, title));
  return [h("p", {}, h("strong", {}, project), " in fewlabel · ", link("Open another table", "start", null)), h("nav", { "aria-label": "Steps" }, links)];
}

async function content() {
  const wanted = location.hash.slice(1);
  if (!session.project || wanted === "start") {
    const beginning = await ask("start");
    if (!beginning.open || wanted === "start") return { title: "Start", header: h("p", {}, h("strong", {}, "fewlabel")), main: start(beginning) };
    enter({ project: beginning.open });
  }
  session.overview = await ask("overview");
  const name = wanted in SCREENS && !session.overview.problem ? wanted : "setup";
  const [title, screen] = SCREENS[name];
  return { title, header: frame(name), main: screen(session.overview) };
}

session.redraw = async () => {
  const own = ++turn;
  const slow = setTimeout(() => main.prepend(h("p", { role: "status", class: "notice" }, "Reading your table…")), 500);
  const failed = (error) => ({ title: "Something is wrong", main: [problem(error), bar(button("Try again", session.redraw), link("Start", "start"))] });
  const next = await content().catch(failed).finally(() => clearTimeout(slow));
  if (own !== turn) return;
  // A control that caused the redraw keeps the keyboard, and whatever was being typed into it.
  const { id, value, defaultValue } = document.activeElement;
  const open = [...main.querySelectorAll("details[id][open]")].map((details) => details.id);
  document.title = `${next.title} · fewlabel`;
  if (next.header) fill(header, next.header);
  fill(main, h("h1", {}, next.title), next.main);
  open.forEach((name) => document.getElementById(name)?.setAttribute("open", ""));
  const again = id && document.getElementById(id);
  if (again?.tagName === "INPUT" && again.dataset.keeps && value !== defaultValue) again.value = value;
  (again || main).focus({ preventScroll: true });
};

// The sheet may have been changed in Excel while the user was away.
addEventListener("focus", async () => {
  if (!session.overview || location.hash === "#start" || hasUnsaved() || document.activeElement.tagName === "INPUT") return;
  const now = await ask("overview").catch(() => session.overview);
  if (now.version !== session.overview.version) session.redraw();
});
addEventListener("hashchange", () => session.redraw().then(() => scrollTo(0, 0)));
addEventListener("beforeunload", (event) => hasUnsaved() && event.preventDefault());
session.redraw();
