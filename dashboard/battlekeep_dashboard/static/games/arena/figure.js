// One cartoon body that every arena game dresses in its own way.

import { s } from "../../lib/dom.js";

export const INK = "#2b1d12";
export const WHITE = "#fffdf6";
export const GOLD = "#f6c344";
export const SKINS = ["#f7c9a0", "#c98a5a", "#8f5a38", "#e8ad7c", "#fad7bd"];

export const oval = (x, y, rx, ry = rx) => `M${x - rx} ${y}a${rx} ${ry} 0 1 0 ${2 * rx} 0a${rx} ${ry} 0 1 0 ${-2 * rx} 0Z`;

export function star(x, y, radius, points = 5, waist = 0.45) {
  const corner = (_, n) => {
    const [reach, angle] = [n % 2 ? radius * waist : radius, (n * Math.PI) / points];
    return `${(x + reach * Math.sin(angle)).toFixed(1)} ${(y - reach * Math.cos(angle)).toFixed(1)}`;
  };
  return `M${Array.from({ length: 2 * points }, corner).join("L")}Z`;
}

/** A part is `[outline, fill, strokeWidth, stroke]`. */
const part = ([d, fill = "none", width = 3.5, stroke = INK]) => s("path", { d, fill, stroke, "stroke-width": width });

/** A picture for the eye alone: whoever shows it gives the words. */
export const drawing = (viewBox, parts, className) =>
  s("svg", { viewBox, class: className, "aria-hidden": "true", "stroke-linejoin": "round", "stroke-linecap": "round" }, parts.map(part));

export const HEAD = "M57 68C57 38 76 26 100 26S143 38 143 68C143 100 128 117 100 117S57 100 57 68Z";

const EYES = [[oval(83, 70, 10, 11) + oval(117, 70, 10, 11), WHITE, 2.5], [oval(86, 71, 4.5) + oval(120, 71, 4.5), INK, 0]];

// Each arm is a shoulder, an elbow and a fist.
const MOODS = {
  ready: {
    arms: [[64, 128, 32, 146, 27, 112], [136, 128, 166, 150, 176, 120]],
    eyes: [...EYES, ["M71 55L94 63M129 55L106 63", "none", 5]],
    mouth: [["M86 95Q101 99 117 92Q114 107 101 107Q90 107 86 95Z", WHITE, 3]],
  },
  hurt: {
    arms: [[64, 128, 38, 146, 22, 166], [136, 128, 164, 138, 160, 104]],
    eyes: [[oval(83, 70, 10, 11) + oval(117, 70, 10, 11), WHITE, 2.5], [oval(83, 70, 2.5) + oval(117, 70, 2.5), INK, 0], ["M72 57L92 51M128 57L108 51", "none", 4.5]],
    mouth: [[oval(100, 100, 9, 8), "#7a1c1c", 3]],
  },
  cheering: {
    arms: [[64, 128, 32, 106, 24, 66], [136, 128, 168, 106, 176, 66]],
    eyes: [...EYES, ["M73 55Q83 49 93 55M107 55Q117 49 127 55", "none", 4]],
    mouth: [["M83 92H117Q116 111 100 111T83 92Z", "#7a1c1c", 3], ["M87 94H113L112 99H88Z", WHITE, 0]],
  },
  out: {
    arms: [[64, 128, 46, 156, 44, 184], [136, 128, 154, 156, 156, 184]],
    eyes: [[oval(83, 70, 10, 11) + oval(117, 70, 10, 11), WHITE, 2.5], ["M78 65l10 10m0-10l-10 10M112 65l10 10m0-10l-10 10"]],
    mouth: [["M87 101q4-6 9 0t9 0t9 0"], [star(42, 40, 11) + star(160, 30, 13) + star(170, 66, 8), GOLD, 2]],
  },
};

const limb = (d, colour) => [[d, "none", 27], [d, "none", 20, colour]];

/**
 * A look has the colours `skin`, `suit` and `trim`, perhaps `shirt` and `legs`, and lists of parts: `cape` behind
 * everything, `chest` on the body, `hair` behind the head, `face` under the eyes, `hat` over them, and `held` in a hand.
 */
function body(look, mood) {
  const { skin, suit, trim, shirt = skin, legs = skin, cape = [], chest = [], held = [] } = look;
  const arm = ([x, y, elbowX, elbowY, fistX, fistY]) => [
    ...limb(`M${x} ${y}L${elbowX} ${elbowY}L${fistX} ${fistY}`, skin),
    [oval(fistX, fistY, 15), look.gloves || skin],
    [`M${fistX - 5} ${fistY - 13}v8m9-8v8`, "none", 2.5],
  ];
  return [
    [oval(100, 231, 66, 8), "rgba(0,0,0,.3)", 0],
    ...cape,
    ...limb("M84 186L74 212M116 186L126 212", legs),
    ["M60 207H88V232H48Q47 221 60 219ZM140 207H112V232H152Q153 221 140 219Z", trim],
    ...MOODS[mood].arms.flatMap(arm),
    ["M56 124Q100 98 144 124Q142 154 132 176H68Q58 154 56 124Z", shirt],
    ["M68 170H132L138 192L108 198L100 190L92 198L62 192Z", suit],
    ...chest,
    ["M66 166H134V177H66Z", trim, 3],
    [oval(100, 171, 10, 8), GOLD, 3],
    ...(mood === "ready" ? held : []),
  ];
}

function head({ skin, hair = [], face = [], hat = [] }, mood) {
  const { eyes, mouth } = MOODS[mood];
  return [...hair, [oval(56, 76, 8) + oval(144, 76, 8), skin], [HEAD, skin], ...face, ...eyes, ["M98 80q7 5 0 8", "none", 2.5], ...mouth, ...hat];
}

/** `mood` is ready, hurt, cheering or out. */
export function figure(look, mood = "ready") {
  const picture = drawing("0 -14 200 256", [...body(look, mood), ...head(look, mood)], "arena-figure");
  picture.setAttribute("preserveAspectRatio", "xMidYMax");
  return picture;
}

export const portrait = (look) => drawing("26 -13 148 148", head(look, "ready"), "arena-portrait");
