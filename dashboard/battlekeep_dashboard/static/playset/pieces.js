// What is in the box, and what players call each piece. The figures are described in the hub's
// games/playset/pieces.py, and each page's template carries them as JSON.

const PIECES = JSON.parse(document.getElementById("pieces").textContent);
const BY_ID = new Map(PIECES.map((piece) => [piece.id, piece]));
const idsWhere = (test) => PIECES.filter(test).map((piece) => piece.id);
const perArmy = (find) => ({ red: find("red"), blue: find("blue") });

export const ARMIES = ["red", "blue"];
export const ARMY_NAME = { red: "Red", blue: "Blue" };
export const ENEMY = { red: "blue", blue: "red" };

// The rest of the page knows a figure by his id, such as "blue-gate".
export const FIGURES = PIECES.map((piece) => piece.id);
export const GENERALS = perArmy((army) => idsWhere((piece) => piece.army === army && piece.general)[0]);
export const WALKERS = perArmy((army) => idsWhere((piece) => piece.army === army && !piece.target));

export const armyOf = (figure) => BY_ID.get(figure).army;
/** The target that throws him, by its usual input name. Null for a walker. */
export const targetOf = (figure) => BY_ID.get(figure).target;
export const isWalker = (figure) => !targetOf(figure);
export const isGeneral = (figure) => BY_ID.get(figure).general;

const LONGEST_NAME = 12;
const titleOf = (figure) => BY_ID.get(figure).name.replace(`${ARMY_NAME[armyOf(figure)]}'s `, "");

/** A player's name, cut short if it would crowd out the rest of a sentence. */
export function shortName(name) {
  const letters = Array.from(name);
  return letters.length > LONGEST_NAME ? `${letters.slice(0, LONGEST_NAME - 2).join("").trim()}…` : name;
}

/** One of the hub's sentences, with the players' names cut short. */
export const withShortNames = (text, owners) => ARMIES.reduce((cut, army) => cut.split(owners[army]).join(shortName(owners[army])), text);

/** Such as "Red's walker 3". With `owners`, which is a game's `names`, such as "Ben's General". */
export const nameOf = (figure, owners = ARMY_NAME) => `${shortName(owners[armyOf(figure)])}'s ${titleOf(figure)}`;

/** The figures that the same target throws, this one included. */
export const thrownWith = (figure) => (isWalker(figure) ? [figure] : idsWhere((piece) => piece.target === targetOf(figure)));

/** A few figures by name and the rest as a count, to fit on a line or two. `owners` is as for `nameOf`. */
export function namesOf(figures, owners) {
  const [first, second] = figures;
  if (figures.length > 2) return `${nameOf(first, owners)} and ${figures.length - 1} others`;
  if (second && armyOf(first) === armyOf(second)) return `${nameOf(first, owners)} and ${titleOf(second)}`;
  return figures.map((figure) => nameOf(figure, owners)).join(" and ");
}
