// A playset while a parent is changing it: `name`, `sides`, a list of `figures`, and a `photo` or null.
// A saved figure's `key` is his id. One who `isNew` gets his id when he is saved, since by then he has his name.

import { tr } from "../lib/language.js";
import { ARMIES, ENEMY } from "../playset/pieces.js";

export const MAX_FIGURES_A_SIDE = 30;
const MAX_ID_LETTERS = 16;

/** The table's own playset, or an empty one in place of the built-in set. */
export function newDraft({ playset, picture }) {
  if (playset.built_in) return { name: "", sides: { red: "", blue: "" }, figures: [], photo: null };
  return {
    name: playset.name,
    sides: { ...playset.sides },
    figures: Object.entries(playset.figures).map(([key, figure]) => ({ key, ...figure })),
    photo: picture && { url: `/api/playset/picture?v=${encodeURIComponent(picture)}` },
  };
}

export const figuresOn = (draft, side) => draft.figures.filter((figure) => figure.side === side);

/** What a figure is called until somebody names him. */
const standIn = (side, number) => (side === "red" ? tr("Red {number}", { number }) : tr("Blue {number}", { number }));

export const isUnnamed = ({ name }) => ARMIES.some((side) => name === standIn(side, Number(name.replace(/\D/g, ""))));

export function freeName(draft, side) {
  let number = 1;
  while (draft.figures.some((figure) => figure.name === standIn(side, number))) number += 1;
  return standIn(side, number);
}

/** `at` is in fractions of the picture, and may lie outside it. */
export function move(figure, at) {
  figure.at = at.map((fraction) => Math.round(1000 * Math.max(0, Math.min(fraction, 1))) / 1000);
}

export function addFigure(draft, side, at) {
  const figure = { key: Math.random().toString(36).slice(2, 6), isNew: true, side, name: freeName(draft, side), leader: false, walks: false };
  move(figure, at);
  draft.figures.push(figure);
  return figure;
}

/** A side has one leader at most, so the crown leaves whoever had it. */
export function toggleLeader(draft, chosen) {
  const leads = !chosen.leader;
  for (const figure of figuresOn(draft, chosen.side)) figure.leader = leads && figure === chosen;
}

export function changeSide(draft, figure) {
  const side = ENEMY[figure.side];
  if (isUnnamed(figure)) figure.name = freeName(draft, side);
  if (figuresOn(draft, side).some((other) => other.leader)) figure.leader = false;
  figure.side = side;
}

export const emptySide = (draft) => ARMIES.find((side) => figuresOn(draft, side).length === 0);

/** Whether a photo has just been chosen, and the figures of the `saved` playset all stand where they did. */
export function hasNewPhotoUnderOldMarkers({ photo, figures }, saved) {
  const kept = saved.built_in ? [] : figures.filter(({ key }) => key in saved.figures);
  return Boolean(photo && photo.jpeg) && kept.length > 0 && kept.every(({ key, at }) => String(at) === String(saved.figures[key].at));
}

/** Such as "the-cook-k7qa". Sensors are wired to ids, so the random `key` keeps him from inheriting a removed namesake's. */
function newId({ key, name, side }) {
  const words = name.toLowerCase().normalize("NFD").replace(/[\u0300-\u036f]/g, "").slice(0, MAX_ID_LETTERS).match(/[a-z0-9]+/g);
  return [...(words || [side]), key].join("-");
}

/** As POST /api/table takes it. Whatever is blank or false is left out, and gets the hub's default. */
export function asPlayset({ name, sides, figures }) {
  const filled = (fields) => Object.assign({}, ...Object.entries(fields).map(([key, value]) => value && { [key]: value }));
  const entry = ({ key, isNew, ...figure }) => ({ [isNew ? newId({ key, ...figure }) : key]: filled(figure) });
  return filled({
    name: name.trim(),
    sides: filled({ red: sides.red.trim(), blue: sides.blue.trim() }),
    figures: Object.assign({}, ...figures.map(entry)),
  });
}
