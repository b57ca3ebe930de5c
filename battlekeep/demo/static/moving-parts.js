// What moves on the table: the plastic figures, the ball and the hand.

import { s } from "/static/lib/dom.js";
import { tr } from "/static/lib/language.js";
import { at, fromMarkup, soldier, sprite } from "/static/playset/art.js";
import { buttonAttributes, CHEST } from "/static/playset/figures.js";
import { armyOf, isWalker, nameOf } from "/static/playset/pieces.js";
import { HANDS, landing } from "./layout.js";

const BANG_MS = 600;
const BASE = `<path d="M-17-2v3a17 5 0 0 0 34 0v-3" fill="currentColor"/><ellipse cy="-2" rx="17" ry="5" fill="currentColor"/>`;
const AGAIN = `<circle r="14" fill="#fbf1d8"/><path d="M6.5-3a7 7 0 1 0 0 6M7.5-8.5V-2H1" fill="none" stroke-width="2.6"/>`;
const ARM = `<path d="M-620-22H-34v44H-620z" fill="#7b4fc9"/><path d="M-70-22v44m-36-44v44m-36-44v44m-36-44v44m-36-44v44m-36-44v44"
  stroke="#b99cf0" stroke-width="12" stroke-linecap="butt"/><rect x="-46" y="-25" width="16" height="50" rx="5" fill="#f4f1ea"/>`;

const translate = ({ x, y }) => `translate(${x}px, ${y}px)`;

/** What a click on a figure does. */
function labelOf(name, down) {
  const figure = nameOf(name);
  if (isWalker(name)) return down ? tr("Stand up {figure}", { figure }) : tr("Topple {figure}", { figure });
  return down ? tr("Set up {figure}", { figure }) : tr("Shoot at {figure}", { figure });
}

/** A figure, with the button that fells him and stands him up. `n` picks where he lands when his target throws him. */
export function createPiece(name, home, n, onPress) {
  const walks = isWalker(name);
  const body = s("g", { class: "body" }, s("g", { class: `hop cc-${armyOf(name)}` }, fromMarkup(BASE), soldier(name)));
  const button = s("rect", { class: "spot", x: -26, y: -CHEST - 29, width: 52, height: 56, rx: 16, ...buttonAttributes(onPress) });
  const again = !walks && at({ x: 0, y: -CHEST + 4 }, s("g", { class: "again" }, fromMarkup(AGAIN)));
  const element = s("g", { class: walks ? "piece walker" : "piece", "data-piece": name }, button, again, body);
  const thrown = landing(home, n);
  const lying = walks ? "translate(-20px, -8px) rotate(86deg) scale(0.9)" : `${translate({ x: thrown.x - home.x, y: thrown.y - home.y })} rotate(${thrown.turn}deg) scale(0.9)`;
  let shown = null;

  const piece = {
    element,
    down: false,
    feet: home,
    show({ down, absent, feet = home }) {
      const key = `${down} ${absent} ${feet.x} ${feet.y}`;
      if (key === shown) return;
      Object.assign(piece, { down, feet });
      shown = key;
      element.classList.toggle("down", down);
      element.classList.toggle("absent", absent);
      element.style.transform = translate(feet);
      body.style.transform = down ? lying : "translate(0, 0) rotate(0deg) scale(1)";
      button.setAttribute("aria-label", labelOf(name, down));
    },
  };
  return piece;
}

function briefly(layer, drawing, ms) {
  layer.appendChild(drawing);
  setTimeout(() => drawing.remove(), ms);
}

export const bang = (layer, { x, y }) => briefly(layer, at({ x, y: y - CHEST }, s("g", { class: "bang" }, sprite("burst"))), BANG_MS);

/** A ball from a weapon to a figure's chest, or to the ground beside him. */
export function throwBall(layer, from, feet, hits, ms) {
  const to = hits ? { x: feet.x, y: feet.y - CHEST } : { x: feet.x + (feet.x > 0 ? -32 : 32), y: feet.y + 14 };
  const arc = s("g", { class: "arc" }, sprite("ball"));
  const ball = s("g", { class: hits ? "ball" : "ball wide" }, arc);
  ball.style.transform = translate({ x: from.x, y: from.y - CHEST });
  briefly(layer, ball, hits ? ms : ms + BANG_MS);
  // Measuring it fixes where the transition starts.
  ball.getBoundingClientRect();
  Object.assign(ball.style, { transitionDuration: `${ms}ms`, animationDelay: `${ms}ms`, transform: translate(to) });
  arc.style.animationDuration = `${ms}ms`;
}

export const hand = (army) =>
  at(HANDS[army], s("g", { class: "hand", "data-hand": army }, s("g", { transform: "rotate(-10)" }, s("g", { transform: "rotate(90) scale(1.9)" }, sprite("hand")), fromMarkup(ARM))));
