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
/** Such as "Blue's General" or "Red's walker 3". */
export const nameOf = (figure) => BY_ID.get(figure).name;

/** The figures that the same target throws, this one included. */
export const thrownWith = (figure) => (isWalker(figure) ? [figure] : idsWhere((piece) => piece.target === targetOf(figure)));

/** A few figures by name and the rest as a count, to fit on a line or two. */
export function namesOf(figures) {
  const names = figures.map(nameOf);
  if (names.length > 2) return `${names[0]} and ${names.length - 1} more`;
  return names.join(" and ").replace(/^(\w+'s )(.* and )\1/, "$1$2");
}
