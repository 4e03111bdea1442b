// The report of `status`, drawn from its blocks.

import { ask, download } from "./api.js";
import { bar, button, h, link, p } from "./dom.js";
import { attempt, command, load } from "./notes.js";
import { heading, scrolling } from "./tables.js";

const BLOCKS = {
  heading: (text) => h("h2", {}, text),
  text: (text) => p(text),
  notice: (text) => h("p", { class: "notice" }, text),
  // As an image, a figure can run no script, whatever its labels say.
  figure: ([caption, svg]) => h("figure", {}, h("img", { class: "plot", src: `data:image/svg+xml,${encodeURIComponent(svg)}`, alt: "A chart, described below" }), h("figcaption", {}, caption)),
  tables: (tables) => h("div", { class: "tables" }, tables.map(([caption, { header, rows }]) => h("div", {},
    h("p", { class: "caption" }, caption),
    scrolling(caption, header.map((name) => h("th", { scope: "col" }, heading({ name, is_own: true }))), rows.map((cells) => h("tr", {}, cells.map((cell) => h("td", {}, cell)))))))),
};

export function standing({ targets, unplaced }) {
  if (targets.every(({ measured }) => measured === 0)) {
    return [p("There are no results yet, so there is nothing to judge."), bar(link("Get the first batch", "batch", "button primary"))];
  }
  const [area, messages] = [h("div"), h("div")];
  load(area, "Working out where you stand…", async () => {
    const { blocks } = await ask("standing");
    const drawn = blocks.flatMap(Object.entries).map(([kind, content]) => BLOCKS[kind](content));
    const decisions = blocks.findIndex((block) => !block.notice);
    const report = () => attempt(messages, () => download("status.html", "standing"), "Preparing the report…");
    return [
      drawn.slice(0, decisions),
      unplaced.length > 0 && p("Some results have lost their row, and do not count. ", link("Place them", "results", null)),
      bar(link("Get the next batch", "batch", "button primary"), link("See the predictions", "predictions"), button("Download this report", report)),
      messages,
      drawn.slice(decisions),
      command(["status", "--html status.html"]),
    ];
  });
  return area;
}
