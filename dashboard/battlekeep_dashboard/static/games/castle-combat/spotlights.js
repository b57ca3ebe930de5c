// Pointing at the figures that a message is about: a spotlight behind each, and a dotted line to it from the message.

import { redrawn, s } from "../../lib/dom.js";
import { CHEST, distance } from "../../playset/geometry.js";
import { line } from "../../playset/landscape.js";

const RADIUS = 40;

/** Returns `show(figures, from)`. `from` is where the lines start, in the scene's units, or null for no lines. */
export function spotlights(scene) {
  const layer = scene.layers.behindFigures.appendChild(s("g", null));
  const show = redrawn(layer, ({ spots, from }) => {
    const leads = spots.filter((spot) => from && distance(spot, from) > RADIUS).map((spot) => line([from, spot]));
    return [
      leads.length > 0 && ["cc-lead-edge", "cc-lead"].map((name) => s("path", { class: name, d: leads.join("") })),
      spots.map(({ figure, x, y }) => s("circle", { class: "cc-spotlight", "data-spotlight": figure, cx: x, cy: y, r: RADIUS })),
    ];
  });
  const spotOn = (figure) => {
    const { x, y } = scene.figures.get(figure).feet;
    return { figure, x, y: y - CHEST - 4 };
  };
  return (figures, from) => show({ spots: figures.map(spotOn), from });
}
