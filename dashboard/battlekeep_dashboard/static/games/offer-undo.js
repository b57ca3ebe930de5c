// A result is final against the sensors. If its last casualty is put back, the players are offered Undo.

import { h, redrawn } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { tr } from "../lib/language.js";
import { at, picture, soldier, sprite } from "../playset/art.js";

const OFFER = tr("The last one is back up. If he was not hit, tap here to undo.");

/** Returns `show(game)`. The offer floats over the top of `root`, so that no other button moves when it comes. */
export function undoOffer(root, shell) {
  const show = redrawn(root.appendChild(h("div", { class: "undo-offer" })), ({ target, figure }) => {
    if (!target) return null;
    const backUp = picture("-36 -62 72 68", at({ x: 12, y: 2 }, soldier(figure)), at({ x: -20, y: -40, size: 0.8 }, sprite("heart")));
    const onclick = () => shell.act({ type: "undo", target });
    return h("button", { type: "button", class: "btn", "data-key": "offer-undo", onclick }, icon("undo"), backUp, h("span", null, OFFER));
  });
  return (game) => show(shell.paired && game.offer_undo && game.undo ? { target: game.undo.id, figure: game.offer_undo } : {});
}
