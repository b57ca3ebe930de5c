import { h } from "../../lib/dom.js";
import { tr, trContext } from "../../lib/language.js";
import { portrait } from "../arena/figure.js";
import { range } from "../arena/parts.js";
import { autofill, field, menu, nameInput, roster, suggestions } from "../arena/roster.js";
import { LOOKS } from "./art.js";

const NUMBERS = {
  health: trContext("a fighter's points", "Health"),
  weak: tr("Weak at"),
  special: trContext("wrestling", "Special"),
  combo: tr("Combo"),
  pin: trContext("wrestling", "Pin"),
};
const TEAMS = [["", trContext("in no team", "Alone")], ...range(1, 4).map((team) => [team, tr("Team {number}", { number: team })])];
const KNOWN = "lucha-known";

/** A board's numbers in the order of the boxes, with "" for each placeholder. */
const realNumbers = (board) => Object.keys(NUMBERS).map((key) => (key in board && !(board.placeholders || []).includes(key) ? board[key] : ""));

export function form(root, shell, { last, remembered, knownPlayers }) {
  const boards = new Map(Object.entries(remembered).map(([name, board]) => [name.toLowerCase(), board]));

  function card(entrant, place) {
    const wrestler = nameInput(entrant.wrestler, tr("His name"), { list: KNOWN });
    const team = menu(TEAMS, entrant.team || "");
    const inputs = Object.keys(NUMBERS).map((key) => [key, h("input", { type: "text", inputmode: "numeric", pattern: "[0-9]*", maxlength: 2, placeholder: "?" })]);
    const offer = autofill(inputs.map(([, input]) => input));
    const lastBoard = entrant.board || {};
    offer(realNumbers(lastBoard));
    wrestler.addEventListener("input", () => offer(realNumbers(boards.get(wrestler.value.trim().toLowerCase()) || lastBoard)));
    return {
      picture: portrait(LOOKS[place]),
      fields: [
        h("div", { class: "arena-line" }, field(tr("Wrestler"), wrestler), field(tr("Team"), team)),
        h("div", { class: "arena-line lucha-numbers" }, inputs.map(([key, input]) => field(NUMBERS[key], input))),
      ],
      read() {
        const board = {};
        for (const [key, input] of inputs) if (input.value.trim()) board[key] = input.value.trim();
        return { wrestler: wrestler.value, team: Number(team.value) || null, board };
      },
    };
  }

  function checked(entrant, place) {
    const board = {};
    for (const [key, typed] of Object.entries(entrant.board)) {
      const least = key === "weak" ? 0 : 1;
      board[key] = Number(typed);
      if (!Number.isInteger(board[key]) || board[key] < least) {
        const name = entrant.name.trim() || `Player ${place + 1}`;
        throw new Error(tr("{name}: \"{box}\" must be a number from {least} to 99, or empty.", { name, box: NUMBERS[key], least }));
      }
    }
    return { ...entrant, board };
  }

  const note = tr(
    "From each wrestler's board, copy the starting health, the health at which a pin is allowed, and each move's step on the special track. An empty box gets a stand-in number.",
  );
  const players = roster(root, shell, { fewest: 2, most: 8, last, knownPlayers, note, card });
  root.append(suggestions(KNOWN, Object.keys(remembered)));
  return { read: () => ({ players: players().map(checked), options: {} }) };
}
