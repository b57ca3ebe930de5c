// The buttons under the table: what can be done to the toy besides shooting at it.

import { h, redrawn } from "/static/lib/dom.js";
import { tr } from "/static/lib/language.js";
import { icon } from "/static/playset/art.js";
import { ENEMY, isWalker } from "/static/playset/pieces.js";
import { standing } from "./guide.js";

export function createButtons(root, play, onPutBack) {
  let victim = null;
  const button = (key, art, text, move, more) =>
    h("button", { type: "button", class: "btn", "data-key": key, onclick: () => play(move), ...more }, art && icon(art), h("span", null, text));

  const show = redrawn(root, ({ hand, guarded, buttons, canPutBack }) => [
    guarded && button("hand", "hand", hand ? tr("Take it out") : tr("Reach a hand in"), { type: "reach", army: hand ? null : guarded }, hand && { class: "btn primary" }),
    button("bump", "table", tr("Bump the table"), { type: "bump" }),
    button("put-back", "heart", tr("Knock one, put him back"), null, { onclick: () => onPutBack(victim), disabled: !canPutBack }),
    button("set-up", "yes", tr("Set everything up"), { type: "set-up" }),
    buttons.map(({ node, input, weapon }) =>
      button(`${node}/${input}`, weapon && "ball", weapon ? tr("Fire {input}", { input }) : tr("Press {input}", { input }), { type: "press", node, input }, { class: `btn extra ${weapon || ""}` }),
    ),
  ]);

  return ({ toy, game, practice }) => {
    // The hand goes to the army that is under fire, if a range sensor guards it.
    const underFire = practice && practice.options.army === "red" ? "red" : ENEMY[(game && game.turn) || "red"];
    const played = game || practice;
    victim = played && standing(played, underFire).find((name) => !isWalker(name) && toy.sensed.includes(name) && !toy.down.includes(name));
    show({ canPutBack: Boolean(victim), hand: toy.hand, guarded: toy.guarded.includes(underFire) ? underFire : toy.guarded[0], buttons: toy.buttons });
  };
}
