// The five gamers, as we imagine them.

import { tr } from "../../lib/language.js";
import { GOLD, INK, SKINS, WHITE, drawing, oval, star } from "../arena/figure.js";

export const TITLES = { ccger: tr("CCGer"), rpger: tr("RPGer"), eurogamer: tr("Eurogamer"), wargamer: tr("Wargamer"), "18xxer": tr("18XX-er") };

export const LOOKS = {
  ccger: {
    skin: SKINS[1], suit: "#2a355c", trim: "#e0503c", shirt: "#ff8a2e", legs: "#3d5a99",
    chest: [["M100 126L114 144L100 162L86 144Z", WHITE, 2.5]],
    held: [["M172 112L148 80L166 68L184 104Z", "#4f8bea", 2.5], ["M168 108L166 66H186L186 108Z", "#4db560", 2.5], ["M172 108L180 68L198 74L188 112Z", WHITE, 2.5], [star(187, 85, 6), "#e0503c", 0]],
    hat: [["M58 44Q30 34 22 50Q40 58 62 52Z", "#a82412"], ["M56 50Q58 16 100 16T144 50Z", "#e0503c"], ["M88 50Q88 34 100 34T112 50Z", "#33201a", 2.5]],
  },
  rpger: {
    skin: SKINS[4], suit: "#5b2a94", trim: "#7a4a24", shirt: "#7b3fb3", legs: "#5b2a94",
    cape: [["M60 118L28 214Q100 226 172 214L140 118Z", "#3d2352"]],
    hair: [["M56 50Q36 100 44 128Q62 128 70 108H130Q138 128 156 128Q164 100 144 50Z", "#d9532b"]],
    chest: [[star(86, 142, 8) + star(114, 150, 7) + star(108, 130, 5), GOLD, 0]],
    held: [["M176 62L196 73V96L176 107L156 96V73Z", "#3fd6d0", 3], ["M176 72L188 93H164ZM176 62V72M196 96L188 93M156 96L164 93", "none", 2]],
    hat: [["M66 40L94-4Q108-16 130-6Q114-2 114 8L134 40Z", "#7b3fb3"], ["M36 46Q100 24 164 46Q100 58 36 46Z", "#5b2a94"], [star(100, 22, 9), GOLD, 2]],
  },
  eurogamer: {
    skin: SKINS[2], suit: "#7a4a24", trim: "#2c7a3a", shirt: "#4db560", legs: "#7a4a24",
    chest: [["M64 146l9-9 9 9 9-9 9 9 9-9 9 9 9-9 9 9", "none", 4, WHITE]],
    held: [["M158 76L176 67L194 76L176 85Z", "#ffe08a", 2.5], ["M158 76L176 85V107L158 98Z", GOLD, 2.5], ["M194 76L176 85V107L194 98Z", "#d99a14", 2.5]],
    hat: [["M68 60H97V82H68ZM103 60H132V82H103ZM97 68H103", "none", 3.5, WHITE], ["M68 38Q70 8 100 8T132 38Z", "#f0cf7a"], ["M68 28H132V38H68Z", "#2c7a3a", 2.5], ["M30 44Q100 26 170 44Q100 54 30 44Z", "#f0cf7a"]],
  },
  wargamer: {
    skin: SKINS[3], suit: "#5b6b2f", trim: "#4a3420", shirt: "#7d8f45", legs: "#5b6b2f",
    chest: [["M106 130H126V138H106Z", "#e0503c", 2], [star(116, 148, 9), GOLD, 2], ["M74 138l6-10h11l6 10-6 10H80Z", "#cdd99a", 2]],
    held: [["M170 108L180 30L196 32L186 110Z", GOLD, 2.5], ["M179 44h8M177 58h6M175 72h8M173 86h6", "none", 2]],
    hat: [["M48 52Q52 10 100 10T152 52Q100 42 48 52Z", "#5b6b2f"], [oval(76, 31, 9, 6) + oval(126, 34, 9, 5), "#8fa055", 0], [star(100, 29, 11), WHITE, 2]],
  },
  "18xxer": {
    skin: SKINS[0], suit: "#2a2a3c", trim: "#8c1408", shirt: "#3b4056", legs: "#2a2a3c", gloves: WHITE,
    chest: [["M84 113H116L100 158Z", WHITE, 2.5], ["M100 124L86 118V131ZM100 124L114 118V131Z", "#e0503c", 2], ["M108 154Q118 164 128 150", "none", 3, GOLD]],
    face: [["M58 56Q44 96 72 106Q76 88 66 56ZM142 56Q156 96 128 106Q124 88 134 56Z", "#d5d5e0", 2.5]],
    held: [["M154 82H178V68H196V98H154Z", "#2c7a3a", 2.5], ["M158 82V68H167V82Z", INK, 2], ["M183 74h8v8h-8Z", GOLD, 0], [oval(164, 100, 6) + oval(187, 100, 7), "#e0503c", 2.5], [oval(160, 57, 6) + oval(168, 45, 8), WHITE, 0]],
    hat: [["M70 38L66-8H134L130 38Z", "#3b4056"], ["M69 24H131L130 38H70Z", "#c8321f", 2.5], ["M46 38Q100 32 154 38Q150 50 100 48Q50 50 46 38Z", "#3b4056"]],
  },
};

export const coin = () => drawing("0 0 48 48", [[oval(24, 24, 21), GOLD, 2.5], [oval(24, 24, 15), "#ffe08a", 1.5], [star(24, 25, 11), "#d99a14", 1]]);

export const sparkle = () => drawing("0 0 48 48", [[star(24, 26, 22), GOLD, 2.5]]);
