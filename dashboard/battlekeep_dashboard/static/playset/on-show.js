// Chooses which playset the page draws, and whether on its photo.

import { loadPhoto, usePhoto } from "./photo.js";
import { usePlayset } from "./pieces.js";

let shown = null;
let version = 0;

/** Whether the table's photo is true of this playset too: some of its figures are still on the table, and none has moved. */
function isPictured(playset, table) {
  if (playset.built_in || table.built_in) return false;
  const kept = Object.keys(playset.figures).filter((figure) => figure in table.figures);
  return kept.length > 0 && kept.every((figure) => String(playset.figures[figure].at) === String(table.figures[figure].at));
}

/**
 * A `game` is drawn with the playset that it began with, and any other page with the table's. The photo is of the
 * table's playset, and only a paired screen may fetch it. `redraw()` is called once it has arrived.
 * Returns a number that changes whenever the figures must be drawn afresh.
 */
export function followPlayset(state, game, paired, redraw) {
  const playset = game ? game.playset : state.playset;
  const described = JSON.stringify(playset);
  const hasPhoto = paired && state.picture && playset && isPictured(playset, state.playset);
  const wanted = `${described} ${hasPhoto ? state.picture : ""}`;
  if (wanted === shown) return version;
  shown = wanted;
  version += 1;
  usePlayset(playset);
  usePhoto(null);
  if (hasPhoto) {
    loadPhoto(state.picture, (image) => {
      if (wanted !== shown) return;
      usePhoto(image);
      version += 1;
      redraw();
    });
  }
  return version;
}
