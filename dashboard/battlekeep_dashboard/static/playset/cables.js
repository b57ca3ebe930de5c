// Naming and picturing the cables in a game's `pulled_cables`. Only the hub can tell a pulled cable from sprung targets.

import { s } from "../lib/dom.js";
import { tr } from "../lib/language.js";
import { fromMarkup, picture } from "./art.js";
import { armyOf, isWalker } from "./pieces.js";

const PLUG = `<path d="M-27 30q-5-20 5-24" fill="none" stroke-width="6"/>
  <rect x="3" y="-6" width="11" height="19" fill="#d5dde6"/><path d="M8-1h6m-6 5h6m-6 5h6" stroke="#c99400"/>
  <rect x="-24" y="-11" width="28" height="29" rx="4" fill="currentColor"/>
  <path d="M36-15H24v7h6v23h-6v7h12z" fill="#2f7d46"/><path d="M-4-23H18m-6-6l7 6-7 6" fill="none" stroke-width="3.4"/>`;

export const sameCable = (a, b) => a.node === b.node && a.cable === b.cable;

/** The cables that seem to be out and have any of these figures on them. */
export const pulledCables = (game, figures) => game.pulled_cables.filter((cable) => cable.figures.some((figure) => figures.includes(figure)));

export const pluggedIn = (cables) => (cables.length > 1 ? tr("Are the cables plugged in?") : tr("Is the {cable} cable plugged in?", { cable: cables[0].cable }));

/** What to do about them, after `pluggedIn` has asked. */
export function ifPluggedIn(cables) {
  if (cables.length > 1) return tr("Check these: {cables}. Then set their figures up.", { cables: cables.map(({ cable }) => cable).join(", ") });
  return cables[0].figures.every(isWalker) ? tr("If so, stand the walkers up.") : tr("If so, set its targets.");
}

/** A plug beside its socket, with the colour and the letter of its printed label. */
export const plug = ({ cable, figures }) =>
  picture(
    "-33 -34 72 68",
    s("g", { class: `cc-${armyOf(figures[0])}` }, fromMarkup(PLUG)),
    s("text", { x: -10, y: 11, "font-size": 21, "font-weight": 900, "text-anchor": "middle", fill: "#fff" }, cable[0].toUpperCase()),
  );
