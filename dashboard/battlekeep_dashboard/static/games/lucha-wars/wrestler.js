// One wrestler on the stage, with his health and his special track.

import { h } from "../../lib/dom.js";
import { tr, trContext } from "../../lib/language.js";
import { fighter, healthBar, numberOf, range } from "../arena/parts.js";
import { LOOKS, face, moveIcon } from "./art.js";

export const MOVES = { special: tr("Special die"), combo: tr("Combo"), pin: trContext("wrestling", "Pin") };
const LONGEST_DRAWN_TRACK = 8;

export const lookOf = (player) => LOOKS[numberOf(player) - 1];

function track(at, board) {
  const moves = Object.keys(MOVES);
  const end = Math.max(...moves.map((move) => board[move]));
  const movesAt = (step) => moves.filter((move) => board[move] === step);
  const mark = (step) => h("i", { class: step <= at && "reached" }, movesAt(step).map(moveIcon));
  const long = end > LONGEST_DRAWN_TRACK;
  return h(
    "div",
    { class: "lucha-track", role: "img", "aria-label": tr("Special track: {step} of {steps}", { step: at, steps: end }) },
    long && h("b", null, `${at}/${end}`),
    range(1, end).filter((step) => !long || movesAt(step).length).map(mark),
  );
}

/** `more` is anything else that `fighter` takes. */
export function wrestler(game, player, more) {
  const { name, side, health, weak, out, hits, track: at } = game.players[player];
  const { wrestler: known, team, board } = game.setup.players[numberOf(player) - 1];
  const last = Object.values(game.players).every((one) => one.hits === null) && game.last;
  const damage = last && last.damage[player];
  const effect = damage ? "reels" : last && last.strikers.includes(player) && "strikes";
  const thrown = last && player in last.hits ? last.hits[player] : hits;
  const detail = [team && tr("Team {number}", { number: team }), weak && tr("Weak!"), known, board.placeholders.length > 0 && tr("stand-in numbers")].filter(Boolean).join(" · ");
  return fighter(
    {
      colour: side,
      look: lookOf(player),
      name,
      detail: detail || "\u00a0",
      mood: out && "out",
      effect,
      blow: damage > 0 && `−${damage}`,
      bubble: thrown !== null && h("span", { class: `lucha-hits${last ? " past" : ""}`, role: "img", "aria-label": tr("Hits: {hits}", { hits: thrown }) }, face("hit"), thrown),
      ...more,
    },
    healthBar(health, board.health, weak),
    track(at, board),
  );
}
