// Building the page. Strings only ever become text.

export const byId = (id) => document.getElementById(id);

export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function icon(name) {
  return svg(
    "svg",
    { class: "icon", "aria-hidden": true },
    svg("use", { href: `icons.svg#${name}` }),
  );
}

/** Leaves the same words alone, or a screen reader would say them again. */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** The `hidden` property would do for HTML, but SVG has none. */
export function show(element, shown) {
  element.toggleAttribute("hidden", !shown);
}

export const isShown = (element) => !element.closest("[hidden], [inert]");

export function setVariables(element, variables) {
  for (const [name, value] of Object.entries(variables))
    element.style.setProperty(`--${name}`, value);
}

export const inWords = (name) => name.replaceAll("_", " ");

export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}
