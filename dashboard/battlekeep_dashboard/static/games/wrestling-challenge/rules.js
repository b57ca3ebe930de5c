import { die } from "../../lib/dice.js";
import { tr } from "../../lib/language.js";
import { comic } from "../arena/comic.js";
import { figure } from "../arena/figure.js";
import { LOOKS, cardBack, cardFace, chip } from "./art.js";

export const draw = (root) =>
  comic(root, [
    [tr("Deal your team"), tr("Each wrestler starts with one secret Power card. The highest roll goes first."), figure(LOOKS[0]), figure(LOOKS[2]), cardBack()],
    [tr("Roll and move"), tr("Land on a card space to draw one. A Challenge space or a rival's wrestler starts a battle."), die(4), "→", cardBack(), tr("or"), chip(true)],
    [tr("Add a Power card"), tr("One a round, the challenger first. A number adds to your roll. Hold rolls two dice."), die(5), cardFace(3), "= 8"],
    [tr("Roll higher"), tr("The higher score turns over a chip. In a tie the cards are spent, and you roll again."), figure(LOOKS[3]), "8 : 6", figure(LOOKS[4], "hurt")],
    [tr("Three chips win"), tr("The winner draws a Power card. The loser is out of the game."), chip(true), chip(true), chip(true), figure(LOOKS[6], "out")],
    [tr("Be the champion"), tr("The last player who still has a wrestler wins."), figure(LOOKS[5], "cheering")],
  ]);
