// What a column is for, and what is wanted of a result, as options.

import { choose, chosen } from "./api.js";
import { bar, field, h, select } from "./dom.js";
import { attempt } from "./notes.js";

export const ROLES = [
  ["", "Let fewlabel decide"],
  ["target", "A result that I measure"],
  ["numeric", "An input: numbers"],
  ["categorical", "An input: categories"],
  ["text", "An input: free text"],
  ["known", "Known exactly, as a price is"],
  ["id", "The row's name or ID"],
  ["ignore", "Leave it out"],
];
const PLAIN = ["target", "numeric", "categorical", "text", "known", "id", "ignore", "maximize", "minimize"];
const VALUED = ["aim", "require", "bounds", "classes"];

const isOf = (key, name) => (value) => (PLAIN.includes(key) ? value : value.slice(0, name.length + 1)).toLowerCase() === (PLAIN.includes(key) ? name : `${name}=`).toLowerCase();
const has = (key, name) => chosen(key).some(isOf(key, name));
const without = (key, name) => chosen(key).filter((value) => !isOf(key, name)(value));
export const settingOf = (key, name) => chosen(key).find(isOf(key, name))?.slice(name.length + 1) ?? "";
const withSetting = (key, name, value) => ({ [key]: [...without(key, name), ...(value ? [`${name}=${value}`] : [])] });

export function roleOf(name) {
  const hasGoal = ["maximize", "minimize", ...VALUED].some((key) => has(key, name));
  return ROLES.find(([key]) => key && has(key, name))?.[0] ?? (hasGoal ? "target" : "");
}

export function withRole(name, role) {
  const choices = Object.fromEntries([...PLAIN, ...VALUED].map((key) => [key, without(key, name)]));
  return role ? { ...choices, [role]: role === "id" ? [name] : [...choices[role], name] } : choices;
}

// The goal, the specification and the bounds of one result or known column.
export function wishes(name, { classes, levels, isKnown }) {
  const messages = h("div");
  const apply = (choices) => attempt(messages, () => choose(choices));
  const id = (part) => `${part}-${name}`;
  const input = (part, value, change, more) => h("input", { id: id(part), class: "short", "data-keeps": "yes", value, onchange: (event) => change(event.target.value.trim()), ...more });
  const range = (key, [lowWords, highWords]) => {
    const [low = "", high = ""] = settingOf(key, name).split("..");
    const change = () => apply(withSetting(key, name, inputs.some((end) => end.value.trim()) && inputs.map((end) => end.value.trim()).join("..")));
    const inputs = [input(`${key}-low`, low, change), input(`${key}-high`, high, change)];
    return [field(lowWords, inputs[0]), field(highWords, inputs[1])];
  };
  const numericGoals = ["maximize", "minimize", "aim", "require", "bounds"];
  const setGoal = (key, aim) => apply({
    ...Object.fromEntries(["maximize", "minimize"].map((own) => [own, [...without(own, name), ...(own === key ? [name] : [])]])),
    ...withSetting("aim", name, aim),
    ...(!isKnown && !has("target", name) && { target: [...chosen("target"), name] }),
  });
  const listClasses = (list) => apply({ ...Object.fromEntries(numericGoals.map((key) => [key, without(key, name)])), ...withSetting("classes", name, list) });
  const listed = settingOf("classes", name);
  const classList = field(classes ? "Allow only these classes" : "Or, if it is no number, its classes", input("classes", listed, listClasses, { class: null, placeholder: levels?.length > 1 && classes ? levels.join(",") : "such as: pass,fail" }));
  if (classes) {
    const options = [["", "Learn the class of every row"], ...classes.map((own) => [own, `Find rows that are “${own}”`])];
    return [bar(field("Goal", select(options, settingOf("require", name), (own) => apply(withSetting("require", name, own)), { id: id("goal") })), classList), messages];
  }
  const goal = ["maximize", "minimize", "aim"].find((key) => has(key, name)) ?? "";
  const aim = field("of", input("aim", settingOf("aim", name), (value) => setGoal("aim", value)));
  aim.hidden = goal !== "aim";
  const changeGoal = (key) => {
    if (key !== "aim") return setGoal(key);
    aim.hidden = false;
    aim.querySelector("input").focus();
  };
  const goals = [["", isKnown ? "None" : "Just predict it"], ["maximize", "As high as possible"], ["minimize", "As low as possible"], ["aim", "Near a value"]];
  return [
    bar(field("Goal", select(goals, goal, changeGoal, { id: id("goal") })), aim, range("require", ["It must be at least", "and at most"])),
    !isKnown && h("details", { id: id("more") }, h("summary", {}, "Bounds or classes"), bar(range("bounds", ["It can never be below", "nor above"])), bar(classList)),
    messages,
  ];
}
