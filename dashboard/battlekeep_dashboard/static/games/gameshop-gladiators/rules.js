import { die } from "../../lib/dice.js";
import { tr, trContext } from "../../lib/language.js";
import { comic } from "../arena/comic.js";
import { figure } from "../arena/figure.js";
import { burst } from "../arena/parts.js";
import { LOOKS, coin, sparkle } from "./art.js";

export const draw = (root) =>
  comic(root, [
    [tr("Pick a gamer"), tr("Everyone starts with 10 health. Two of you fight each round."), figure(LOOKS.ccger), figure(LOOKS.rpger), figure(LOOKS.eurogamer)],
    [tr("Roll in secret"), tr("Two dice attack. The third may use an ability on your card. If abilities clash, flip a coin."), die(4), die(6), "+", die("?"), coin()],
    [tr("Higher attack wins"), tr("The loser drops 2 health. In a tie, both drop 1."), "10 : 8", figure(LOOKS.wargamer, "hurt"), burst("−2")],
    [tr("Signature Move"), tr("Roll the dice shown on your card, and gain 1 health, up to 10."), sparkle(), die("?"), die("?"), burst("+1")],
    [tr("Three or more?"), tr("The youngest picks a first opponent. After that, each loser picks who fights."), figure(LOOKS.eurogamer), trContext("versus", "vs"), figure(LOOKS["18xxer"])],
    [tr("Be Top Gamer"), tr("At 0 health you are out. The last one left wins."), figure(LOOKS.rpger, "cheering"), figure(LOOKS.ccger, "out")],
  ]);
