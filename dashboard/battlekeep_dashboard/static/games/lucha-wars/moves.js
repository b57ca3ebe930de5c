// A combo or a pin in progress: two wrestlers alone in the ring.

import { dicePad } from "../../lib/dice.js";
import { h } from "../../lib/dom.js";
import { burst, button, buttons, duel, range } from "../arena/parts.js";
import { face } from "./art.js";
import { wrestler } from "./wrestler.js";

const FACES = { hit: "Hit", dodge: "Dodge", miss: "Miss" };
const SAVES = 3;

// We have not seen the special and combo dice. The hub takes more, and "Fix health" covers the rest.
export const MOST_DAMAGE = 10;

const ring = (game, ...between) => duel(wrestler(game, game.move.player), wrestler(game, game.move.target, { mood: "hurt" }), between);

export function comboScene(game, ui) {
  const { player, rolls, damage } = game.move;

  function roll(value) {
    const expect = (next) => {
      if (!next.move || next.move.type !== "combo") return;
      Object.assign(next.move, { rolls: [...rolls, value], damage: damage + value });
      next.can["combo-stop"] = true;
    };
    ui.act({ type: "combo-roll", damage: value }, value ? { expect } : {});
  }

  return {
    stage: ring(game, burst(damage), h("p", { class: "arena-sign" }, h("small", null, "Combo"), h("small", null, rolls.join(" + ")))),
    prompt: `${game.players[player].name}, ${rolls.length ? "stop, or dare to roll again?" : "roll the combo die. How much damage?"}`,
    controls: () => [
      dicePad({ label: "The combo die", values: range(1, MOST_DAMAGE), onPick: roll }),
      buttons(
        button("Blank", () => roll(0), "", face("miss")),
        game.can["combo-stop"] && button(`Stop and deal ${damage}`, () => ui.act({ type: "combo-stop" }), "primary"),
      ),
    ],
  };
}

export function pinScene(game, ui) {
  const { target, kept, dice, rolls_left: left } = game.move;
  const { chosen = range(1, dice).map(() => null), undo = null } = ui.choice;

  function choose(place, name) {
    const next = chosen.map((old, n) => (n === place ? name : old));
    const half = { chosen: next, undo: { text: `die ${place + 1}`, choice: ui.choice } };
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
      { class: "lucha-die", role: "group", "aria-label": `Die ${place + 1}` },
      h("small", null, `Die ${place + 1} shows`),
      Object.keys(FACES).map((name) => key(place, name)),
    );
  const saves = range(0, SAVES - 1).map((n) => h("i", null, kept[n] && face(kept[n])));
  return {
    stage: ring(
      game,
      h("p", { class: "arena-sign" }, h("small", null, "Rolls left"), left),
      h("p", { class: "arena-sign lucha-saves" }, h("small", null, `${kept.length} of ${SAVES} to escape`), saves),
    ),
    prompt: `${game.players[target].name}, roll ${dice} dice to escape!`,
    controls: () => h("div", { class: "lucha-dice" }, chosen.map(one)),
    undo,
  };
}
