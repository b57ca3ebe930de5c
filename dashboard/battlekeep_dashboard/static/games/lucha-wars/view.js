import { dicePad } from "../../lib/dice.js";
import { listed, tr, trContext } from "../../lib/language.js";
import { arena } from "../arena/frame.js";
import { back, button, buttons, heart, lineup, numberOf, range } from "../arena/parts.js";
import { moveIcon } from "./art.js";
import { MOST_DAMAGE, comboScene, pinScene } from "./moves.js";
import { MOVES, lookOf, wrestler } from "./wrestler.js";

const CORRECTIONS = ["−5", "−3", "−2", "−1", "+1", "+2", "+3"];

const movesOf = (game, player) => Object.keys(MOVES).filter((move) => game.can[move] && game.can[move][player]);

function roundScene(game, ui) {
  const standing = game.can.hits || [];
  const player = ui.choice.player || standing.find((key) => game.players[key].hits === null);
  const ready = standing.filter((key) => movesOf(game, key).length);
  const name = player && game.players[player].name;
  const special = () => ui.choose({ task: "move", player: ready.length === 1 ? ready[0] : null });

  function enter(hits) {
    const endsRound = standing.every((key) => key === player || game.players[key].hits !== null);
    const expect = (next) => {
      next.players[player].hits = hits;
      for (const move of Object.keys(MOVES)) delete next.can[move];
    };
    ui.act({ type: "hits", player, hits }, endsRound ? {} : { expect });
  }

  return {
    stage: lineup(game, ui, wrestler, player, { among: standing, label: (who) => tr("Enter hits for {name}", { name: who }), onPick: (key) => ui.choose({ player: key }) }),
    prompt: player && tr("Round {round}: how many hits, {name}?", { round: game.round, name }),
    controls: () => [
      dicePad({ label: tr("{name}'s hits", { name }), values: range(0, 6), onPick: enter }),
      buttons(button(tr("Fix health"), () => ui.choose({ task: "health" }), "", heart()), ready.length > 0 && button(tr("Special move!"), special, "primary", moveIcon("special"))),
    ],
  };
}

/** Asks who, which move, on whom and how hard, skipping any wrestler who is the only one possible. */
function moveScene(game, ui) {
  const { player, move, target } = ui.choice;
  const step = (prompt, picks, keys) => ({ stage: lineup(game, ui, wrestler, player, picks), prompt, controls: () => [keys, buttons(back(ui))] });
  const aim = (type, at) =>
    type === "special" ? ui.choose({ task: "move", player, move: type, target: at }) : ui.act({ type, player, target: at });
  if (!player) {
    const among = game.can.hits.filter((key) => movesOf(game, key).length);
    const label = (name) => tr("Special move by {name}", { name });
    return step(tr("Who makes a special move?"), { among, label, tag: tr("Me!"), onPick: (key) => ui.choose({ task: "move", player: key }) });
  }
  const { name } = game.players[player];
  if (!move) {
    const begin = (type) => {
      const targets = game.can[type][player];
      return targets.length === 1 ? aim(type, targets[0]) : ui.choose({ task: "move", player, move: type });
    };
    return step(tr("Which move, {name}?", { name }), {}, buttons(movesOf(game, player).map((type) => button(MOVES[type], () => begin(type), "big", moveIcon(type)))));
  }
  if (!target) {
    const label = (who) => tr("Attack {name}", { name: who });
    return step(tr("Tap your target, {name}.", { name }), { among: game.can[move][player], label, tag: trContext("verb", "Attack"), onPick: (key) => aim(move, key) });
  }
  const strike = (damage) => ui.act({ type: "special", player, target, damage });
  const question = tr("Roll your special die. How much damage to {name}?", { name: game.players[target].name });
  return step(question, {}, dicePad({ label: tr("The special die"), values: range(0, MOST_DAMAGE), onPick: strike }));
}

function healthScene(game, ui) {
  const { player } = ui.choice;
  const correct = (change) => ui.act({ type: "health", player, change: Number(change.replace("−", "-")) });
  const label = (name) => tr("Fix the health of {name}", { name });
  return {
    stage: lineup(game, ui, wrestler, player, { among: game.can.health, label, tag: !player && trContext("correct a number", "Fix"), onPick: (key) => ui.choose({ task: "health", player: key }) }),
    prompt: player ? tr("Change {name}'s health by how much?", { name: game.players[player].name }) : tr("Whose health needs fixing?"),
    controls: () => [player && dicePad({ label: tr("The change of health"), values: CORRECTIONS, onPick: correct }), buttons(back(ui))],
  };
}

const SCENES = { combo: comboScene, pin: pinScene, move: moveScene, health: healthScene };

const scene = (game, ui) => (SCENES[game.move ? game.move.type : ui.choice.task] || roundScene)(game, ui);

function result(game) {
  const winners = Object.keys(game.players).filter((player) => game.players[player].side === game.winner);
  const names = listed(winners.map((player) => game.players[player].name));
  const team = game.winner.startsWith("team-");
  return {
    title: team ? tr("Team {number} wins!", { number: numberOf(game.winner) }) : tr("{name} wins!", { name: names }),
    subtitle: team ? tr("Three cheers for {names}.", { names }) : tr("The last wrestler standing."),
    looks: winners.map(lookOf),
  };
}

export const mount = (root, shell) => arena(root, shell, { scene, result, welcome: tr("Everyone, throw your dice into the ring!") });
