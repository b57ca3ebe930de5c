// What a tap in a battle's round sends.
//
// The hub takes a round's first die as "no card" from both players. So a roll that would rob the other player of his
// choice is kept in `ui.choice.heldRoll`, and is sent once he has chosen or has rolled too.

import { range } from "../arena/parts.js";

const sideOf = (game, player) => game.battle && game.battle.find((side) => side.player === player);

/** The players who may yet play a Power card in this round, in the order in which they choose. */
export function yetToChoose(game) {
  if (!game.can.card) return [];
  const [challenger, defender] = game.battle;
  const defenderFollows = game.can.card.player === challenger.player && game.wrestlers[defender.wrestler].cards > 0;
  return defenderFollows ? [challenger.player, defender.player] : [game.can.card.player];
}

export function playCard(game, ui, card, choice = ui.choice) {
  const [player, follower] = yetToChoose(game);
  const { wrestler } = sideOf(game, player);
  const expect = (next) => {
    if (!sideOf(next, player)) return;
    sideOf(next, player).card = card;
    if (card !== null) next.wrestlers[wrestler].cards = game.wrestlers[wrestler].cards - 1;
    if (card === "hold") next.can.roll[player] = range(2, 12);
    if (follower) next.can.card = { ...game.can.card, player: follower };
    else delete next.can.card;
  };
  // The Hold card rolls two dice, so a single die that he has tapped already no longer counts.
  const rollsAgain = card === "hold" && choice.heldRoll && choice.heldRoll.player === player;
  ui.act({ type: "card", player, card }, { expect, choice: rollsAgain ? {} : choice });
}

/** With no `total` the hub rolls, and with no `player` it rolls for both. */
export function roll(game, ui, player, total) {
  const action = { type: "roll", player, total };
  const { heldRoll = {} } = ui.choice;
  const choosers = yetToChoose(game);
  // Rolling is a way to say "no card". A roll for both says it for the player whom the screen is asking.
  const roller = player || choosers[0];
  if (choosers.some((chooser) => chooser !== roller && chooser !== heldRoll.player)) {
    if (roller === choosers[0]) playCard(game, ui, null, { heldRoll: action });
    else ui.choose({ heldRoll: action });
    return;
  }
  const choice = heldRoll.player ? ui.choice : {};
  const isFirstOfTwo = total && !heldRoll.player && game.battle.every((side) => side.roll === null);
  const expect = (next) => {
    if (!sideOf(next, player)) return;
    Object.assign(sideOf(next, player), { roll: total, dice: sideOf(game, player).card === "hold" ? null : [total] });
    delete next.can.roll[player];
    delete next.can.card;
  };
  ui.act(action, isFirstOfTwo ? { expect } : { choice });
}

/** The held roll, once nobody is choosing a card. */
export const dueAction = (game, { heldRoll }) => heldRoll && !game.can.card && { action: heldRoll, choice: {} };
