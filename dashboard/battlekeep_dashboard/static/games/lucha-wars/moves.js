// A combo or a pin in progress: two wrestlers alone in the ring.

import { dicePad } from "../../lib/dice.js";
import { h } from "../../lib/dom.js";
import { tr, trContext, trPlural } from "../../lib/language.js";
import { burst, button, buttons, duel, range } from "../arena/parts.js";
import { face } from "./art.js";
import { wrestler } from "./wrestler.js";

const FACES = {
  hit: trContext("a face of a wrestling die", "Hit"),
  dodge: trContext("a face of a wrestling die", "Dodge"),
  miss: trContext("a face of a wrestling die", "Miss"),
};
const SAVES = 3;

// We have not seen the special and combo dice. The hub takes more, and "Fix health" covers the rest.
export const MOST_DAMAGE = 10;

const ring = (game, ...between) => duel(wrestler(game, game.move.player), wrestler(game, game.move.target, { mood: "hurt" }), between);

export function comboScene(game, ui) {
  const { player, rolls, damage } = game.move;
  const { name } = game.players[player];

  function roll(value) {
    const expect = (next) => {
      if (!next.move || next.move.type !== "combo") return;
      Object.assign(next.move, { rolls: [...rolls, value], damage: damage + value });
      next.can["combo-stop"] = true;
    };
    ui.act({ type: "combo-roll", damage: value }, value ? { expect } : {});
  }

  return {
    stage: ring(game, burst(damage), h("p", { class: "arena-sign" }, h("small", null, tr("Combo")), h("small", null, rolls.join(" + ")))),
    prompt: rolls.length ? tr("{name}, stop, or dare to roll again?", { name }) : tr("{name}, roll the combo die. How much damage?", { name }),
    controls: () => [
      dicePad({ label: tr("The combo die"), values: range(1, MOST_DAMAGE), onPick: roll }),
      buttons(
        button(trContext("a die's empty face", "Blank"), () => roll(0), "", face("miss")),
        game.can["combo-stop"] && button(tr("Stop and deal {damage}", { damage }), () => ui.act({ type: "combo-stop" }), "primary"),
      ),
    ],
  };
}

export function pinScene(game, ui) {
  const { target, kept, dice, rolls_left: left } = game.move;
  const { chosen = range(1, dice).map(() => null), undo = null } = ui.choice;

  function choose(place, name) {
    const next = chosen.map((old, n) => (n === place ? name : old));
    const half = { chosen: next, undo: { text: tr("die {number}", { number: place + 1 }), choice: ui.choice } };
    return next.includes(null) ? ui.choose(half) : ui.act({ type: "escape", player: target, dice: next });
  }

  const key = (place, name) =>
    h(
      "button",
      { type: "button", class: "btn", "data-key": `${place}-${name}`, "aria-pressed": chosen[place] && String(chosen[place] === name), onclick: () => choose(place, name) },
      face(name),
      FACES[name],
    );
  const one = (_, place) =>
    h(
      "div",
      { class: "lucha-die", role: "group", "aria-label": tr("Die {number}", { number: place + 1 }) },
      h("small", null, tr("Die {number} shows", { number: place + 1 })),
      Object.keys(FACES).map((name) => key(place, name)),
    );
  const saves = range(0, SAVES - 1).map((n) => h("i", null, kept[n] && face(kept[n])));
  return {
    stage: ring(
      game,
      h("p", { class: "arena-sign" }, h("small", null, tr("Rolls left")), left),
      h("p", { class: "arena-sign lucha-saves" }, h("small", null, tr("{kept} of {needed} to escape", { kept: kept.length, needed: SAVES })), saves),
    ),
    prompt: trPlural("{name}, roll {count} die to escape!", "{name}, roll {count} dice to escape!", dice, { name: game.players[target].name }),
    controls: () => h("div", { class: "lucha-dice" }, chosen.map(one)),
    undo,
  };
}
