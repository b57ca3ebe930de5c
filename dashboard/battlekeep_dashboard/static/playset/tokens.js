// A figure of a family's own playset, drawn as a token that a child can tell from the others without reading.
// Red's are round and Blue's are square. Each has an emblem, which moves to its corner when there is a photo.

import { cutOut, PHOTO } from "./photo.js";
import { armyOf, figuresIn, isGeneral, isWalker, walkerNumber } from "./pieces.js";

// Each is about 26 wide, around its centre.
const EMBLEMS = {
  star: `<path d="M0-14l4 9l10 1l-7.5 6.5l2.3 9.5L0 7l-8.8 5l2.3-9.5L-14-4l10-1z" fill="#f6c344"/>`,
  fish: `<path d="M-14 0Q-4-15 7-2l7-6V8L7 2Q-4 15-14 0z" fill="#ff8c2e"/><path d="M-7-2h.1" stroke-width="3"/>`,
  tree: `<path d="M-2 14V8h4v6z" fill="#9a6433"/><path d="M-12 9l7-10h-4L0-15L9-1H5l7 10z" fill="#3fb04f"/>`,
  heart: `<path d="M0 13C-24-3-10-19 0-7C10-19 24-3 0 13z" fill="#ff7a9c"/>`,
  boat: `<path d="M-13 5h26l-5 7H-8z" fill="#c98a4b"/><path d="M-1 2v-17L11 2zM-4 2v-11l-7 11z" fill="#fff"/>`,
  cat: `<path d="M-11-12l7 5h8l7-5q5 24-11 24t-11-24z" fill="#b9bccb"/><path d="M-5 0h.1M5 0h.1M0 5h.1" stroke-width="3.2"/>`,
  drop: `<path d="M0-15Q10-1 10 4a10 9.5 0 0 1-20 0Q-10-1 0-15z" fill="#4fc3f7"/>`,
  key: `<path d="M-3-2.5h17V8h-4V3H7v4H4V3h-7z" fill="#d9a35e"/><circle cx="-7" r="7" fill="#d9a35e"/><circle cx="-8" r="1.6"/>`,
  moon: `<path d="M3-13a13 13 0 1 0 9 18A11 11 0 0 1 3-13z" fill="#cdb4ff"/>`,
  house: `<path d="M-9 12V-1H9v13z" fill="#ffe9a8"/><path d="M-14 0L0-14L14 0z" fill="#e2574c"/><path d="M-2 12V5h4v7z"/>`,
  flower: `<path d="M-4-5a6 6 0 1 1 8 0a6 6 0 1 1 3 7a6 6 0 1 1-7 5a6 6 0 1 1-7-5a6 6 0 1 1 3-7z" fill="#e879f9"/><circle r="3.5" fill="#ffe873"/>`,
  lightning: `<path d="M5-15L-10 3h8l-3 12L10-3H2z" fill="#ffee58"/>`,
  apple: `<path d="M0-6C14-14 16 16 0 12C-16 16-14-14 0-6z" fill="#ef4136"/><path d="M0-6q0-9 8-8q-1 6-8 8z" fill="#3fb04f"/>`,
  car: `<path d="M-14 6v-7l5-2l3-6H5l4 6l5 2v7z" fill="#26c6b0"/><circle cx="-7" cy="6" r="4" fill="#fff"/><circle cx="7" cy="6" r="4" fill="#fff"/>`,
  ghost: `<path d="M-10 13V-3a10 10 0 0 1 20 0v16L5 9l-5 4l-5-4z" fill="#fff"/><path d="M-4-4v2m8-2v2" stroke-width="3"/>`,
};
const SHAPES = Object.values(EMBLEMS);
const GROUNDS = ["#fff6df", "#1c2340"];

const FRAMES = {
  red: `<circle r="25" fill="currentColor" stroke="#fff"/>`,
  blue: `<rect x="-24" y="-24" width="48" height="48" rx="9" fill="currentColor" stroke="#fff"/>`,
};
const CROWN = `<path d="M-11-20l-3-14l8 6l6-9l6 9l8-6l-3 14z" fill="#f6c344"/>`;
// Shown when he is down. It keeps to a corner, because a child must still know him in the roll call.
const CROSS = `<g class="cc-dazed"><circle cx="-20" cy="-20" r="13" fill="#2b1d12"/>
  <path d="M-26-26l12 12m0-12l-12 12" stroke="#fff" stroke-width="4"/></g>`;

/** The shapes on two grounds make 30 for an army. Blue takes them from the other end, so that small armies share none. */
function emblem(figure) {
  const army = armyOf(figure);
  const place = figuresIn(army).indexOf(figure);
  const shape = army === "red" ? place % SHAPES.length : SHAPES.length - 1 - (place % SHAPES.length);
  return `<circle r="19" fill="${GROUNDS[Math.floor(place / SHAPES.length)]}"/>${SHAPES[shape]}`;
}

const photoWithEmblem = (figure) => `<image xmlns:xlink="http://www.w3.org/1999/xlink" xlink:href="${cutOut(figure)}"
  x="-20.5" y="-20.5" width="41" height="41"/><g class="cc-emblem" transform="translate(-16 16) scale(.52)">${emblem(figure)}</g>`;

const numberTag = (number) => `<circle cx="17" cy="17" r="9" fill="#fff"/>
  <text x="17" y="21.5" font-size="13" font-weight="900" text-anchor="middle" fill="#2b1d12" stroke="none">${number}</text>`;

/** The markup of his token, standing on its origin. Nothing in it was typed by a user. */
export function token(figure) {
  const parts = [
    FRAMES[armyOf(figure)],
    PHOTO ? photoWithEmblem(figure) : emblem(figure),
    isGeneral(figure) ? CROWN : "",
    isWalker(figure) ? numberTag(walkerNumber(figure)) : "",
    CROSS,
  ];
  return `<g transform="translate(0 -24)">${parts.join("")}</g>`;
}
