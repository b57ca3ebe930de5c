// Everything that never changes during a game: sky, meadow, photo, road, spaces and the Woods.

import { s } from "../lib/dom.js";
import { at, fromMarkup, INK, sprite } from "./art.js";
import { distance, TOUCH_SIZE } from "./geometry.js";
import { PHOTO } from "./photo.js";
import { ARMIES } from "./pieces.js";

const DIRT = "#e6cd94";
const TRODDEN = "#bcd584";
const VERGE = "#b99a5c";

export const line = (points) => `M${points.map((p) => `${p.x.toFixed(1)} ${p.y.toFixed(1)}`).join("L")}`;

export const stroke = (d, colour, width, more) =>
  s("path", { d, fill: "none", stroke: colour, "stroke-width": width, "stroke-linecap": "round", "stroke-linejoin": "round", ...more });

/** A number in [0, 1) that looks random, but is the same for the same n on every tablet. */
const scatter = (n) => Math.abs(Math.sin(n * 12.9898) * 43758.5453) % 1;

const CLOUD = `<path d="M-38 10q-12-14 5-19q2-17 21-12q14-14 28 2q20-4 19 13q14 6 4 16z" fill="#fff" stroke="none"/>`;
const SUN = `<circle r="34" fill="#fff3b0" fill-opacity=".55" stroke="none"/><circle r="23" fill="#ffdd55" stroke="none"/>`;
const TUFT = `<path d="M-5 0l-2-6m7 6v-9m5 9l2-6" stroke="#5da245" fill="none" stroke-width="2"/>`;
const DAISY = `<path d="M-3 0h6M0-3v6" stroke="#fff" stroke-width="3.4"/><circle r="1.8" fill="#f6c344" stroke="none"/>`;

function hills(width, base, rise, span, fill, bottom) {
  let d = `M0 ${bottom}V${base}`;
  for (let n = 0; n * span < width; n += 1) d += `q${span / 2} ${-rise * (0.9 + scatter(n + span))} ${span} 0`;
  return s("path", { d: `${d}V${bottom}z`, fill });
}

function countryside({ width, height, horizon }) {
  const clouds = [0.1, 0.36, 0.6, 0.93].map((x, n) =>
    at({ x: x * width, y: horizon * (0.25 + 0.3 * scatter(n + 3)), size: 0.7 + 0.5 * scatter(n + 9) }, fromMarkup(CLOUD)),
  );
  const distantTrees = Array.from({ length: Math.round(width / 34) }, (_, n) =>
    s("circle", { cx: scatter(n + 40) * width, cy: horizon - 6, r: 11 + 11 * scatter(n + 70), fill: n % 2 ? "#62ab78" : "#74b884" }),
  );
  const plants = Array.from({ length: Math.round((width * height) / 11000) }, (_, n) =>
    at({ x: scatter(n + 1) * width, y: horizon + 16 + scatter(n + 101) * (height - horizon) }, fromMarkup(n % 3 ? TUFT : DAISY)),
  );
  return [
    s("linearGradient", { id: "cc-sky", x2: 0, y2: 1 }, s("stop", { "stop-color": "#7cc6f2" }), s("stop", { offset: 1, "stop-color": "#e4f5fa" })),
    s("rect", { width, height: horizon, fill: "url(#cc-sky)" }),
    horizon > 60 && [at({ x: width * 0.22, y: 46 }, fromMarkup(SUN)), clouds],
    hills(width, horizon - 10, 46, 230, "#9cc9b0", horizon + 20),
    distantTrees,
    hills(width, horizon, 22, 370, "#8cc765", height),
    plants,
  ];
}

/** Trodden ground under an army's circles. */
const yard = (circles) => circles.map((a) => circles.map((b) => (distance(a, b) < 160 ? line([a, b]) : "")).join("")).join("");

/** The track from an army's nearest circle to its end of the road. */
function trackToRoad(plan, army) {
  const { points } = plan.road;
  const end = points[army === "red" ? 0 : points.length - 1];
  const circles = plan.circles[army];
  const nearest = circles.reduce((a, b) => (distance(a, end) <= distance(b, end) ? a : b));
  const corner = plan.out[army].x ? { x: end.x, y: nearest.y } : { x: nearest.x, y: end.y };
  return `M${nearest.x} ${nearest.y}Q${corner.x} ${corner.y} ${end.x} ${end.y}`;
}

/** Trees go where they hide the least: beside the Woods' spaces, as far from the road and each other as can be. */
function plantTrees(plan, spaces, woods) {
  const road = plan.road.points.filter((_, index) => index % 4 === 0);
  const sites = [];
  for (const space of woods.filter((_, n) => n % Math.ceil(woods.length / 8) === 0)) {
    for (let n = 0; n < 24; n += 1) {
      const reach = n % 2 ? 46 : 62;
      const crown = { x: space.x + reach * Math.cos(n * 0.26), y: space.y - 6 + reach * Math.sin(n * 0.26) };
      const clear = Math.min(crown.x, crown.y - plan.sky + 20, plan.width - crown.x, plan.height - crown.y, ...road.map((p) => distance(p, crown)));
      const inTheWay = Object.values(plan.buildings).some((centre) => distance(centre, crown) < 90);
      const fromSpaces = Math.min(...spaces.map((p) => distance(p, crown)));
      if (!inTheWay) sites.push({ ...crown, clear: Math.min(clear, fromSpaces - 16, 44) - reach / 20 });
    }
  }
  const chosen = [];
  for (const site of sites.sort((a, b) => b.clear - a.clear)) {
    const wanted = chosen.length < (site.clear > 31 ? 10 : 5);
    if (wanted && chosen.every((other) => distance(site, other) > 42)) chosen.push(site);
  }
  return chosen
    .sort((a, b) => a.y - b.y)
    .map(({ x, y, clear }, n) => {
      const size = Math.max(0.6, Math.min(1.05, clear / 38));
      return { x, y, element: at({ x, y: y + 24 * size, size }, sprite(n % 3 === 1 ? "oak" : "pine")) };
    });
}

export const circle = (army, feet) =>
  s("ellipse", { class: `cc-${army}`, cx: feet.x, cy: feet.y - 2, rx: 22, ry: 12, fill: "#fff6df", stroke: "currentColor", "stroke-width": 3.5 });

/** The photo, cut to its area, with a pin for each token that had to stand away from his place on it. */
function photo({ photo: { area, picture }, pins, flipped, width }) {
  const image = s("image", { ...picture, preserveAspectRatio: "none" });
  // Safari 12.0 knows only this spelling of href.
  image.setAttributeNS("http://www.w3.org/1999/xlink", "href", PHOTO.src);
  // The photo is faded a little, so that the tokens stand out from it.
  const veil = s("rect", { ...picture, fill: "#fff", "fill-opacity": 0.3 });
  const moved = pins.filter(([token, place]) => distance(token, place) > TOUCH_SIZE / 2);
  return [
    s("g", { transform: flipped && `matrix(-1 0 0 1 ${width} 0)` }, s("svg", { ...area, viewBox: `${area.x} ${area.y} ${area.width} ${area.height}` }, image, veil)),
    moved.map((pin) => [stroke(line(pin), "#fff", 2.5), s("circle", { cx: pin[1].x, cy: pin[1].y, r: 4, fill: "#fff", stroke: INK })]),
  ];
}

/** The built-in armies' trodden ground. */
const camps = (plan) => [
  stroke(ARMIES.map((army) => yard(plan.circles[army])).join(""), TRODDEN, 58),
  stroke(ARMIES.map((army) => trackToRoad(plan, army)).join(""), TRODDEN, 30),
];

/** The scenery in two layers, `under` and `over`, so that a game can paint on the road but under its spaces. */
export function landscape(plan) {
  if (!plan.road) return { trees: [], under: [countryside(plan), plan.photo && photo(plan)], over: [] };
  const { points, stops } = plan.road;
  const [first, last] = plan.board.woods;
  const spaces = stops.map((index) => points[index]);
  const woods = spaces.slice(first - 1, last);
  const forest = line([woods[0], ...points.slice(stops[first - 1], stops[last - 1] + 1)]);
  const shade = Math.min(124, plan.road.room * 2);
  const tiles = spaces.map((space, n) => {
    const wooded = woods.includes(space);
    const drawn = at(
      space,
      s("ellipse", { cy: 7, rx: 22, ry: 16, fill: wooded ? "#2f6b34" : "#a98a50" }),
      s("ellipse", { "data-tile": n + 1, cy: 4, rx: 22, ry: 16, fill: wooded ? "#c4e8a4" : "#fff6df", stroke: wooded ? "#2f6b34" : "#a98a50", "stroke-width": 1.5 }),
      // The number is at the front, below a walker's feet.
      s("text", { y: 14, "text-anchor": "middle", "font-size": 15, "font-weight": 800, fill: INK, "fill-opacity": 0.8 }, String(n + 1)),
    );
    drawn.setAttribute("class", "cc-space");
    return drawn;
  });
  const trees = plantTrees(plan, spaces, woods);
  return {
    trees,
    under: [
      countryside(plan),
      stroke(forest, "#5aa64c", shade),
      !plan.homes && camps(plan),
      stroke(line(points), VERGE, 44),
      stroke(line(points), DIRT, 38),
    ],
    over: [plan.photo && photo(plan), trees.map((tree) => tree.element), tiles, ARMIES.map((army) => plan.circles[army].map((feet) => circle(army, feet)))],
  };
}
