// The Sensors page's words for boards with firmware of their own, and the last few messages that were refused.

import { h, redrawn } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { tr, trPlural } from "../lib/language.js";
import { withCommands } from "./parts.js";
import { ago } from "./sensor-requests.js";

/** Advice for a board's input, by its level. Other levels get the same advice as a Pi's input. */
export const BOARD_ADVICE = {
  missing: tr("The board is online, but its status does not name this input. Its firmware must use this very name."),
  offline: tr("Its board sends no status just now. A hit that it does send still counts."),
};
export const BOARD_IS_OFFLINE =
  tr("This board is not being heard. Check its power, Wi-Fi and password. If its firmware sends no status, it shows as offline between hits, and they still count.");
export const BOARD_SENDS_NO_STATUS = tr("This board sends events, but no status. Its hits count, but the tablet cannot tell which targets are set.");

function mistakeRow({ node, text, message, count, when }) {
  return h(
    "li",
    null,
    h("span", { class: "outcome failed" }, icon("warning")),
    h(
      "span",
      { class: "event-words" },
      h("b", null, node),
      h("span", { class: "soft" }, ", ", count > 1 ? trPlural("{count} time, the last {when}", "{count} times, the last {when}", count, { when }) : when),
      h("br"),
      withCommands(text),
      message ? [h("br"), h("code", null, message)] : [],
    ),
  );
}

/** Empty while nothing has been refused. */
export function mistakesPanel() {
  const element = h("div");
  const show = redrawn(element, (mistakes) =>
    mistakes.length ? h("section", { class: "panel mistakes" }, h("h3", null, tr("Refused messages")), h("ol", { class: "events" }, mistakes.map(mistakeRow))) : [],
  );
  return { element, update: ({ mistakes }) => show(mistakes.map(({ ago_s, ...mistake }) => ({ ...mistake, when: ago(ago_s) }))) };
}
