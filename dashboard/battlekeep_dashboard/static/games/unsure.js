// Settling a figure whom the referee is unsure of: the two pictured answers on his sheet.

import { h } from "../lib/dom.js";
import { tr } from "../lib/language.js";
import { at, fallenSoldier, picture, soldier, sprite } from "../playset/art.js";
import { button } from "../playset/buttons.js";

export const ASK_IF_HIT = tr("Was he hit, or is he still standing?");

export const isToSettle = ({ figures, can: { remove = [] } }, figure) => figures[figure].unsure && remove.includes(figure);

/** `act(action)` is as for `openChoices`. */
export function unsureButtons(figure, act) {
  const answer = (type, text, kind, mark, drawing) =>
    button({
      key: type,
      art: picture("-58 -68 128 76", at({ x: -32, y: -28 }, sprite(mark)), drawing),
      text,
      kind: `cc-scenic big ${kind}`,
      onclick: () => act({ type, figure }),
    });
  return [
    h("p", null, ASK_IF_HIT),
    answer("restore", tr("He is standing"), "green", "heart", at({ x: 26, y: 2 }, soldier(figure))),
    answer("remove", tr("He was hit"), "primary", "burst", at({ x: 32, y: -6, size: 1.4 }, fallenSoldier(figure))),
  ];
}
