// A result is final against the sensors. If its last casualty is put back, the players are offered Undo.

import { h, redrawn } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { tr } from "../lib/language.js";

/** Returns `show(game)`. The offer floats over the top of `root`, so that no other button moves when it comes. */
export function undoOffer(root, shell) {
  const show = redrawn(root.appendChild(h("div", { class: "undo-offer" })), (target) => {
    const onclick = () => shell.act({ type: "undo", target });
    const words = h("span", null, tr("The last one is back up. If he was not hit, tap here to undo."));
    return target && h("button", { type: "button", class: "btn", "data-key": "offer-undo", onclick }, icon("undo"), words);
  });
  return (game) => show(shell.paired && game.offer_undo && game.undo ? game.undo.id : null);
}
