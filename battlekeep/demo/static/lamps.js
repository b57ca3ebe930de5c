// A lamp on the castle for each of the table file's outputs. It shows its mock pin, and knows nothing of the game.

import { fill, s } from "/static/lib/dom.js";
import { tr } from "/static/lib/language.js";
import { at, fromMarkup } from "/static/playset/art.js";
import { LAMPS } from "./layout.js";

const BRACKET = '<path d="M0 18v10q0 8-8 8h-24m12 0l-12 12" fill="none" stroke-width="3.5"/>';
const LAMP = `<g class="rays" stroke="none"><circle r="46" fill="#ffd23e" fill-opacity=".4"/><circle r="29" fill="#ffe680" fill-opacity=".8"/>
  <path d="M0-24v-12M17-17l9-9M24 0h13M17 17l9 9M-17-17l-9-9M-24 0h-13M-17 17l-9 9" stroke="#e8590c" stroke-width="4"/></g>
  <path class="bulb" d="M-12 12V-4a12 12 0 0 1 24 0v16z"/><path d="M-6 4v-7a6 6 0 0 1 4-6" fill="none" stroke="#fff" stroke-opacity=".7"/>
  <path d="M-15 12h30v7h-30z" fill="#6b5d49"/>`;

/** Draws into the SVG group `root`. Returns `show(outputs)`. */
export function createLamps(root) {
  let names = null;
  let lamps = [];

  function draw(output, n) {
    const { bracket, ...place } = LAMPS[n];
    const lamp = s("g", { class: "toy-lamp" }, s("title", null, tr("{output}: GPIO{pin} of {node}", { output: output.name, pin: output.pin, node: output.node })), fromMarkup(LAMP));
    return { lamp, pulses: output.pulses, element: at(place, bracket && s("g", { transform: `scale(${Math.sign(place.x)} 1)` }, fromMarkup(BRACKET)), lamp) };
  }

  return (all) => {
    const outputs = all.slice(0, LAMPS.length);
    const next = JSON.stringify(outputs.map(({ node, name, pin }) => [node, name, pin]));
    if (next !== names) {
      names = next;
      lamps = outputs.map(draw);
      fill(root, lamps.map(({ element }) => element));
    }
    outputs.forEach(({ high, pulses }, n) => {
      // A pulse can begin and end between two polls.
      lamps[n].lamp.classList.toggle("lit", high || pulses > lamps[n].pulses);
      lamps[n].pulses = pulses;
    });
  };
}
