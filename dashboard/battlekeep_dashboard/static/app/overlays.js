import { fill, h } from "../lib/dom.js";
import { shieldTap } from "../lib/double-tap.js";
import { icon } from "../lib/icons.js";
import { tr } from "../lib/language.js";

const FOCUSABLE = "a[href], button, input, select, textarea, summary, [tabindex]";

let open = null;

/** Shows a message for a few seconds, in place of any other. Returns a function that hides it sooner. */
export function toast(text, picture) {
  const element = h("p", { class: "toast" }, picture && icon(picture), h("span", null, text));
  const hide = () => element.remove();
  fill(document.getElementById("toasts"), element);
  setTimeout(hide, 3000 + 50 * text.length);
  return hide;
}

export function closeSheet() {
  if (open) open.close();
}

function keepFocusIn(dialog, event) {
  const stops = Array.from(dialog.querySelectorAll(FOCUSABLE)).filter(
    (e) => !e.disabled && e.tabIndex >= 0 && e.getClientRects().length,
  );
  const at = stops.indexOf(document.activeElement);
  const last = stops.length - 1;
  if (at !== -1 && at !== (event.shiftKey ? 0 : last)) return;
  event.preventDefault();
  stops[event.shiftKey ? last : 0].focus();
}

/** A modal. There is one at a time: it replaces any other. */
export function sheet(title, ...nodes) {
  closeSheet();
  shieldTap();
  const app = document.getElementById("app");
  const opener = document.activeElement;
  const body = h("div", { class: "sheet-body" }, nodes);
  const dialog = h(
    "div",
    { class: "sheet panel", role: "dialog", "aria-modal": "true", "aria-labelledby": "sheet-title", tabindex: -1 },
    h(
      "div",
      { class: "sheet-head" },
      h("h2", { id: "sheet-title" }, title),
      h("button", { type: "button", class: "btn", "aria-label": tr("Close"), onclick: close }, icon("close")),
    ),
    body,
  );
  const scrim = h("div", { class: "scrim", onclick: (event) => event.target === scrim && close() }, dialog);
  const handle = { close };

  function onKey(event) {
    if (event.key === "Escape") close();
    if (event.key === "Tab") keepFocusIn(dialog, event);
  }

  /** Returns whether it was still open. */
  function close() {
    if (open !== handle) return false;
    open = null;
    shieldTap();
    scrim.remove();
    app.removeAttribute("aria-hidden");
    app.removeAttribute("inert");
    document.removeEventListener("keydown", onKey);
    // The view may have redrawn the opener meanwhile.
    const key = opener && opener.getAttribute("data-key");
    const replacement = Array.from(app.querySelectorAll("[data-key]")).find((e) => e.getAttribute("data-key") === key);
    const next = app.contains(opener) ? opener : replacement;
    if (next) next.focus({ preventScroll: true });
    return true;
  }

  open = handle;
  document.body.append(scrim);
  if (body.scrollHeight > body.clientHeight) body.tabIndex = 0;
  (dialog.querySelector("[autofocus]") || dialog).focus();
  app.setAttribute("aria-hidden", "true");
  app.setAttribute("inert", "");
  document.addEventListener("keydown", onKey);
  return handle;
}
