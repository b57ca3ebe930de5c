// Nine wrestlers of our own, in the order of the hub's stand-in names, and the game's cards and chips.

import { h } from "../../lib/dom.js";
import { trContext } from "../../lib/language.js";
import { GOLD, INK, SKINS, WHITE, drawing, oval, star } from "../arena/figure.js";

const CAPE = "M60 118L28 210Q100 224 172 210L140 118Z";
const singlet = (colour) => ["M72 114L84 112Q100 152 116 112L128 114L132 170H68Z", colour];
const moustache = (colour) => ["M100 86Q84 80 76 90Q68 94 64 84Q62 104 82 99Q94 97 100 91Q106 97 118 99Q138 104 136 84Q132 94 124 90Q116 80 100 86Z", colour, 2.5];
const glasses = (colour) => [`${oval(82, 70, 15)}${oval(118, 70, 15)}M57 66H67M133 66H143`, "none", 4, colour];

export const LOOKS = [
  {
    skin: SKINS[0], suit: "#1f3f8f", trim: "#c8321f", shirt: WHITE,
    chest: [["M61 134H139M64 146H136M67 158H133", "none", 6, "#1f5fc4"]],
    hat: [moustache("#d9772b"), ["M56 42Q38 14 100 8Q162 14 144 42Z", WHITE], ["M56 38H144Q148 54 100 52Q52 54 56 38Z", "#1f3f8f"], [star(100, 25, 11), GOLD, 2]],
  },
  {
    skin: SKINS[3], suit: "#8a1f5c", trim: "#3d2352", cape: [[CAPE, "#8a1f5c"], ["M66 122L36 84L82 104H118L164 84L134 122Z", "#c23b84"]],
    chest: [singlet("#3d2352")],
    hair: [["M100 30Q66 22 70-6Q92-2 100 22Q96-4 108-10Q122 6 106 24Q120 0 140 4Q136 28 100 30Z", "#4db560"]],
    hat: [["M57 62Q54 24 100 24T143 62Q134 40 118 42L100 56L82 42Q66 40 57 62Z", "#8a1f5c"], [`${oval(117, 70, 14)}M130 76Q140 96 134 112`, "none", 3, GOLD]],
  },
  {
    skin: SKINS[2], suit: "#ff5fa8", trim: GOLD, shirt: "#ff5fa8", legs: "#8b5cf6",
    chest: [[star(100, 143, 18), WHITE, 2.5]],
    hair: [[star(100, 52, 66, 16, 0.9), "#33201a"]],
    hat: [["M57 52Q100 20 143 52L139 38Q100 10 61 38Z", "#3fd6d0", 3], [oval(53, 94, 9) + oval(147, 94, 9), "none", 4, GOLD]],
  },
  {
    skin: SKINS[4], suit: "#7a4a24", trim: "#55607a", shirt: "#2c7a3a",
    hair: [[[86, 104, 122].map((y) => oval(52, y, 11) + oval(148, y, 11)).join(""), "#f0a430"]],
    chest: [["M70 122L126 166", "none", 9, "#7a4a24"]],
    hat: [["M62 44Q28 40 32 0Q46 24 72 26ZM138 44Q172 40 168 0Q154 24 128 26Z", WHITE], ["M56 50Q58 14 100 14T144 50Z", "#aab4c8"], ["M54 42H146V52H54Z", GOLD, 3]],
  },
  {
    skin: "#b8c4d6", suit: "#55607a", trim: "#e0503c", shirt: "#93a1b9", gloves: "#e0503c",
    chest: [["M80 128H120V158H80Z", "#2a355c", 3], ["M85 144h7l4-9 7 17 4-8h8", "none", 3, "#7dff9b"]],
    face: [["M56 30H144V108Q100 122 56 108Z", "#b8c4d6"], ["M56 40H144M100 28V8"], [oval(65, 100, 2.5) + oval(135, 100, 2.5), INK, 0]],
    hat: [[oval(100, 4, 8), "#e0503c"], ["M44 62H56V88H44ZM144 62H156V88H144Z", GOLD]],
  },
  {
    skin: SKINS[0], suit: "#7a4a24", trim: "#d66aa0", shirt: "#9a6434", gloves: "#7a4a24",
    chest: [[oval(100, 148, 22, 20), "#e3bf8c", 0], [[76, 88, 100, 112, 124].map((x) => oval(x, 128 - Math.abs(x - 100) / 3, 5)).join(""), WHITE, 2]],
    hair: [[oval(58, 24, 17) + oval(142, 24, 17), "#9a6434"], [oval(58, 24, 8) + oval(142, 24, 8), "#e3bf8c", 0], [oval(100, 66, 55, 53), "#9a6434"]],
    hat: [[[[66, 46], [134, 46], [81, 36], [119, 36], [100, 33]].map(([x, y]) => oval(x, y, 12)).join(""), "#e9e9f2", 2.5], glasses("#b82a72")],
  },
  {
    skin: SKINS[1], suit: INK, trim: "#7a4a24", shirt: "#6aa832",
    chest: [[[[76, 136], [120, 132], [92, 154], [122, 154]].map(([x, y]) => oval(x, y, 3.5)).join(""), "#3d6b17", 0]],
    face: [["M57 78Q70 92 100 88T143 78Q146 124 100 134Q54 124 57 78Z", "#33201a"]],
    hat: [[`${oval(83, 70, 12)}M58 78L142 44`, INK], ["M34 50Q60 44 68 16Q100-2 132 16Q140 44 166 50Q100 40 34 50Z", "#2a2a3c"], ["M88 32Q92 16 112 18Q112 34 88 32Z", "#8fd14f", 2]],
  },
  {
    skin: SKINS[2], suit: "#55607a", trim: "#ff7a2e", shirt: WHITE, legs: "#55607a", gloves: "#ff7a2e",
    chest: [["M78 114H122L100 138Z", "#e0503c", 3], [[146, 158].map((y) => oval(88, y, 3) + oval(112, y, 3)).join(""), INK, 0]],
    hat: [["M66 36C38 22 54-4 76 4C84-14 116-14 124 4C146-4 162 22 134 36Z", WHITE], ["M62 32H138V46H62Z", WHITE], ["M86 30V16M114 30V16", "none", 2.5]],
  },
  {
    skin: SKINS[4], suit: "#7b3fb3", trim: "#2c7a3a", shirt: WHITE,
    chest: [["M100 124V166", "none", 2.5], ["M100 124L80 115V135ZM100 124L120 115V135Z", "#e0503c", 3]],
    hair: [[star(58, 50, 32, 8, 0.62) + star(142, 50, 32, 8, 0.62), "#e9e9f2"]],
    hat: [glasses("#0d7480"), moustache("#e9e9f2"), ["M86 38q14-5 28 0", "none", 2]],
  },
];

export const lookOf = (wrestler) => LOOKS[Number(wrestler.slice(1)) - 1];

export const cardBack = () =>
  drawing("0 0 48 48", [["M13 3H35Q39 3 39 7V41Q39 45 35 45H13Q9 45 9 41V7Q9 3 13 3Z", "#7b3fb3", 2.5], ["M27 9L16 27H23L21 39L32 21H25Z", GOLD, 1.5]]);

export const cardFace = (card) => h("span", { class: "wrestling-card" }, card === "hold" ? trContext("Power card", "Hold") : `+${card}`);

/** A battle chip: a championship belt, once it is won. */
export function chip(won) {
  const belt = [["M6 19H42V29H6Z", INK, 0], [oval(24, 24, 11), "#fff3c4", 2], [star(24, 24.5, 8), "#c8321f", 0]];
  return drawing("0 0 48 48", won ? [[oval(24, 24, 22), GOLD, 2.5], ...belt] : [[oval(24, 24, 21), "rgba(0,0,0,.35)", 2, "rgba(255,255,255,.6)"]]);
}
