// Building the page. A string is always text, so nothing that a player types can become markup.

const SVG = "http://www.w3.org/2000/svg";

// Characters that override the direction of what follows. A name that an older release stored may hold one.
const OVERRIDES = /[\u202a-\u202e\u2066-\u2069]/g;
// The letters of Hebrew, Arabic and the other scripts that run from right to left.
const RTL = "[\\u0590-\\u08ff\\u200f\\ufb1d-\\ufdff\\ufe70-\\ufefc\\u{10800}-\\u{10fff}\\u{1e800}-\\u{1efff}]";
const RTL_NAME = new RegExp(`${RTL}(?:(?:[ '’"-]|\\u200c|\\u200d)*${RTL})*`, "gu");

/** Isolates each right-to-left name, so that it cannot turn the words and numbers around it back to front. */
const isolated = (text) => text.replace(OVERRIDES, "").replace(RTL_NAME, "\u2068$&\u2069");

const skipped = (value) => value === null || value === undefined || value === false;

function append(parent, children) {
  for (const child of children) {
    if (Array.isArray(child)) append(parent, child);
    else if (!skipped(child)) parent.append(typeof child === "string" ? isolated(child) : child);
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
