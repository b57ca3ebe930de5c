// The end of a game: the fanfare, and the rematch.

import { tr, trPlural } from "../../lib/language.js";
import { winnerBanner } from "../../lib/winner.js";
import { otherGames } from "../other-games.js";
import { at, icon, picture, soldier, sprite } from "../../playset/art.js";
import { armyOf, BUILT_IN, ENEMY, faceOf, figuresIn, GENERALS, nameOf, shortName } from "../../playset/pieces.js";
import { typedName } from "./typed-name.js";

/** The same game with the players on each other's sides, each with his own bonus. */
export function rematch({ kind, players, options }) {
  const bonus = { red: options.bonus.blue, blue: options.bonus.red };
  return { kind, players: { red: typedName(players.blue), blue: typedName(players.red) }, options: { ...options, bonus } };
}

function parade(army) {
  const guards = figuresIn(army).filter((figure) => figure !== faceOf(army)).slice(0, 2);
  const art = picture(
    "-125 -112 250 118",
    [-116, 98].map((x) => at({ x, y: 0, size: 1.1 }, sprite("flag"))),
    guards.map((guard, n) => at({ x: n ? 68 : -68, y: 0, size: 1.15 }, soldier(guard))),
    at({ x: 0, y: 2, size: 1.6 }, soldier(faceOf(army))),
  );
  art.setAttribute("class", `cc-parade cc-${army}`);
  return art;
}

function friends() {
  const general = (army, x) => at({ x, y: 2, size: 1.5 }, soldier(faceOf(army)));
  return picture("-125 -112 250 118", general("red", -62), at({ x: 0, y: -66, size: 1.4 }, sprite("heart")), general("blue", 66));
}

export const resultWords = ({ winner, names }) => (winner ? tr("{name} wins!", { name: names[winner] }) : tr("It's a draw!"));

/** How a whole army was beaten. `values` has the winner's `name`, and how many of his figures are `left`. */
function lastStand(winner, turns, values) {
  if (!BUILT_IN) {
    if (turns === null) return tr("The battle is won, with {left} of {name}'s army left.", values);
    return trPlural("The battle is won after {count} turn, with {left} of {name}'s army left.", "The battle is won after {count} turns, with {left} of {name}'s army left.", turns, values);
  }
  if (winner === "red") {
    if (turns === null) return tr("The castle falls, with {left} of {name}'s army left.", values);
    return trPlural("The castle falls after {count} turn, with {left} of {name}'s army left.", "The castle falls after {count} turns, with {left} of {name}'s army left.", turns, values);
  }
  if (turns === null) return tr("The castle stands, with {left} of {name}'s army left.", values);
  return trPlural("The castle stands after {count} turn, with {left} of {name}'s army left.", "The castle stands after {count} turns, with {left} of {name}'s army left.", turns, values);
}

function story({ winner, names, figures, options, ended_by: endedBy, turn_number: turns }) {
  const count = (army, standing) => Object.keys(figures).filter((name) => armyOf(name) === army && figures[name].standing === standing).length;
  const timeUp = endedBy === "time" ? `${tr("Time is up!")} ` : "";
  if (!winner) return timeUp + tr("Well fought, both of you!");
  const [name, loser] = [shortName(names[winner]), shortName(names[ENEMY[winner]])];
  if (endedBy === "goal" && options.goal === "general") return tr("{figure} is down.", { figure: nameOf(GENERALS[ENEMY[winner]], names) });
  if (endedBy !== "goal" || options.goal !== "army") {
    const [felled, lost] = [count(ENEMY[winner], false), count(winner, false)];
    return timeUp + tr("{name} felled {felled}, and {loser} felled {lost}.", { name, felled, loser, lost });
  }
  return lastStand(winner, options.free_fire ? null : turns, { name, left: count(winner, true) });
}

export function victory(shell, game, onDismiss) {
  const buttons = [
    { label: tr("Rematch: swap sides"), art: icon("swap"), primary: true, onclick: () => shell.newGame(rematch(game)) },
    ...otherGames(shell),
    { label: tr("See the field"), onclick: onDismiss },
  ];
  return winnerBanner({ title: resultWords(game), subtitle: story(game), art: game.winner ? parade(game.winner) : friends(), buttons: shell.paired ? buttons : [] });
}
