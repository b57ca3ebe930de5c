// The playset on show: who its figures are, and what players call them. The rest of the page knows a figure only by
// his id, and asks here. The exported lists change when `usePlayset` is called, so read them afresh: never keep a copy.

import { listed, tr, trContext, trPlural } from "../lib/language.js";

export const ARMIES = ["red", "blue"];
export const ENEMY = { red: "blue", blue: "red" };

export const COLOURS = { red: "Red", blue: "Blue" };
const perArmy = (find) => ({ red: find("red"), blue: find("blue") });

// Each page's template carries the built-in figures as JSON.
const BUILT_IN_PIECES = JSON.parse(document.getElementById("pieces").textContent).map((piece) => ({ ...piece, builtIn: true }));

let pieces;
let byId;

/** False for a family's own playset, whose figures are drawn as tokens. */
export let BUILT_IN;
/** What people call each side. */
export let ARMY_NAME;
export let FIGURES;
/** Each army's leader. In a family's own playset, an army may have none. */
export let GENERALS;
export let WALKERS;

const idsWhere = (test) => pieces.filter(test).map((piece) => piece.id);

const ownPiece = ([id, { side, name, leader, walks, at }]) => ({ id, army: side, name, general: leader, target: walks ? null : id, at });

/** `playset` is one from the state. With none, it is the built-in one. */
export function usePlayset(playset) {
  BUILT_IN = !playset || playset.built_in;
  pieces = BUILT_IN ? BUILT_IN_PIECES : Object.entries(playset.figures).map(ownPiece);
  // The built-in figures are always known, because the pictures in the rules show them.
  byId = new Map([...BUILT_IN_PIECES, ...pieces].map((piece) => [piece.id, piece]));
  ARMY_NAME = playset ? playset.sides : COLOURS;
  FIGURES = idsWhere(() => true);
  GENERALS = perArmy((army) => idsWhere((piece) => piece.army === army && piece.general)[0]);
  WALKERS = perArmy((army) => idsWhere((piece) => piece.army === army && !piece.target));
}

usePlayset(null);

export const armyOf = (figure) => byId.get(figure).army;
export const figuresIn = (army) => idsWhere((piece) => piece.army === army);
/** The figure whose picture stands for an army: its leader, or else its first figure. */
export const faceOf = (army) => GENERALS[army] || figuresIn(army)[0];
/** The usual input name of the target that throws him. Null for a walker. */
export const targetOf = (figure) => byId.get(figure).target;
export const isWalker = (figure) => !targetOf(figure);
export const isGeneral = (figure) => byId.get(figure).general;
export const isBuiltIn = (figure) => Boolean(byId.get(figure).builtIn);
/** Where a figure of a family's own playset stands, as `[x, y]` in fractions of the picture. */
export const placeOf = (figure) => byId.get(figure).at;

/** The number that a walker and his arrows wear. Each army counts from 1. */
export function walkerNumber(figure) {
  const walkers = (isBuiltIn(figure) ? BUILT_IN_PIECES : pieces).filter((piece) => piece.army === armyOf(figure) && !piece.target);
  return walkers.indexOf(byId.get(figure)) + 1;
}

const LONGEST_NAME = 12;
const titleOf = (figure) => byId.get(figure).name;
const owned = (title, army, owners) => tr("{owner}'s {figure}", { owner: shortName(owners[army]), figure: title });
const ownedInHeading = (title, army, owners) => trContext("heading: begins with a capital", "{owner}'s {figure}", { owner: shortName(owners[army]), figure: title });

/** A player's name, cut short if it would crowd out the rest of a sentence. */
export function shortName(name) {
  const letters = Array.from(name);
  return letters.length > LONGEST_NAME ? `${letters.slice(0, LONGEST_NAME - 2).join("").trim()}…` : name;
}

/** Such as "Red's walker 3". With `owners`, which is a game's `names`, such as "Ben's General". A family's own figure goes by the name that they gave him. */
export const nameOf = (figure, owners = ARMY_NAME) => (isBuiltIn(figure) ? owned(titleOf(figure), armyOf(figure), owners) : titleOf(figure));

/** The figures that the same target throws, this one included. */
export const thrownWith = (figure) => (isWalker(figure) ? [figure] : idsWhere((piece) => piece.target === targetOf(figure)));

/** A few figures by name and the rest as a count, to fit on a line or two. `owners` is as for `nameOf`. */
export function namesOf(figures, owners = ARMY_NAME, ownFirst = owned) {
  const [first, second] = figures;
  const name = (figure) => (figure === first && isBuiltIn(figure) ? ownFirst(titleOf(figure), armyOf(figure), owners) : nameOf(figure, owners));
  if (figures.length > 2) return trPlural("{figure} and {count} other", "{figure} and {count} others", figures.length - 1, { figure: name(first) });
  if (second && isBuiltIn(first) && armyOf(first) === armyOf(second)) return ownFirst(listed(figures.map(titleOf)), armyOf(first), owners);
  return listed(figures.map(name));
}

/** `namesOf`, to stand alone: "El General de Ben", where a sentence has "el General de Ben". Typed names stay as typed. */
export const headingOf = (figures, owners) => namesOf(figures, owners, ownedInHeading);
