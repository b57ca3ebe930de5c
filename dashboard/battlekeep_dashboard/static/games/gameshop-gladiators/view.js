import { dicePad } from "../../lib/dice.js";
import { h } from "../../lib/dom.js";
import { listed, shownName, tr, trContext, trPlural } from "../../lib/language.js";
import { arena } from "../arena/frame.js";
import { back, button, buttons, corner, corners, duel, facePad, heart, lineup, scores, versus } from "../arena/parts.js";
import { TITLES, coin, sparkle } from "./art.js";
import { FULL_HEALTH, gladiator, lookOf, onlooker } from "./gladiator.js";

const CHANGES = { "−3": -3, "−2": -2, "−1": -1, "+1": 1, "+2": 2, "+3": 3 };

const nameOf = (game, player) => game.players[player].name;

function fight(game) {
  const { fighters, last_round: last } = game;
  const watching = Object.keys(game.players).filter((player) => !fighters.includes(player) && !game.players[player].out);
  const flipped = game.coin && h("p", { class: "arena-sign gladiators-coin" }, coin(), h("small", null, tr("{name} first", { name: nameOf(game, game.coin) })));
  const totals = last && scores(fighters.map((player) => last.dice[player][0] + last.dice[player][1]));
  return duel(...fighters.map((player) => gladiator(game, player)), flipped || totals || versus(), watching.map((player) => onlooker(game, player)));
}

/**
 * A pad for each of a player's two dice. `sent` are those that the hub has, if any, and `onBoth(dice, choice)` sends two.
 * A die that waits for its partner is in the choice's `loneDice`, as `{task, player, dice}`, the latest last.
 */
function twoDice(game, ui, player, sent, onBoth) {
  const { task, loneDice = [] } = ui.choice;
  const lone = loneDice.find((one) => one.task === task && one.player === player);
  const others = loneDice.filter((one) => one !== lone);
  const shown = sent || (lone ? lone.dice : [null, null]);

  function enter(place, value) {
    const dice = shown.map((old, n) => (n === place ? value : old));
    if (dice.includes(null)) ui.choose({ ...ui.choice, loneDice: [...others, { task, player, dice }] });
    else onBoth(dice, { ...ui.choice, loneDice: others });
  }

  const name = nameOf(game, player);
  return [tr("{name}'s first die", { name }), tr("{name}'s second die", { name })].map((label, place) =>
    facePad({ label, chosen: shown[place], onPick: (value) => enter(place, value) }),
  );
}

/** The choice that opens a `task`, or the attack dice if there is none. A lone attack die is kept meanwhile. */
const switchTo = (ui, task, more) => ({ task, saved: [], loneDice: (ui.choice.loneDice || []).filter((one) => !one.task), ...more });

/** Undo clears the latest lone die on the screen. With none, it leaves a task in which nothing was saved. */
function undoOf(game, ui) {
  const { task, saved, loneDice = [] } = ui.choice;
  const latest = loneDice.filter((one) => one.task === task && (task || !game.players[one.player].dice)).pop();
  if (latest) return { text: tr("{name}'s die", { name: nameOf(game, latest.player) }), choice: { ...ui.choice, loneDice: loneDice.filter((one) => one !== latest) } };
  return task && !saved.length ? { text: tr("that choice"), choice: switchTo(ui) } : null;
}

/** A task with a pad for each of `players` stays open until each has saved, so that the slower one's taps are no attack. */
function afterSaving(ui, choice, player, players) {
  const saved = [...choice.saved, player];
  return players.every((one) => saved.includes(one)) ? switchTo(ui) : { ...choice, saved };
}

const leaveTask = (ui) => buttons(button(ui.choice.saved.length ? tr("Done") : tr("Back"), () => ui.choose(switchTo(ui)), ui.choice.saved.length ? "primary" : ""));

const healthButton = (ui, players) => button(trContext("a fighter's points", "Health"), () => ui.choose(switchTo(ui, "health", { players })), "", heart());

function attackScene(game, ui) {
  function pads(player) {
    function attack(dice, choice) {
      const endsRound = game.fighters.every((other) => other === player || game.players[other].dice);
      const expect = (next) => {
        next.players[player].dice = dice;
        next.last_round = null;
      };
      ui.act({ type: "attack", player, dice }, endsRound ? {} : { expect, choice });
    }
    return corner(player, tr("{name}'s two dice", { name: nameOf(game, player) }), twoDice(game, ui, player, game.players[player].dice, attack));
  }

  const flip = () => ui.act({ type: "flip" }, { expect: (next) => delete next.can.flip, choice: ui.choice });
  const waiting = game.fighters.filter((player) => !game.players[player].dice).map((player) => nameOf(game, player));
  return {
    stage: fight(game),
    prompt: trPlural("Round {round}: attack, {names}!", "Round {round}: attack, {names}!", waiting.length, { round: game.round, names: listed(waiting) }),
    controls: () => [
      corners(game.fighters.map(pads)),
      buttons(
        healthButton(ui, game.fighters),
        game.can.flip && button(tr("Coin"), flip, "", coin()),
        button(trContext("short for Signature Move", "Signature"), () => ui.choose(switchTo(ui, "signature")), "", sparkle()),
      ),
    ],
    undo: undoOf(game, ui),
  };
}

function pickScene(game, ui) {
  const { among, youngest: fixed } = game.can.fight || { among: [] };
  const first = fixed || ui.choice.first;
  const onPick = (player) => (first ? ui.act({ type: "fight", players: [first, player] }) : ui.choose({ first: player }));
  const label = (name) => tr("Pick {name}", { name });

  function question(name) {
    if (fixed) return tr("{name}, you are the youngest. Pick your opponent!", { name });
    return first ? tr("{name}, who fights {other}?", { name, other: nameOf(game, first) }) : tr("{name}, pick two to fight!", { name });
  }

  return {
    stage: lineup(game, ui, gladiator, first, { among: among.filter((player) => player !== first), label, tag: trContext("verb", "Fight"), onPick }),
    prompt: game.picker && question(nameOf(game, game.picker)),
    controls: () => buttons(ui.choice.first ? back(ui) : healthButton(ui, [])),
    undo: ui.choice.first ? { text: tr("the pick of {name}", { name: nameOf(game, first) }), choice: {} } : null,
  };
}

function healthScene(game, ui) {
  const { players, saved } = ui.choice;
  const onPick = (player) => ui.choose(switchTo(ui, "health", { players: [player] }));

  function pad(player) {
    function move(label) {
      const health = Math.min(FULL_HEALTH, game.players[player].health + CHANGES[label]);
      const expect = (next) => {
        next.players[player].health = health;
        next.last_round = null;
      };
      ui.act({ type: "health", player, change: CHANGES[label] }, health > 0 ? { expect, choice: afterSaving(ui, ui.choice, player, players) } : {});
    }
    const name = nameOf(game, player);
    return corner(player, shownName(name), dicePad({ label: tr("{name}'s health", { name }), values: Object.keys(CHANGES), onPick: move }));
  }

  return {
    stage: lineup(game, ui, gladiator, players.length === 1 && players[0], {
      among: game.can.health,
      label: (name) => tr("Change the health of {name}", { name }),
      tag: !players.length && trContext("verb", "Change"),
      onPick,
    }),
    prompt: saved.length ? tr("Does more health move? If not, tap Done.") : players.length ? tr("How much health does the ability move?") : tr("Whose health changes?"),
    controls: () => [corners(players.map(pad)), leaveTask(ui)],
    undo: undoOf(game, ui),
  };
}

function signatureScene(game, ui) {
  const { saved } = ui.choice;

  function pads(player) {
    function save(dice, choice) {
      const expect = (next) => {
        next.players[player].signature = dice;
        next.last_round = null;
      };
      ui.act({ type: "signature", player, dice }, { expect, choice: afterSaving(ui, choice, player, game.fighters) });
    }
    const { gladiator: kind, signature } = game.players[player];
    return corner(player, tr("The {gladiator}'s card", { gladiator: TITLES[kind] }), twoDice(game, ui, player, saved.includes(player) && signature, save));
  }

  const other = game.fighters.find((player) => !saved.includes(player));
  return {
    stage: fight(game),
    prompt: saved.length ? tr("Now {name}'s Signature Move, or tap Done.", { name: nameOf(game, other) }) : tr("Tap the Signature Move on your card."),
    controls: () => [corners(game.fighters.map(pads)), leaveTask(ui)],
    undo: undoOf(game, ui),
  };
}

function result(game) {
  if (game.winner) {
    const { name, gladiator: kind, health } = game.players[game.winner];
    const subtitle = trPlural("The {gladiator} wins with {count} health left.", "The {gladiator} wins with {count} health left.", health, { gladiator: TITLES[kind] });
    return { title: tr("{name} is Top Gamer!", { name }), subtitle, looks: [lookOf(game, game.winner)] };
  }
  return { title: tr("It is a draw!"), subtitle: tr("The last two fell together."), looks: Object.keys(game.last_round.dice).map((player) => lookOf(game, player)) };
}

const TASKS = { health: healthScene, signature: signatureScene };

const scene = (game, ui) => (TASKS[ui.choice.task] || (game.fighters ? attackScene : pickScene))(game, ui);

// Both fighters tap at once, on one tablet or two, so what one sends must not forget what the other has begun.
const choiceScope = (game) => JSON.stringify([game.round, game.fighters, Object.values(game.players).map((player) => player.out)]);

export const mount = (root, shell) =>
  arena(root, shell, { scene, result, choiceScope, welcome: tr("Roll in secret, use your abilities, then tap your attack dice.") });
