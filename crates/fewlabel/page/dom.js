// Builds elements. Every string becomes a text node, so a cell can never be markup.

export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child !== false && child != null));
  return element;
}

export const p = (...children) => h("p", {}, children);
export const soft = (...children) => h("p", { class: "soft" }, children);
export const bar = (...children) => h("div", { class: "bar" }, children);
export const button = (text, onclick, properties = {}) => h("button", { type: "button", onclick, ...properties }, text);
export const field = (text, control) => h("label", {}, text, control);
export const link = (text, screen, kind = "button") => h("a", { href: `#${screen}`, class: kind }, text);
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

// Takes pairs of a value and its words.
export function select(options, chosen, change, properties = {}) {
  const items = options.map(([value, text]) => h("option", { value, selected: value === chosen }, text));
  return h("select", { onchange: (event) => change(event.target.value), ...properties }, items);
}

export function form(submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return h("form", { class: "bar", onsubmit }, children);
}
