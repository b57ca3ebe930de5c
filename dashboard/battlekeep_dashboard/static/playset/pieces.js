// What is in the box, and what players call each piece.

export const ARMIES = ["red", "blue"];
export const COLOUR = { red: "Red", blue: "Blue" };
export const ENEMY = { red: "blue", blue: "red" };

/** Each target's usual input name, and the figures that it throws. */
export const TRIGGERS = {
  "tower-1": ["blue-tower-1"],
  "tower-2": ["blue-tower-2"],
  "keep-doors": ["blue-general"],
  "keep-ledge": ["blue-ledge-1", "blue-ledge-2"],
  "wall-left": ["blue-wall-left"],
  "wall-middle": ["blue-wall-middle"],
  "wall-right": ["blue-wall-right"],
  gate: ["blue-gate"],
  "barrier-left": ["red-barrier-left"],
  "barrier-centre": ["red-general"],
  "barrier-right": ["red-barrier-right"],
  "shield-1": ["red-shield-1"],
  "shield-2": ["red-shield-2"],
  "shield-3": ["red-shield-3"],
  "shield-4": ["red-shield-4"],
};

export const WALKERS = {
  red: [1, 2, 3, 4, 5, 6].map((n) => `red-walker-${n}`),
  blue: [1, 2, 3, 4].map((n) => `blue-walker-${n}`),
};

export const FIGURES = [].concat(...Object.values(TRIGGERS), WALKERS.blue, WALKERS.red);

export const armyOf = (figure) => figure.split("-")[0];
export const isWalker = (figure) => figure.includes("-walker-");
export const isGeneral = (figure) => figure.endsWith("-general");

/** The figures that the same target throws, this one included. */
export const thrownWith = (figure) => Object.values(TRIGGERS).find((thrown) => thrown.includes(figure)) || [figure];

/** "Blue's General", "Red's walker 3", "Blue's tower soldier 1", "Blue's left wall soldier". */
export function label(figure) {
  const [army, post, which] = figure.split("-");
  const owner = `${COLOUR[army]}'s`;
  if (isGeneral(figure)) return `${owner} General`;
  if (isWalker(figure)) return `${owner} walker ${which}`;
  if (!which) return `${owner} ${post} soldier`;
  return Number(which) ? `${owner} ${post} soldier ${which}` : `${owner} ${which} ${post} soldier`;
}

/** A few figures by name and the rest as a count, to fit on a line or two. */
export function labels(figures) {
  const names = figures.map(label);
  if (names.length > 2) return `${names[0]} and ${names.length - 1} more`;
  return names.join(" and ").replace(/^(\w+'s )(.* and )\1/, "$1$2");
}
