import { tr } from "../../lib/language.js";
import { comic } from "../arena/comic.js";
import { figure } from "../arena/figure.js";
import { burst } from "../arena/parts.js";
import { LOOKS, face, moveIcon } from "./art.js";

export const draw = (root) =>
  comic(root, [
    [tr("All throw at once"), tr("Re-roll your dodges, and aim them at other dice. A die outside the ring does not count."), face("hit"), face("hit"), face("dodge"), face("miss")],
    [tr("Most hits strike"), tr("Whoever has the fewest hits loses the difference. Five against one deals 4."), figure(LOOKS[0]), burst("−4"), figure(LOOKS[1], "hurt")],
    [tr("Climb your track"), tr("Each strike is one step up. Spend the whole track on a special move."), moveIcon("special"), "→", moveIcon("combo"), "→", moveIcon("pin")],
    [tr("Dare a combo"), tr("Keep rolling, and the damage adds up. One blank loses it all."), "2 + 3 +", face("miss"), "= 0"],
    [tr("Pin the weak"), tr("They get three rolls to collect three misses or dodges. Three alike at once reverses it!"), figure(LOOKS[2], "hurt"), face("dodge"), face("miss"), face("dodge")],
    [tr("Stay standing"), tr("Pinned, or no health left? You are out. The last wrestler or team wins."), figure(LOOKS[3], "cheering"), figure(LOOKS[4], "out")],
  ]);
