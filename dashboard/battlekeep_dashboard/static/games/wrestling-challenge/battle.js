// Two wrestlers in the ring, and each player's own controls.

import { dicePad, die } from "../../lib/dice.js";
import { h } from "../../lib/dom.js";
import { listed, shownName, tr, trPlural } from "../../lib/language.js";
import { button, buttons, corner, corners, duel, facePad, fighter, range, scores, versus } from "../arena/parts.js";
import { cardBack, cardFace, chip, lookOf } from "./art.js";
import { playCard, roll as sendRoll, yetToChoose } from "./round.js";

const CHIPS = 3;

export const tabletRolls = (label, onclick) => buttons(button(label, onclick, "primary", die(5)));

const thrown = ({ dice, roll, card }) => [roll !== null && (dice || [roll]).map(die), card !== null && cardFace(card)];

function contender(game, ui, side, place) {
  const { name, cards } = game.wrestlers[side.wrestler];
  const begun = game.battle.some(({ card, roll }) => card !== null || roll !== null);
  const last = !begun && game.last_round;
  const shown = last ? last.corners[place] : side;
  const effect = last && last.winner && (last.winner === side.wrestler ? "strikes" : "reels");
  const bubble = (shown.roll !== null || shown.card !== null) && thrown(shown);
  return fighter(
    { colour: side.player, look: lookOf(side.wrestler), name, detail: shownName(game.players[side.player].name), effect, bubble, blow: effect === "reels" && tr("Pow!") },
    h(
      "div",
      { class: "wrestling-kit" },
      h("span", { role: "img", "aria-label": tr("{won} of {most} chips", { won: side.chips, most: CHIPS }) }, range(1, CHIPS).map((n) => chip(n <= side.chips))),
      h("span", { class: "wrestling-hand", role: "img", "aria-label": tr("Power cards: {cards}", { cards }) }, cardBack(), cards),
    ),
  );
}

function cardRow(game, ui, { player, card }) {
  const offer = game.can.card;
  if (!offer || offer.player !== player) {
    const waits = yetToChoose(game).includes(player);
    const words = card !== null ? tr("Plays {card}", { card: cardFace(card) }) : waits ? tr("The challenger chooses a card first") : tr("No card this round");
    return card === "hold" && player in game.can.roll ? null : h("div", { class: "wrestling-cards" }, words);
  }
  const key = (choice) => {
    const label = choice === null ? tr("No card") : choice === "hold" ? tr("Hold card") : tr("{number} card", { number: choice });
    const onclick = () => playCard(game, ui, choice);
    return h("button", { type: "button", class: "btn", "aria-label": label, "data-key": label, onclick }, choice === null ? tr("No card") : cardFace(choice));
  };
  return h("div", { class: "wrestling-cards", role: "group", "aria-label": tr("{name}'s Power card", { name: game.players[player].name }) }, offer.cards.map(key));
}

function diceRow(game, ui, side) {
  const { name } = game.players[side.player];
  const onPick = (total) => sendRoll(game, ui, side.player, total);
  if (side.roll !== null) return h("div", { class: "wrestling-rolled" }, tr("Rolled {dice}", { dice: (side.dice || [side.roll]).map(die) }));
  if (side.card === "hold") return dicePad({ label: tr("{name}'s two dice", { name }), values: game.can.roll[side.player], onPick });
  return facePad({ label: tr("{name}'s die", { name }), onPick });
}

export function battleScene(game, ui) {
  const nameOf = (player) => game.players[player].name;
  const { heldRoll } = ui.choice;
  const sides = game.battle.map((side) => (heldRoll && heldRoll.total && heldRoll.player === side.player ? { ...side, roll: heldRoll.total } : side));
  const waiting = sides.filter((side) => side.roll === null).map((side) => side.player);
  const askForCard = (name) => (heldRoll ? tr("{name}, your turn: a Power card, or No card?", { name }) : tr("{name}: a Power card? Or just roll!", { name }));
  const askForRoll = () => trPlural("Roll, {names}!", "Roll, {names}!", waiting.length, { names: listed(waiting.map(nameOf)) });
  const title = ({ player, card }) => (card === "hold" ? tr("{name}: both dice together", { name: nameOf(player) }) : shownName(nameOf(player)));
  const between = game.last_round ? scores(game.last_round.corners.map((side) => side.score)) : versus();
  return {
    stage: duel(...game.battle.map((side, place) => contender(game, ui, side, place)), between),
    prompt: game.can.card ? askForCard(nameOf(game.can.card.player)) : waiting.length ? askForRoll() : tr("Both have rolled."),
    controls: () => [
      corners(sides.map((side) => corner(side.player, title(side), cardRow(game, ui, side), diceRow(game, ui, side)))),
      waiting.length > 1 ? tabletRolls(tr("Roll for both"), () => sendRoll(game, ui)) : tabletRolls(tr("Roll for me"), () => sendRoll(game, ui, waiting[0])),
    ],
    undo: heldRoll ? { text: heldRoll.player ? tr("{name}'s roll", { name: nameOf(heldRoll.player) }) : tr("the roll for both"), choice: {} } : null,
  };
}

/** The round that ended a battle. */
export function knockout(game) {
  const { corners: sides, winner } = game.last_round;
  const finisher = (side) => {
    const won = side.wrestler === winner;
    const { name } = game.wrestlers[side.wrestler];
    return fighter({ colour: side.player, look: lookOf(side.wrestler), name, mood: won ? "cheering" : "out", effect: won ? "strikes" : "reels", bubble: thrown(side) });
  };
  const ring = duel(...sides.map(finisher), scores(sides.map((side) => side.score)));
  ring.classList.add("wrestling-knockout");
  ring.setAttribute("aria-hidden", "true");
  return ring;
}
