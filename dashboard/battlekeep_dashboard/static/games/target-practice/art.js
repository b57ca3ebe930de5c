// Target practice's own pictures, which the view, the form and the rules share.

import { s } from "../../lib/dom.js";
import { tr } from "../../lib/language.js";
import { at, fallenSoldier, fromMarkup, picture, soldier, sprite } from "../../playset/art.js";
import { faceOf, figuresIn } from "../../playset/pieces.js";

const LIGHT = `<circle cy="-28" r="39" fill="#ffe873" fill-opacity=".85" stroke="#fff" stroke-width="4"/>
  <circle cy="-28" r="42" fill="none" stroke-width="2.5"/>`;
const STAR = `<path d="M0-20l6 13l14 2l-10 10l2 14l-12-7l-12 7l2-14l-10-10l14-2z" fill="#f6c344"/>`;

/** The light behind a called figure, to go at his feet. */
export const light = () => s("g", { class: "tp-light" }, fromMarkup(LIGHT));

export const star = () => picture("-23 -23 46 46", fromMarkup(STAR));

export const litFigure = (figure) => picture("-52 -80 104 104", light(), soldier(figure));

export const fallenFigure = (figure) => picture("-40 -60 80 80", fallenSoldier(figure));

export const MODES = {
  clock: {
    title: tr("Against the clock"),
    text: tr("Knock them all down, fast!"),
    art: () => picture("-52 -80 104 104", at({ x: -14, y: -40, size: 1.7 }, sprite("clock")), at({ x: 24, y: 18 }, soldier(figuresIn("blue")[0]))),
  },
  called: { title: tr("Called shot"), text: tr("Hit the one who lights up!"), art: () => litFigure(faceOf("blue")) },
};
