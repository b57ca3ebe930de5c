// Eight masked wrestlers of our own, and the faces of the dice.

import { GOLD, HEAD, INK, SKINS, WHITE, drawing, oval, star } from "../arena/figure.js";

const EYE_WINGS = "M98 74Q94 88 78 85Q64 80 62 50Q88 52 98 74ZM102 74Q106 88 122 85Q136 80 138 50Q112 52 102 74Z";

/** `crest` goes behind the mask, and `emblem` on its brow. */
const masked = (skin, suit, trim, crest, emblem) => ({
  skin, suit, trim, legs: suit, gloves: trim,
  cape: [["M60 118L26 208L50 200L66 214L100 204L134 214L150 200L174 208L140 118Z", trim]],
  chest: [["M76 140q12 9 24 0q12 9 24 0M100 140v18", "none", 2.5]],
  hair: crest,
  face: [[oval(56, 76, 8) + oval(144, 76, 8), suit], [HEAD, suit], [EYE_WINGS, trim, 2.5], [oval(101, 99, 24, 16), trim, 2.5], [oval(101, 99, 19, 12), skin, 0], ...emblem],
});

export const LOOKS = [
  masked(SKINS[1], "#d63a26", GOLD, [["M72 40Q56 16 74 0Q76 14 86 14Q84-4 104-12Q102 6 114 12Q122 8 122-2Q146 18 128 40Z", "#ff8a2e"]], [["M100 30Q114 46 100 56Q86 46 100 30Z", GOLD, 2]]),
  masked(SKINS[0], "#2a6fdb", "#cdeeff", [["M84 30Q90 0 122-10Q112 12 120 32Z", "#2a6fdb"]], [["M80 44q5-8 10 0t10 0t10 0t10 0", "none", 4, WHITE]]),
  masked(SKINS[2], "#36a04a", "#d8f55a", [[star(100, 66, 66, 12, 0.72), "#1f7434"]], [["M100 30L110 43L100 56L90 43Z", "#d8f55a", 2]]),
  masked(SKINS[3], "#8a4bcf", "#ffd9f4", [["M60 54L44 2L88 28ZM140 54L156 2L112 28Z", "#5b2a94"]], [["M106 31A12 12 0 1 0 110 51A11 11 0 0 1 106 31Z", GOLD, 2]]),
  masked(SKINS[1], "#f08a1c", "#fff0c9", [[oval(62, 32, 16) + oval(138, 32, 16), "#f08a1c"], [oval(62, 32, 7) + oval(138, 32, 7), INK, 0]], [["M100 28V52M86 34H114M90 44H110", "none", 4.5]]),
  masked(SKINS[4], "#17a9b5", "#fff27a", [["M60 62L26 50L42 44L24 16L68 38ZM140 62L174 50L158 44L176 16L132 38Z", "#fff27a"]], [["M105 28L90 45H99L95 58L111 39H102Z", "#fff27a", 2]]),
  masked(SKINS[2], "#ee4f9b", WHITE, [[[[56, 40], [144, 40], [74, 20], [126, 20], [100, 12]].map(([x, y]) => oval(x, y, 15)).join(""), GOLD]], [["M100 55Q82 42 90 35Q96 31 100 39Q104 31 110 35Q118 42 100 55Z", WHITE, 2]]),
  masked(SKINS[3], "#5f6b88", "#ff6b5e", [["M66 50Q22 48 28 4Q40 28 76 30ZM134 50Q178 48 172 4Q160 28 124 30Z", WHITE]], [[star(100, 43, 13), WHITE, 2]]),
];

const TILE = "M12 2H36Q46 2 46 12V36Q46 46 36 46H12Q2 46 2 36V12Q2 2 12 2Z";
const tile = (colour, ...marks) => drawing("0 0 48 48", [[TILE, colour, 2.5], ...marks]);

const MARKS = {
  hit: [["M11 17q0-5 4-5t3 2q1-3 4-3t3 3q1-3 4-2t2 3q6-2 6 4v9q0 6-6 8v3H17v-3q-6-3-6-9Z", "#e0503c", 2], ["M18 14v7M25 14v7M31 15v6M11 25h12q2 4-5 5", "none", 1.8]],
  dodge: [["M7 17L17 9V14H34V20H17V25ZM41 31L31 23V28H14V34H31V39Z", "#4f8bea", 1.8]],
  miss: [],
};

export const face = (name) => tile(WHITE, ...MARKS[name]);

const MOVE_ICONS = {
  special: ["#c8321f", [star(24, 25, 17), GOLD, 1.5]],
  combo: ["#2c7a3a", ["M10 13L21 24L10 35M25 13L36 24L25 35", "none", 6, WHITE]],
  pin: ["#1f5fc4", ["M19 8H29V19H36L24 32L12 19H19Z", WHITE, 0], ["M11 38H37", "none", 5, GOLD]],
};

export const moveIcon = (move) => tile(...MOVE_ICONS[move]);
