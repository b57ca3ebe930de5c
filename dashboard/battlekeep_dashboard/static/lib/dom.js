// Building the page. A string is always text, so nothing that a player types can become markup.

const SVG = "http://www.w3.org/2000/svg";

const skipped = (value) => value === null || value === undefined || value === false;

function append(parent, children) {
  for (const child of children) {
    if (Array.isArray(child)) append(parent, child);
    else if (!skipped(child)) parent.append(child);
  }
}

function build(element, attrs, children) {
  for (const [name, value] of Object.entries(attrs || {})) {
    if (skipped(value)) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  append(element, children);
  return element;
}

/** An HTML element, such as `h("button", { class: "btn", onclick }, "Start")`. `s` is the same for SVG. */
export const h = (tag, attrs, ...children) => build(document.createElement(tag), attrs, children);

export const s = (tag, attrs, ...children) => build(document.createElementNS(SVG, tag), attrs, children);

/** Replaces the children. Keyboard focus stays with the element that has the same `data-key`. */
export function fill(element, ...children) {
  const focused = document.activeElement;
  const key = focused && element.contains(focused) ? focused.getAttribute("data-key") : null;
  element.textContent = "";
  append(element, children);
  if (key !== null) {
    const replacement = Array.from(element.querySelectorAll("[data-key]")).find((e) => e.getAttribute("data-key") === key);
    if (replacement) replacement.focus({ preventScroll: true });
  }
  return element;
}

/** Returns `show(data)`, which fills the element with `draw(data)`. Unchanged data is skipped, so no button vanishes mid-tap. */
export function redrawn(element, draw) {
  let shown;
  return (data) => {
    const next = JSON.stringify(data);
    if (next !== shown) fill(element, draw(data));
    shown = next;
  };
}
