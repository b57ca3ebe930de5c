// A cable that may be unplugged. Its switches then all read open, just as they do when its targets are all sprung.

import { s } from "../lib/dom.js";
import { fromMarkup, picture } from "./art.js";
import { armyOf, isWalker } from "./pieces.js";

const PLUG = `<path d="M-27 30q-5-20 5-24" fill="none" stroke-width="6"/>
  <rect x="3" y="-6" width="11" height="19" fill="#d5dde6"/><path d="M8-1h6m-6 5h6m-6 5h6" stroke="#c99400"/>
  <rect x="-24" y="-11" width="28" height="29" rx="4" fill="currentColor"/>
  <path d="M36-15H24v7h6v23h-6v7h12z" fill="#2f7d46"/><path d="M-4-23H18m-6-6l7 6-7 6" fill="none" stroke-width="3.4"/>`;

export const sameCable = (a, b) => a.node === b.node && a.cable === b.cable;

/** These inputs, each cable's as one `{node, cable, figures}`. Only a cable with three or more of them is given. */
function byCable(inputs) {
  return inputs
    .filter((input) => input.cable && inputs.find((other) => sameCable(input, other)) === input)
    .map(({ node, cable }) => ({ node, cable, on: inputs.filter((other) => sameCable({ node, cable }, other)) }))
    .filter(({ on }) => on.length > 2)
    .map(({ on, ...cable }) => ({ ...cable, figures: [].concat(...on.map(({ figures }) => figures)) }));
}

/** The cables of these unset inputs that may be unplugged: those on which nothing reads set. */
export function openCables(game, unset) {
  const open = byCable(unset).filter((cable) => !game.checklist.some((input) => sameCable(cable, input) && input.level === "set"));
  // A good go of target practice leaves nothing set, so it then takes a pull that the hub saw.
  const followsAGo = game.phase === "setup" && game.goes && game.goes.length > 0;
  return followsAGo ? open.filter((cable) => game.pulled_cables.some((pulled) => sameCable(cable, pulled))) : open;
}

/** In play, the cables that seem to be out and have any of these figures on them. */
export const pulledCables = (game, figures) => game.pulled_cables.filter((cable) => cable.figures.some((figure) => figures.includes(figure)));

export const pluggedIn = (cables) => (cables.length > 1 ? "Are the cables plugged in?" : `Is the ${cables[0].cable} cable plugged in?`);

export function ifPluggedIn(cables) {
  const task = cables.every(({ figures }) => figures.every(isWalker)) ? "stand the walkers up" : `set ${cables.length > 1 ? "their" : "its"} targets`;
  return `${cables.length > 1 ? `Check ${cables.map(({ cable }) => cable).join(", ")}. Then` : "If so,"} ${task}.`;
}

/** A plug beside its socket, with the colour and the letter of its printed label. */
export const plug = ({ cable, figures }) =>
  picture(
    "-33 -34 72 68",
    s("g", { class: `cc-${armyOf(figures[0])}` }, fromMarkup(PLUG)),
    s("text", { x: -10, y: 11, "font-size": 21, "font-weight": 900, "text-anchor": "middle", fill: "#fff" }, cable[0].toUpperCase()),
  );
