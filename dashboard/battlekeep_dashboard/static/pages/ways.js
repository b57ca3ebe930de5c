// The ways to play, as New game shows them: one for each kind of game, and free fire, which is Castle Combat with an option.

import { die } from "../lib/dice.js";
import { h } from "../lib/dom.js";
import { tr } from "../lib/language.js";
import { DEFAULT_KIND, gameFile } from "../app/load.js";
import { defaultFirst } from "./parts.js";

const FREE_FIRE = "free-fire";
const PRACTICE = "target-practice";
const SPOKEN = {
  [FREE_FIRE]: tr("Both of you shoot at once. No dice!"),
  [DEFAULT_KIND]: tr("Roll the dice, and take turns."),
  [PRACTICE]: tr("Knock them all down. You can play alone!"),
};
const DICE_GAME = tr("A game with dice, and no castle.");

/** The `id` of the way in which a game is being played. */
export const wayOf = (game) => (game.kind === DEFAULT_KIND && game.options.free_fire ? FREE_FIRE : game.kind);

/** Each of the hub's `kinds` with an `id`, a `picture` and words to be `spoken`. Those played on the castle come first. */
export function waysToPlay(kinds) {
  const [classic, ...others] = defaultFirst(kinds).map((entry) => ({ ...entry, id: entry.kind, file: "icon.svg" }));
  const freeFire = { ...classic, id: FREE_FIRE, title: tr("Free fire"), file: "free-fire.svg", options: { free_fire: true } };
  const ways = [freeFire, classic, ...others.filter(({ id }) => id === PRACTICE), ...others.filter(({ id }) => id !== PRACTICE)];
  return ways.map((way) => ({
    ...way,
    picture: [h("img", { src: gameFile(way.kind, way.file), alt: "" }), ![FREE_FIRE, PRACTICE].includes(way.id) && die(3)],
    spoken: `${way.title}. ${SPOKEN[way.id] || DICE_GAME}`,
  }));
}
