import { die } from "../../lib/dice.js";
import { h } from "../../lib/dom.js";
import { shownName, tr, trContext } from "../../lib/language.js";
import { arena } from "../arena/frame.js";
import { back, button, buttons, corner, corners, facePad, fighter, seat } from "../arena/parts.js";
import { cardBack, chip, lookOf } from "./art.js";
import { battleScene, knockout, tabletRolls } from "./battle.js";
import { dueAction } from "./round.js";

const stableOf = (game, player) => Object.keys(game.wrestlers).filter((key) => game.wrestlers[key].player === player);

/** Every player's wrestlers. `pickOf(wrestler)` says what a tap on one does, if anything. */
function stables(game, active, pickOf = () => null) {
  const member = (key) => {
    const { player, name, out, placeholder } = game.wrestlers[key];
    return fighter({ colour: player, look: lookOf(key), name, detail: placeholder && tr("stand-in"), mood: out ? "out" : "ready", pick: pickOf(key) });
  };
  const stable = ([player, { name }]) => {
    const roll = game.opening && game.opening[player];
    return h(
      "div",
      { class: `wrestling-stable ${seat(player)}${player === active ? " active" : ""}` },
      h("h3", null, h("span", null, shownName(name)), roll && die(roll)),
      h("div", { class: "wrestling-members" }, stableOf(game, player).map(member)),
    );
  };
  const players = Object.entries(game.players);
  return h("div", { class: `wrestling-stables of-${players.length}` }, players.map(stable));
}

function openingScene(game, ui) {
  const player = Object.keys(game.opening).find((key) => game.opening[key] === null);
  const { name } = game.players[player];

  function enter(total) {
    const isLast = Object.keys(game.opening).every((key) => key === player || game.opening[key] !== null);
    const expect = (next) => {
      if (!next.opening || !(player in next.opening)) return;
      next.opening[player] = total;
      delete next.can.roll[player];
    };
    ui.act({ type: "roll", player, total }, isLast ? {} : { expect });
  }

  const pad = () => facePad({ label: tr("{name}'s die", { name }), onPick: enter });
  return {
    stage: stables(game, player),
    prompt: tr("Who goes first? The highest roll!"),
    controls: () => [corners(corner(player, tr("{name}'s die", { name }), pad())), tabletRolls(tr("Roll for everyone"), () => ui.act({ type: "roll" }))],
  };
}

function turnScene(game, ui) {
  const { can } = game;
  const { space, defender } = ui.choice;
  const nameOf = (key) => game.wrestlers[key].name;
  const draw = (wrestler) => ui.act({ type: "draw", wrestler });
  const fight = (challenger, against) => ui.act({ type: "battle", challenger, defender: against });
  const challenge = (against) =>
    can.battle.challengers.length === 1 ? fight(can.battle.challengers[0], against) : ui.choose({ space: "battle", defender: against });

  function pickOf(key) {
    if (!ui.canAct) return null;
    if (defender) return can.battle.challengers.includes(key) && { tag: tr("Send in"), label: tr("Send in {name}", { name: nameOf(key) }), onclick: () => fight(key, defender) };
    if (space !== "battle" && (can.draw || []).includes(key)) return { tag: tr("+ Card"), label: tr("Draw a card for {name}", { name: nameOf(key) }), onclick: () => draw(key) };
    return space !== "draw" && can.battle.defenders.includes(key) && { tag: trContext("verb", "Battle"), label: tr("Battle {name}", { name: nameOf(key) }), onclick: () => challenge(key) };
  }

  const spaces = () =>
    buttons(
      button(trContext("board space", "Nothing"), () => ui.act({ type: "pass", player: can.pass }), "big"),
      can.draw && button(tr("Draw a card"), () => (can.draw.length === 1 ? draw(can.draw[0]) : ui.choose({ space: "draw" })), "big blue", cardBack()),
      button(tr("Battle!"), () => (can.battle.defenders.length === 1 ? challenge(can.battle.defenders[0]) : ui.choose({ space: "battle" })), "big red", chip(true)),
    );
  const questions = {
    draw: tr("Tap the wrestler who gets the card."),
    battle: defender ? tr("Who will battle {name}?", { name: nameOf(defender) }) : tr("Tap the wrestler to challenge."),
  };
  return {
    stage: [stables(game, game.turn, pickOf), ui.isNewMove && game.last_round && knockout(game)],
    prompt: game.turn && (questions[space] || tr("{name}, move your pawn. Where did it land?", { name: game.players[game.turn].name })),
    controls: () => (space ? buttons(back(ui, "big")) : spaces()),
  };
}

function result(game) {
  const survivors = stableOf(game, game.winner).filter((key) => !game.wrestlers[key].out);
  const { corners: sides, winner } = game.last_round;
  const [high, low] = sides.map((side) => side.score).sort((a, b) => b - a);
  return {
    title: tr("{name} is the champion!", { name: game.players[game.winner].name }),
    subtitle: tr("{name} won the last round, {high} to {low}.", { name: game.wrestlers[winner].name, high, low }),
    looks: survivors.map(lookOf),
  };
}

const scene = (game, ui) => (game.opening ? openingScene : game.battle ? battleScene : turnScene)(game, ui);

// A held roll lasts for its round, and a half-made move for its turn.
const choiceScope = (game) => JSON.stringify([game.turn, game.last_round, game.battle ? game.battle.map((side) => side.wrestler) : game.can]);

export const mount = (root, shell) =>
  arena(root, shell, { scene, result, choiceScope, dueAction, welcome: tr("Deal the wrestlers, and put one Power card under each.") });
