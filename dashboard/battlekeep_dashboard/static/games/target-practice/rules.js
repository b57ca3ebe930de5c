import { tr } from "../../lib/language.js";
import { icon, portrait } from "../../playset/art.js";
import { comic } from "../arena/comic.js";
import { fallenFigure, litFigure, star } from "./art.js";

export const draw = (root) =>
  comic(root, [
    [tr("Set them up"), tr("Stand every figure on his target. Then tap Start, and your go begins."), icon("raise"), portrait("blue-gate"), icon("yes")],
    [tr("Against the clock"), tr("Knock them all down. The quickest player wins."), icon("clock"), fallenFigure("blue-gate"), fallenFigure("blue-general")],
    [tr("Called shot"), tr("The one who lights up is worth 3, and any other 1. Most points wins."), litFigure("blue-general"), "3", portrait("blue-gate"), "1"],
    [tr("No hands"), tr("Only shots count. One who is put straight back stands again."), icon("hand"), icon("no"), icon("ball"), icon("yes")],
    [tr("Take turns"), tr("Set them all up again for the next player. Everyone has one go."), fallenFigure("blue-gate"), "→", portrait("blue-gate")],
    [tr("Beat your best"), tr("The tablet remembers your best, and cheers when you beat it."), star(), star(), star()],
  ]);
