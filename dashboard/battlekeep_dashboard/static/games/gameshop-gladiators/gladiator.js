// One gladiator on the stage.

import { die } from "../../lib/dice.js";
import { h } from "../../lib/dom.js";
import { listed, shownName, tr, trPlural } from "../../lib/language.js";
import { portrait } from "../arena/figure.js";
import { fighter, healthBar, seat } from "../arena/parts.js";
import { LOOKS, TITLES, sparkle } from "./art.js";

export const FULL_HEALTH = 10;
const LOW_HEALTH = 3;

export const lookOf = (game, player) => LOOKS[game.players[player].gladiator];

const signatureLine = (dice) =>
  h(
    "div",
    { class: "gladiators-signature", role: "img", "aria-label": dice ? tr("Signature Move: {dice}", { dice: listed(dice) }) : tr("Signature Move: not entered") },
    sparkle(),
    (dice || ["?", "?"]).map(die),
  );

/** `more` is anything else that `fighter` takes. */
export function gladiator(game, player, more) {
  const { name, gladiator: kind, signature, health, out, dice } = game.players[player];
  const last = game.last_round && player in game.last_round.dice && game.last_round;
  const change = last && last.changes[player];
  const shown = last ? last.dice[player] : dice;
  return fighter(
    {
      colour: player,
      look: lookOf(game, player),
      name,
      detail: TITLES[kind],
      mood: out && "out",
      effect: last && (last.loser === player || !last.loser ? "reels" : "strikes"),
      blow: change ? `${change > 0 ? "+" : "−"}${Math.abs(change)}` : null,
      bubble: shown && [shown.map(die), last && last.signatures.includes(player) && sparkle()],
      ...more,
    },
    healthBar(health, FULL_HEALTH, health <= LOW_HEALTH),
    signatureLine(signature),
  );
}

/** One who sits this round out. */
export function onlooker(game, player) {
  const { name, health } = game.players[player];
  const label = trPlural("{name} watches, with {count} health", "{name} watches, with {count} health", health, { name });
  return h(
    "div",
    { class: `gladiators-onlooker ${seat(player)}`, role: "img", "aria-label": label },
    portrait(lookOf(game, player)),
    h("span", null, shownName(name)),
    h("b", null, health),
  );
}
