// The end of a game: the fanfare, and the rematch.

import { winnerBanner } from "../../lib/winner.js";
import { at, picture, soldier, sprite } from "../../playset/art.js";
import { ARMY_NAME, armyOf, GENERALS, shortName } from "../../playset/pieces.js";

/** The same game with the players on each other's sides. A side with no name of its own keeps its colour's. */
export function rematch({ kind, players, options }) {
  const playerFor = (from, to) => (players[from] === ARMY_NAME[from] ? ARMY_NAME[to] : players[from]);
  return { kind, players: { red: playerFor("blue", "red"), blue: playerFor("red", "blue") }, options };
}

function parade(army) {
  const guard = army === "red" ? "red-shield-1" : "blue-gate";
  const art = picture(
    "-125 -112 250 118",
    [-116, 98].map((x) => at({ x, y: 0, size: 1.1 }, sprite("flag"))),
    [-68, 68].map((x) => at({ x, y: 0, size: 1.15 }, soldier(guard))),
    at({ x: 0, y: 2, size: 1.6 }, soldier(GENERALS[army])),
  );
  art.setAttribute("class", `cc-parade cc-${army}`);
  return art;
}

export function victory(shell, game, onDismiss) {
  const { winner, players, names, figures, turn_number: turns } = game;
  const left = Object.keys(figures).filter((name) => armyOf(name) === winner && figures[name].standing).length;
  const buttons = [
    { label: "Rematch: swap sides", primary: true, onclick: () => shell.newGame(rematch(game)) },
    { label: "New game", onclick: () => shell.go("new") },
    { label: "See the field", onclick: onDismiss },
  ];
  return winnerBanner({
    title: `${players[winner]} wins!`,
    subtitle: `${winner === "red" ? "The castle falls" : "The castle stands"} after ${turns} ${turns === 1 ? "turn" : "turns"}, with ${left} of ${shortName(names[winner])}'s army left.`,
    art: parade(winner),
    buttons: shell.paired ? buttons : [],
  });
}
