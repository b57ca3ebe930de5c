// The soldiers and the small things around them. A figure's origin is between his feet, and his army's colour is
// currentColor, so that one CSS rule greys him when he falls.

import { s } from "../lib/dom.js";
import { armyOf, isBuiltIn, isGeneral, isWalker, walkerNumber } from "./pieces.js";
import { token } from "./tokens.js";

export const INK = "#2b1d12";
const STEEL = "#d5dde6";
const GOLD = "#f6c344";
const SKIN = "#ffd2a6";
const WOOD = "#9a6433";

const parsed = new Map();

/** An outlined drawing from fixed markup. Nothing that a player typed may be passed here. */
export function fromMarkup(markup) {
  if (!parsed.has(markup)) {
    const source = `<g xmlns="http://www.w3.org/2000/svg" stroke="${INK}" stroke-width="1.6"
      stroke-linejoin="round" stroke-linecap="round">${markup}</g>`;
    parsed.set(markup, new DOMParser().parseFromString(source, "image/svg+xml").documentElement);
  }
  return document.importNode(parsed.get(markup), true);
}

/** Puts drawings at `{x, y}`, scaled by its `size` if it has one. */
export const at = (point, ...children) =>
  s("g", { transform: `translate(${point.x.toFixed(1)} ${point.y.toFixed(1)}) scale(${point.size || 1})` }, children);

/** An <svg> around drawings, to go in HTML. Screen readers skip it, so put words beside it. */
export const picture = (viewBox, ...children) =>
  s("svg", { class: "cc-picture", viewBox, "aria-hidden": "true", focusable: "false" }, children);

const LEGS = `<path d="M-8-10v6q-4 1-4 4h10v-10zM8-10v6q4 1 4 4H2v-10z" fill="#5b4030"/>`;
const TUNIC = `<path d="M-9-29h18l4 20q-13 4-26 0z" fill="currentColor"/><path d="M-11-15h22" stroke-width="2.6"/>`;
const CAPE = `<path d="M-9-30Q-22-16-23-2q23 4 46 0Q22-16 9-30z" fill="currentColor"/>
  <path d="M-22-5q22 4 44 0" fill="none" stroke="#fff" stroke-width="2.4"/>`;
const FACE = `<circle cy="-36" r="10.5" fill="${SKIN}"/>
  <path class="cc-awake" d="M-4-36.5v1.5m8-1.5v1.5" stroke-width="2.8"/>
  <path class="cc-dazed" d="M-6-38l4 4m0-4l-4 4m8-4l4 4m0-4l-4 4" stroke-width="1.3"/>`;
const HAND = `<circle cx="-15" cy="-20" r="3.4" fill="${SKIN}"/>`;
const pole = (top) => `<path d="M-16-3V${top}" stroke-width="4.4"/><path d="M-16-3V${top}" stroke="${WOOD}"/>`;

// Blue is tall and pointed: a plume, a spear, a kite shield. Red is wide and round: horns, a beard, a round shield.
const knightHelm = (metal) => `<path d="M-12-28v-11q0-11 12-13q12 2 12 13v11l-4 1v-13H-8v13z" fill="${metal}"/>
  <path d="M-2.5-31q2.5 2 5 0" fill="none" stroke-width="1.2"/>`;
const kiteShield = (rim) => `<path d="M3-27q9-3 18 0q1 15-9 23Q2-12 3-27z" fill="${rim}"/>`;
const beard = (hair) => `<path d="M-11-35q4 4 11 2q7 2 11-2q2 10-5 12l-6 5l-6-5q-7-2-5-12z" fill="${hair}"/>
  <path d="M-2.5-29h5" stroke-width="1.3"/>`;
const hornedHelm = (horn, metal) => `<path d="M-9-41q-13-2-10-17q3 8 12 10zM9-41q13-2 10-17q-3 8-12 10z" fill="${horn}"/>
  <path d="M-12-40q0-12 12-12t12 12z" fill="currentColor"/><path d="M-12.5-43h25v3.6h-25z" fill="${metal}"/>`;
const roundShield = (rim) => `<circle cx="12" cy="-16" r="10" fill="${rim}"/>`;
const sword = `<path d="M-19-25l-3-24l2-6l4 5l2 24z" fill="#fff"/><path d="M-22-24l11-1.5" stroke-width="3.4"/>`;
const star = `<path d="M12-23l2 4.5l5 .5l-3.8 3.2l1.2 4.8l-4.4-2.6l-4.4 2.6l1.2-4.8L5-18l5-.5z"
  fill="currentColor" stroke="none"/>`;

const LOOKS = {
  blue: {
    soldier: `${pole(-46)}<path d="M-16-60q6 9 0 15q-6-6 0-15z" fill="${STEEL}"/>${LEGS}${TUNIC}${HAND}
      <path d="M-2-50q-2-12 9-11q8 1 9 10q-5-4-9-2z" fill="currentColor"/>${FACE}${knightHelm(STEEL)}${kiteShield("#fff")}`,
    emblem: `<path d="M12-25v16m-6-11h12" stroke="currentColor" stroke-width="3.4" stroke-linecap="butt"/>`,
    general: `${CAPE}${LEGS}${TUNIC}${sword}${HAND}${FACE}${knightHelm(STEEL)}
      <path d="M-11-44l-3-14l8 6l6-9l6 9l8-6l-3 14z" fill="${GOLD}"/>${kiteShield(GOLD)}${star}`,
  },
  red: {
    soldier: `${pole(-38)}<path d="M-16-36l-8-4q-4 7 0 14l8-4z" fill="${STEEL}"/>${LEGS}${TUNIC}${HAND}
      ${FACE}${beard("#f09a36")}${hornedHelm("#fff6df", STEEL)}${roundShield("#fff6df")}`,
    emblem: `<circle cx="12" cy="-16" r="5" fill="${GOLD}" stroke="currentColor" stroke-width="3.4"/>`,
    general: `${CAPE}${LEGS}${TUNIC}${sword}${HAND}${FACE}${beard("#f4f1ea")}
      <path d="M-6-49l-2-9l5 3l3-6l3 6l5-3l-2 9z" fill="${GOLD}"/>${hornedHelm(GOLD, GOLD)}${roundShield(GOLD)}${star}`,
  },
};

/** Any figure of any playset, about 48 wide and 60 tall. A walker wears his number. */
export function soldier(figure) {
  const army = armyOf(figure);
  if (!isBuiltIn(figure)) return s("g", { class: `cc-body cc-token cc-${army}` }, fromMarkup(token(figure)));
  const looks = LOOKS[army];
  const number = `<text x="12" y="-11.5" font-size="15" font-weight="900" text-anchor="middle" fill="${INK}"
    stroke="none">${walkerNumber(figure)}</text>`;
  const markup = isGeneral(figure)
    ? `<g transform="scale(1.1)">${looks.general}</g>`
    : looks.soldier + (isWalker(figure) ? number : looks.emblem);
  return s("g", { class: `cc-body cc-${army}` }, fromMarkup(markup));
}

export const fallenSoldier = (figure) => s("g", { class: "down" }, soldier(figure));

export const portrait = (figure) => picture("-30 -70 60 74", soldier(figure));

function spikes(outer, inner, count) {
  const points = [];
  for (let n = 0; n < count * 2; n += 1) {
    const reach = n % 2 ? inner : outer * (n % 4 ? 0.82 : 1);
    const angle = (n * Math.PI) / count;
    points.push(`${(reach * Math.cos(angle)).toFixed(1)},${(reach * Math.sin(angle)).toFixed(1)}`);
  }
  return points.join(" ");
}

const wheel = (x) => `<circle cx="${x}" cy="-7" r="7" fill="${WOOD}"/><circle cx="${x}" cy="-7" r="1.5" fill="${GOLD}"/>`;
const badge = (fill, mark) => `<circle r="11" fill="${fill}" stroke="#fff" stroke-width="2"/>${mark}`;

const SPRITES = {
  burst: `<polygon points="${spikes(28, 15, 10)}" fill="#ff7a1a"/><polygon points="${spikes(18, 9, 8)}" fill="#ffe873" stroke="none"/>`,
  wreck: `<path d="M-20-3l7 3l6-4l8 3l7-3l12 2l-4 9l-6 1l-4 9l-7-5l-7 4l-3-8l-6-1z" fill="#3a2c28"/>
    <path d="M6 17l3 6l-3 5M-15 9l-6 6m37-8l6 5" fill="none"/>`,
  pine: `<path d="M-3 0v-10h6V0z" fill="#7a4a22"/><path d="M-19-9l10-15h-6l10-14h-4l9-16l9 16H5l10 14H9l10 15q-19 5-38 0z" fill="#26804a"/>
    <path d="M-1-46l-3 6m-1 7l-4 6m1 7l-5 7" stroke="#6cc47c" fill="none" stroke-width="2"/>`,
  oak: `<path d="M-5 0q3-8 1-18h8Q2-8 5 0z" fill="#7a4a22"/>
    <path d="M-12-15q-12-2-9-14q-3-12 9-13q4-11 15-7q12-2 13 10q10 6 4 15q-1 10-12 9q-10 4-20 0z" fill="#3f9e45"/>
    <path d="M-13-33q1-6 7-5m6-4q5-2 8 1" stroke="#96dc7e" fill="none" stroke-width="2.4"/>
    <path d="M9-27h.1M-8-23h.1" stroke="#ffd75e" stroke-width="4"/>`,
  cannon: `<path d="M-17-12q-3-9 5-12l28-9l4 11l-28 13q-6 2-9-3z" fill="#454b59"/><path d="M14-34l4-1l5 13l-4 2z" fill="${GOLD}"/>
    <path d="M-20 0l14-12l6 6L-12 0z" fill="currentColor"/>${wheel(-1)}`,
  catapult: `<path d="M6-11l-20-19" stroke-width="5"/><path d="M6-11l-20-19" stroke="#d9a35e" stroke-width="2.4"/>
    <circle cx="-15" cy="-36" r="4.5" fill="#454b59"/><path d="M-23-34h14q-1 7-7 7t-7-7z" fill="#d9a35e"/>
    <path d="M-18-14H2l5-14h5l5 14v6h-35z" fill="currentColor"/>${wheel(-11)}${wheel(11)}`,
  flag: `<path d="M0 0v-34" stroke-width="2.4"/><path d="M1-34q10-2 22 5q-9 1-10 5q-6 3-12 2z" fill="currentColor"/>
    <circle cy="-35" r="2.4" fill="${GOLD}"/>`,
  ball: `<circle r="10" fill="#454b59"/><path d="M-6-2q1-4 5-4" stroke="#fff" fill="none" stroke-width="2"/>`,
  miss: `<path d="M-24 6Q-10-26 10-6" fill="none" stroke-dasharray="1 6" stroke-width="3"/>
    <path d="M0 18q-6-7 2-9q14-4 24 0q6 6-2 9z" fill="#d9c9a3"/><circle cx="14" cy="3" r="8" fill="#454b59"/>`,
  // This means "a hand was among the figures". To tell a player what to do, use `tap` or `raise`.
  hand: `<path d="M-9 20Q-14 12-21 2q2-6 8-1l3 3v-20q3-5 6 0v-4q3-5 6 0v3q3-5 6 0v5q3-5 6 0V8q0 8-4 12z" fill="${SKIN}"/>
    <path d="M-4-16V-2m6-15v15m6-10v11" fill="none"/>`,
  raise: `<path d="M-20 22Q4 22 4-4H-6L10-24L26-4H16Q16 26-20 22z" fill="#e8590c"/>`,
  table: `<g transform="rotate(-7)"><path d="M-15 0v18h5V0m20 0v18h5V0" fill="#7a4a22"/><path d="M-20-7h40v7h-40z" fill="#d9a35e"/></g>
    <path d="M-25-3q-3 6 0 12M25-9q3 6 0 12M-10-14l-3-6m13 4v-7m10 6l3-6" fill="none" stroke-width="2.2"/>`,
  clock: `<circle r="19" fill="#fff" stroke-width="3"/><path d="M0-12V0l8 6" fill="none" stroke-width="3"/>`,
  heart: `<path d="M0 17C-26-1-15-23 0-10C15-23 26-1 0 17z" fill="#ff7a9c"/>`,
  swap: `<path d="M-16-8h30m-8-8l8 8l-8 8M16 10h-30m8-8l-8 8l8 8" fill="none" stroke="currentColor" stroke-width="4"/>`,
  yes: badge("#2c7a3a", `<path d="M-5 0l4 4l6-8" fill="none" stroke="#fff" stroke-width="3"/>`),
  no: badge("#5b4030", `<path d="M-4-4l8 8m0-8l-8 8" stroke="#fff" stroke-width="3"/>`),
  unset: badge("#e8590c", `<path d="M0-6v7m0 5v.1" stroke="#fff" stroke-width="3.4"/>`),
  ask: badge(GOLD, `<path d="M-3.5-3q0-4 3.8-4q5 1 2.7 5q-3 2-3 4m0 4.5v.1" fill="none" stroke-width="2.6"/>`),
  unsure: `<circle r="10" fill="#fff" stroke="#6d3fc0" stroke-width="2.4" stroke-dasharray="4 3.85"/>
    <path d="M-3-2.6q0-3.4 3.2-3.4q4.3.8 2.3 4.2q-2.5 1.7-2.5 3.4m0 4v.1" fill="none" stroke="#6d3fc0" stroke-width="2.4"/>`,
  tap: badge("#2a355c", `<circle cx="-1" cy="-3.5" r="4.4" fill="${GOLD}" stroke="none"/>
    <path d="M-3 5V-3.5a2 2 0 0 1 4 0V2.5l5 1q2 .5 1.5 3L6 12h-8l-5-6q1-2.5 4 0z" fill="#fff" stroke-width="1"/>`),
  rest: badge("#59627f", `<path d="M-4-4h8l-8 8h8" fill="none" stroke="#fff" stroke-width="2.4"/>`),
  arrow: `<circle cy="2.5" r="21" fill="${INK}"/><circle class="cc-cap" r="21" stroke-width="2"/>`,
  pointer: `<path d="M-11-4.5H0V-12L13 0L0 12V4.5h-11z" fill="currentColor" stroke="none"/>`,
};

/** One of the small fixed drawings above, by name. */
export const sprite = (name) => fromMarkup(SPRITES[name]);

const ICON_BOX = { yes: 13, no: 13, ball: 12, tap: 13, unset: 13, ask: 13, unsure: 13, rest: 13, pointer: 15 };

/** A sprite that is centred on its origin, as a picture for a button. */
export function icon(name) {
  const half = ICON_BOX[name] || 29;
  return picture(`${-half} ${-half} ${half * 2} ${half * 2}`, sprite(name));
}
