// The pictures of the Check a switch page.

import { h, s } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { tr, trPlural } from "../lib/language.js";
import { figurePicture } from "../playset/figures.js";

const [INK, GOLD, SIGNAL_WIRE, GROUND_WIRE] = ["#2b1d12", "#f6c344", "#f07f13", "#161616"];
const [MIDDLE, TOP, PITCH] = [150, 42, 15];

const words = (x, y, text, attrs) => s("text", { x, y, fill: INK, "font-size": 14, "text-anchor": "middle", ...attrs }, text);
const pinLabel = (pin) => tr("Pin {pin}", { pin });
const line = (d, stroke, width = 5) => s("path", { d, stroke, "stroke-width": width, "stroke-linecap": "round", fill: "none" });

/** Pin 1 is at the top left, and the odd numbers run down that side. */
function headerPin(number, wire) {
  const side = number % 2 ? -1 : 1;
  const [x, y] = [MIDDLE + side * 9, TOP + Math.floor((number - 1) / 2) * PITCH];
  const radius = wire ? 7 : 4;
  return [
    wire && line(`M${x} ${y}h${side * 28}`, wire.colour),
    wire && words(x + side * 36, y + 5, wire.label, { "font-size": 16, "font-weight": 700, "text-anchor": side < 0 ? "end" : "start" }),
    s("rect", { x: x - radius, y: y - radius, width: 2 * radius, height: 2 * radius, rx: number === 1 ? 0 : radius, fill: wire ? GOLD : "#9aa1ab" }),
  ];
}

/** The Pi's header, the same way up as in Sensors › Pins, with one input's two pins picked out. */
export function headerPicture({ header_pin: pin, ground_pin: ground }) {
  const wires = { [pin]: { colour: SIGNAL_WIRE, label: pinLabel(pin) }, [ground]: { colour: GROUND_WIRE, label: pinLabel(ground) } };
  return s(
    "svg",
    { class: "check-header", viewBox: "0 0 300 364", role: "img", "aria-label": tr("The Pi's header, with pins {pin} and {ground} picked out", { pin, ground }) },
    words(MIDDLE, 18, tr("↑ SD card end")),
    s("rect", { x: MIDDLE - 21, y: TOP - 13, width: 42, height: 19 * PITCH + 26, rx: 5, fill: "#3a3f47" }),
    Array.from({ length: 40 }, (_, n) => headerPin(n + 1, wires[n + 1])),
    words(MIDDLE, 358, tr("The board's edge is on the right.")),
  );
}

/** A lever switch from the side, with a wire on COM and one on NO. */
export function switchPicture({ header_pin: pin, ground_pin: ground }) {
  const terminal = (x, name) => [s("rect", { x: x - 4, y: 76, width: 8, height: 18, fill: "#c9a227" }), words(x, 68, name, { fill: "#fff" })];
  return s(
    "svg",
    { class: "check-switch", viewBox: "0 0 200 150", role: "img", "aria-label": tr("A lever switch, with COM wired to pin {ground} and NO to pin {pin}", { pin, ground }) },
    line("M36 34L176 10", "#5b616b", 4),
    s("rect", { x: 20, y: 34, width: 160, height: 44, rx: 4, fill: "#3a3f47" }),
    line("M45 92v30", GROUND_WIRE),
    line("M100 92v30", SIGNAL_WIRE),
    [terminal(45, "COM"), terminal(100, "NO"), terminal(155, "NC")],
    words(58, 143, pinLabel(ground), { "font-weight": 700, "text-anchor": "end" }),
    words(84, 143, pinLabel(pin), { "font-weight": 700, "text-anchor": "start" }),
  );
}

/** The figure on a table, standing or lying as his switch reads. With `thump`, a hand comes down beside him. */
export const tablePicture = (figure, { down, thump }) =>
  h("div", { class: "check-table" }, figurePicture(figure, { down }), thump && h("span", { class: "check-hand" }, icon("stop")));

/** A row of `wanted` lamps, of which the first `hits` have burst. */
export const hitLamps = (hits, wanted) =>
  h(
    "div",
    { class: "check-lamps", role: "img", "aria-label": trPlural("{count} of {wanted} counted", "{count} of {wanted} counted", hits, { wanted }) },
    Array.from({ length: wanted }, (_, n) => h("span", { class: n < hits && "level-hit" }, h("span", { class: "lamp" }, String(n + 1)))),
  );
