// The castle, the barrier and the shields. Each is drawn around its centre. `half` is half its width and height,
// and `feet` is where its figures stand.

import { s } from "../lib/dom.js";
import { at, fromMarkup, sprite } from "./art.js";

const STONE = "#d9d2c3";
const SHADE = "#b3aa9b";

/** A wall from x to x + width whose top, at y, has this many teeth. */
function battlement(x, y, width, bottom, count, fill) {
  const step = width / (count * 2 - 1);
  const teeth = `v-9h${step}v9h${step}`.repeat(count - 1);
  return `<path d="M${x} ${bottom}V${y}${teeth}v-9h${step}V${bottom}z" fill="${fill}"/>`;
}

/** A few scattered blocks. They look like stone, and are quicker to paint than a pattern. */
function masonry(x, y, width, height) {
  let blocks = "";
  for (let row = 0; row * 17 + 9 < height; row += 1) {
    for (let left = 5 + ((row * 19) % 31); left + 19 < width; left += 43) {
      blocks += `M${x + left} ${y + row * 17}h15v8h-15z`;
    }
  }
  return `<path d="${blocks}" fill="#6b5d49" fill-opacity=".2" stroke="none"/>`;
}

const arch = (x, y, half, height, fill) =>
  `<path d="M${x - half} ${y}v${half - height}a${half} ${half} 0 0 1 ${half * 2} 0V${y}z" fill="${fill}"/>`;

const banner = (x, y) => `<path d="M${x - 10} ${y}h20v32l-10-7l-10 7z" fill="#1f5fc4"/>
  <path d="M${x} ${y + 5}v14m-5-9h10" stroke="#f6c344" stroke-width="3"/>`;

const tower = (x) => `<path d="M${x - 28} -10h56l4 156q-32 7-64 0z" fill="${STONE}"/>
  <path d="M${x + 15} -10h12l4 155l-14 3z" fill="${SHADE}" stroke="none"/>${masonry(x - 29, 2, 58, 140)}
  ${battlement(x - 35, -30, 70, -16, 4, SHADE)}<path d="M${x - 35} -28h70v13l-7 8h-56l-7-8z" fill="${STONE}"/>
  ${arch(x, 36, 9, 28, "#ffd75e")}<path d="M${x} 9v27m-9-13h18" stroke-width="1.2"/>${banner(x, 58)}
  <path d="M${x - 34} 148q-6-14 7-15q5-11 14-2q11 0 8 17z" fill="#3f9e45"/>`;

const CASTLE = `<ellipse cy="146" rx="186" ry="13" fill="#1d4a1c" fill-opacity=".25" stroke="none"/>
  <path d="M-11-70v-46h22v46z" fill="#c4bcac"/><path d="M-17-114L0-148l17 34q-17 6-34 0z" fill="#3d6fc0"/>${arch(0, -92, 3, 13, "#3a2c28")}
  <path d="M-76 70V-22h152V70z" fill="#9d9485"/><path d="M-82-22l14-30h136l14 30z" fill="#3d6fc0"/>
  <path d="M-56 70V-66h112V70z" fill="#c4bcac"/>${masonry(-56, -54, 112, 120)}
  ${battlement(-63, -80, 126, -66, 6, SHADE)}<path d="M-63-78h126v11l-7 7h-112l-7-7z" fill="${STONE}"/>
  ${arch(0, 12, 29, 69, "#ffe9a8")}
  <path d="M-29 12v-44l-15-9v57zM29 12v-44l15-9v57z" fill="#9a6433"/><path d="M-36-10h.1M36-10h.1" stroke="#f6c344" stroke-width="4"/>
  <path d="M-36 10h72v6h-72z" fill="${STONE}"/>
  ${battlement(-112, 66, 224, 80, 10, SHADE)}<path d="M-112 68h224v76h-224z" fill="${STONE}"/>
  <path d="M-112 76h224" stroke="${SHADE}" stroke-width="3"/>${masonry(-112, 86, 224, 58)}
  ${arch(0, 144, 36, 68, SHADE)}${arch(0, 144, 29, 61, "#f0d590")}
  <path d="M-18 90v12M-6 84v14M6 84v14M18 90v12M-22 93h44" stroke-width="2" stroke="#6b5d49"/>
  <path d="M-30 144h60l8 14h-76z" fill="#b57c3f"/><path d="M-15 144l-4 14M0 144v14m15-14l4 14" stroke-width="1"/>
  <path d="M-33 104l-4 52m70-52l4 52" stroke-dasharray="2 3.5" stroke-width="2"/>
  ${arch(-70, 122, 4, 24, "#3a2c28")}${arch(70, 122, 4, 24, "#3a2c28")}${tower(-138)}${tower(138)}`;

function logs(from, count, top) {
  let drawn = "";
  for (let n = 0; n < count; n += 1) {
    const fill = n % 2 ? "#b57c3f" : "#9a6433";
    drawn += `<path d="M${from + n * 12} 54V${top + (n % 2) * 3}l6-9l6 9V54z" fill="${fill}"/>`;
  }
  return drawn;
}

const roundel = (x, y, r) => `<circle cx="${x}" cy="${y}" r="${r}" fill="#c8321f"/>
  <circle cx="${x}" cy="${y}" r="${r * 0.55}" fill="none" stroke="#fff6df" stroke-width="${r * 0.26}"/>
  <circle cx="${x}" cy="${y}" r="${r * 0.2}" fill="#f6c344" stroke="none"/>`;
const plank = (x, y) => `<rect x="${x - 24}" y="${y}" width="48" height="7" rx="2" fill="#e0b06c"/>`;
const shadow = (y, rx) => `<ellipse cy="${y}" rx="${rx}" ry="7" fill="#1d4a1c" fill-opacity=".25" stroke="none"/>`;

const BARRIER = `${shadow(54, 92)}${logs(-84, 14, 18)}${logs(-24, 4, 10)}
  <path d="M-84 44H84" stroke="#5b4030" stroke-width="3" stroke-linecap="butt"/>
  ${plank(-57, 12)}${plank(0, 2)}${plank(57, 12)}${roundel(-57, 37, 12)}${roundel(0, 32, 17)}${roundel(57, 37, 12)}`;

const SHIELD = `${shadow(46, 26)}<path d="M-14 14l-7 32h6l7-32zM14 14l7 32h-6l-7-32z" fill="#7a4a22"/>
  ${plank(0, 12)}${roundel(0, 32, 15)}`;

function castle() {
  const flags = [
    { x: -171, y: -38 },
    { x: 169, y: -38, size: 0.8 },
  ];
  return s("g", { class: "cc-blue" }, flags.map((flag) => at(flag, sprite("flag"))), fromMarkup(CASTLE));
}

export const BUILDINGS = {
  castle: {
    draw: castle,
    half: { x: 178, y: 152 },
    feet: {
      "blue-ledge-1": [-31, -78],
      "blue-ledge-2": [31, -78],
      "blue-tower-1": [-138, -28],
      "blue-tower-2": [138, -28],
      "blue-general": [0, 10],
      "blue-wall-left": [-72, 68],
      "blue-wall-middle": [0, 72],
      "blue-wall-right": [72, 68],
      "blue-gate": [0, 146],
    },
  },
  barrier: {
    draw: () => fromMarkup(BARRIER),
    half: { x: 86, y: 58 },
    feet: { "red-barrier-left": [-57, 12], "red-general": [0, 2], "red-barrier-right": [57, 12] },
  },
};
for (const n of [1, 2, 3, 4]) {
  BUILDINGS[`shield-${n}`] = { draw: () => fromMarkup(SHIELD), half: { x: 24, y: 48 }, feet: { [`red-shield-${n}`]: [0, 12] } };
}

/** Draws buildings at their centres, and says where that puts the feet of the figures on them. */
export function drawBuildings(centres) {
  const feet = {};
  const drawings = Object.entries(centres).map(([name, centre]) => {
    for (const [figure, [x, y]] of Object.entries(BUILDINGS[name].feet)) feet[figure] = { x: centre.x + x, y: centre.y + y };
    return at(centre, BUILDINGS[name].draw());
  });
  return { drawings, feet };
}
