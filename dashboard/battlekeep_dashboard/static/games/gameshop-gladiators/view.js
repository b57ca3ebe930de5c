import { dicePad } from "../../lib/dice.js";
import { h } from "../../lib/dom.js";
import { arena } from "../arena/frame.js";
import { back, button, buttons, corner, corners, duel, facePad, heart, lineup, listed, scores, versus } from "../arena/parts.js";
import { TITLES, coin, sparkle } from "./art.js";
import { gladiator, lookOf, onlooker } from "./gladiator.js";

const CHANGES = { "−3": -3, "−2": -2, "−1": -1, "+1": 1, "+2": 2, "+3": 3 };

const nameOf = (game, player) => game.players[player].name;

function fight(game) {
  const { fighters, last_round: last } = game;
  const watching = Object.keys(game.players).filter((player) => !fighters.includes(player) && !game.players[player].out);
  const flipped = game.coin && h("p", { class: "arena-sign gladiators-coin" }, coin(), h("small", null, `${nameOf(game, game.coin)} first`));
  const totals = last && scores(fighters.map((player) => last.dice[player][0] + last.dice[player][1]));
  return duel(...fighters.map((player) => gladiator(game, player)), flipped || totals || versus(), watching.map((player) => onlooker(game, player)));
}

/** A pad for each of two dice. `onChange` gets both, with null for one not yet tapped. */
const twoDice = (name, dice, onChange) =>
  ["first", "second"].map((which, place) =>
    facePad({ label: `${name}'s ${which} die`, chosen: dice[place], onPick: (value) => onChange(dice.map((old, n) => (n === place ? value : old))) }),
  );

/** `halves` holds each fighter's one die while the other is awaited, and outlasts the other fighter's entry. */
function attackScene(game, ui, halves) {
  function pads(player) {
    function enter(dice) {
      if (dice.includes(null)) {
        halves.set(player, dice);
        ui.choose({});
      } else {
        ui.act({ type: "attack", player, dice }).then((done) => done && halves.delete(player));
      }
    }
    const dice = game.players[player].dice || halves.get(player) || [null, null];
    return corner(player, `${nameOf(game, player)}'s two dice`, twoDice(nameOf(game, player), dice, enter));
  }

  const waiting = game.fighters.filter((player) => !game.players[player].dice).map((player) => nameOf(game, player));
  return {
    stage: fight(game),
    prompt: `Round ${game.round}: attack, ${listed(waiting)}!`,
    controls: () => [
      corners(game.fighters.map(pads)),
      buttons(
        button("Health", () => ui.choose({ task: "health", players: game.fighters }), "", heart()),
        game.can.flip && button("Coin", () => ui.act({ type: "flip" }), "", coin()),
        button("Signature", () => ui.choose({ task: "signature" }), "", sparkle()),
      ),
    ],
  };
}

function pickScene(game, ui) {
  const { among, youngest: fixed } = game.can.fight || { among: [] };
  const first = fixed || ui.choice.first;
  const onPick = (player) => (first ? ui.act({ type: "fight", players: [first, player] }) : ui.choose({ first: player }));
  const question = fixed ? "you are the youngest. Pick your opponent!" : first ? `who fights ${nameOf(game, first)}?` : "pick two to fight!";
  return {
    stage: lineup(game, ui, gladiator, first, { among: among.filter((player) => player !== first), verb: "Pick", tag: "Fight", onPick }),
    prompt: game.picker && `${nameOf(game, game.picker)}, ${question}`,
    controls: () => buttons(ui.choice.first ? back(ui) : button("Health", () => ui.choose({ task: "health", players: [] }), "", heart())),
  };
}

function healthScene(game, ui) {
  const { players } = ui.choice;
  const onPick = (player) => ui.choose({ task: "health", players: [player] });
  const pad = (player) => {
    const move = (label) => ui.act({ type: "health", player, change: CHANGES[label] });
    return corner(player, nameOf(game, player), dicePad({ label: `${nameOf(game, player)}'s health`, values: Object.keys(CHANGES), onPick: move }));
  };
  return {
    stage: lineup(game, ui, gladiator, players.length === 1 && players[0], { among: game.can.health, verb: "Change the health of", tag: !players.length && "Change", onPick }),
    prompt: players.length ? "How much health does the ability move?" : "Whose health changes?",
    controls: () => [corners(players.map(pad)), buttons(back(ui))],
  };
}

function signatureScene(game, ui) {
  function pads(player) {
    const enter = (dice) => (dice.includes(null) ? ui.choose({ ...ui.choice, [player]: dice }) : ui.act({ type: "signature", player, dice }));
    const { name, gladiator: kind } = game.players[player];
    return corner(player, `The ${TITLES[kind]}'s card`, twoDice(name, ui.choice[player] || [null, null], enter));
  }
  return {
    stage: fight(game),
    prompt: "Tap the Signature Move on your card.",
    controls: () => [corners(game.fighters.map(pads)), buttons(back(ui))],
  };
}

function result(game) {
  if (game.winner) {
    const { name, gladiator: kind, health } = game.players[game.winner];
    return { title: `${name} is Top Gamer!`, subtitle: `The ${TITLES[kind]} wins with ${health} health left.`, looks: [lookOf(game, game.winner)] };
  }
  return { title: "It is a draw!", subtitle: "The last two fell together.", looks: Object.keys(game.last_round.dice).map((player) => lookOf(game, player)) };
}

export function mount(root, shell) {
  const halves = new Map();
  let round = null;

  function scene(game, ui) {
    if (round !== `${game.round} ${game.fighters}`) halves.clear();
    round = `${game.round} ${game.fighters}`;
    const tasks = { health: healthScene, signature: signatureScene };
    return (tasks[ui.choice.task] || (game.fighters ? attackScene : pickScene))(game, ui, halves);
  }

  return arena(root, shell, { scene, result, welcome: "Roll in secret, use your abilities, then tap your attack dice." });
}
