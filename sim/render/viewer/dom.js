// Making elements. Words only ever become text nodes, so no name can be taken for markup.

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

/** An HTML element. Children that are null, false or "" are left out. */
export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/** An SVG element, likewise. */
export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS(SVG_NAMESPACE, tag), attributes, children);
}

/** Set attributes, leaving out any that is null or undefined. */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value != null) element.setAttribute(name, value);
  }
  return element;
}

/** A button that shows a 24 by 24 path, and is named for those who cannot see it. */
export function iconButton(name, path, action) {
  const icon = svg("svg", { viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: path }));
  const button = html("button", { class: "icon", title: name, "aria-label": name }, icon);
  button.addEventListener("click", action);
  return button;
}

/** Give an element a side's colour. A strict page allows this, and no `style` attribute. */
export function tinted(element, colour) {
  if (colour) element.style.setProperty("--side", colour);
  return element;
}

export function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}

function filled(element, attributes, children) {
  element.append(...children.filter((child) => child || child === 0));
  return set(element, attributes);
}
