// The photo of a family's own playset, and each figure's cut-out of it.

import { FIGURES, placeOf } from "./pieces.js";

const CUT_OUT_PX = 128;
// A cut-out's width, as a share of the photo's longer side. Between these, it is the distance to the next figure.
const [NARROWEST, WIDEST] = [0.07, 0.13];

/** The loaded image, or null while the figures stand on the plain landscape. */
export let PHOTO = null;
let cutOuts = new Map();

/** `picture` is the state's. If the photo does not load, `onLoad(image)` is never called. */
export function loadPhoto(picture, onLoad) {
  const image = new Image();
  image.onload = () => onLoad(image);
  image.src = `/api/playset/picture?v=${encodeURIComponent(picture)}`;
}

export function usePhoto(image) {
  PHOTO = image;
  cutOuts = new Map();
}

function cut(figure) {
  const { width, height } = PHOTO;
  const pixelOf = (id) => [placeOf(id)[0] * width, placeOf(id)[1] * height];
  const [x, y] = pixelOf(figure);
  const gaps = FIGURES.filter((id) => id !== figure).map(pixelOf).map(([otherX, otherY]) => Math.hypot(otherX - x, otherY - y));
  const longer = Math.max(width, height);
  const side = Math.min(width, height, WIDEST * longer, Math.max(NARROWEST * longer, Math.min(...gaps)));
  // Safari draws nothing from a square that reaches outside the image.
  const corner = (centre, whole) => Math.max(0, Math.min(centre - side / 2, whole - side));
  const canvas = Object.assign(document.createElement("canvas"), { width: CUT_OUT_PX, height: CUT_OUT_PX });
  const pen = canvas.getContext("2d");
  pen.arc(CUT_OUT_PX / 2, CUT_OUT_PX / 2, CUT_OUT_PX / 2, 0, 2 * Math.PI);
  pen.clip();
  pen.drawImage(PHOTO, corner(x, width), corner(y, height), side, side, 0, 0, CUT_OUT_PX, CUT_OUT_PX);
  return canvas.toDataURL();
}

/** A small round picture of one figure, as a data URL. */
export function cutOut(figure) {
  if (!cutOuts.has(figure)) cutOuts.set(figure, cut(figure));
  return cutOuts.get(figure);
}
