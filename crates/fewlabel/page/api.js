// Requests to the server, and what it last said of the open project.

export const session = { project: sessionStorage.getItem("project"), overview: null, redraw: async () => {} };

export class Problem extends Error {
  constructor(notes) {
    super(notes[0].text);
    this.notes = notes;
  }

  static of(text) {
    return new Problem([{ text, place: {}, remedies: [] }]);
  }
}

async function reach(address, options) {
  const stopped = Problem.of("fewlabel does not answer. Start it again with “fewlabel open”, and go on in the page that it opens.");
  const response = await fetch(address, options).catch(() => Promise.reject(stopped));
  if (response.status === 403) throw Problem.of("fewlabel was started again. Go on in the page that it opened then.");
  if (response.headers.get("content-type") !== "application/json") return response.blob();
  const reply = await response.json().catch(() => Promise.reject(stopped));
  if (reply.notes) throw new Problem(reply.notes);
  return reply.value;
}

const spelt = (action, details) => JSON.stringify({ project: session.project ?? "", action, ...details });

export const ask = (action, details) => reach("api", { method: "POST", body: spelt(action, details) });
export const upload = (file) => reach(`upload?${new URLSearchParams({ name: file.name })}`, { method: "POST", body: file });
export const mediaAddress = (cell) => `media?${new URLSearchParams({ request: spelt("media", { cell }) })}`;

export async function download(name, action, details) {
  const file = await reach(`download?${new URLSearchParams({ name, request: spelt(action, details) })}`);
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function enter({ project }) {
  session.project = project;
  sessionStorage.setItem("project", project);
}

export const go = (screen) => (location.hash === `#${screen}` ? session.redraw() : (location.hash = screen));

// An option's values, as a list of texts.
export const chosen = (key) => [session.overview.choices[key] ?? []].flat().map(String);

export async function choose(choices) {
  await ask("choose", { choices });
  await session.redraw();
}
