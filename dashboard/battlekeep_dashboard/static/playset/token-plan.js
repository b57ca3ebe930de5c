// Where everything in a family's own playset goes: the photo, the tokens on it, and the path beside it.

import { CHEST, clearance, distance, nearestFreeSpot, point, TOUCH_SIZE } from "./geometry.js";
import { PHOTO } from "./photo.js";
import { armyOf, isWalker, placeOf, WALKERS } from "./pieces.js";
import { skyFor, TWO_ROW_MESSAGE_PX } from "./plan.js";
import { layRoad } from "./road.js";

// Large tokens make a large path, which would crowd out the picture.
const [LARGEST_SCALE, LARGEST_WITH_A_PATH] = [1.6, 1];
// Down to this scale, tokens shrink rather than move far from their places. Below it, they shrink only to fit.
const FINGER_SCALE = 0.91;
const MOST_COVERED = 0.6; // The share of the picture that tokens and arrows may cover.
const MOST_ZOOM = 2.5;
const BORDER = 60; // How much of the picture is kept around the outermost figures.
// A photo may be drawn this many times as wide as it is, to spread the tokens over a low field.
const MOST_STRETCH = 1.5;
// Above this scale, the path shrinks rather than take more than this share of the room below the message from a photo.
const [SMALL_PATH_SCALE, MOST_FOR_PATH] = [0.6, 0.36];
const NARROW_MESSAGE_WIDTH_PX = 380;
const [LANE_WIDTH, SPACE_LENGTH] = [56, 58];
const CROWN_ROOM = 12;

const rectangle = (x, y, width, height) => ({ x, y, width, height });
const between = (low, value, high) => Math.max(low, Math.min(value, high));
const mean = (numbers) => numbers.reduce((sum, number) => sum + number, 0) / numbers.length;

/** The ways to share the scene between an `area` for the picture and a `box` for a road of that many `lanes`. */
function layouts({ width, height, sky }, scale, spaces) {
  const lanesFor = (length) => Math.ceil((spaces * SPACE_LENGTH) / Math.max(length, 1));
  const breadthOf = (lanes) => lanes && lanes * LANE_WIDTH + 16;
  const roadAlongTheBottom = (right) => {
    const lanes = lanesFor(right - 40);
    const top = height - breadthOf(lanes);
    return { top, lanes, box: { along: [36, right - 36], across: [top + 48, height - 24] } };
  };
  const below = roadAlongTheBottom(width);
  const lanes = lanesFor(height - sky - 50);
  const left = width - breadthOf(lanes);
  const leavesRoom = ({ area }) => !PHOTO || scale < SMALL_PATH_SCALE || area.width * area.height >= (1 - MOST_FOR_PATH) * width * (height - sky);
  const found = [
    { ...below, area: rectangle(0, sky, width, below.top - sky) },
    { lanes, area: rectangle(0, sky, left, height - sky), box: { upright: true, along: [sky + 58, height - 28], across: [left + 36, width - 36] } },
  ].filter(leavesRoom);
  // A photo may take the whole height, with a narrow message of two rows and the road at its left.
  const besideMessage = Math.min(width - NARROW_MESSAGE_WIDTH_PX / scale, height * 2.2);
  const underMessage = { ...roadAlongTheBottom(width - besideMessage), sky: skyFor(TWO_ROW_MESSAGE_PX, scale) };
  if (PHOTO && sky && besideMessage > width / 2 && underMessage.top >= underMessage.sky) {
    // The photo has no use for the room between the message and the road, so the lanes move apart.
    underMessage.box.across[0] -= Math.min(underMessage.top - underMessage.sky, underMessage.lanes * 24);
    found.push({ ...underMessage, besideMessage, area: rectangle(width - besideMessage, 0, besideMessage, height) });
  }
  return found.filter(({ area }) => Math.min(area.width, area.height) > TOUCH_SIZE + CROWN_ROOM);
}

/** Where the whole picture goes, so that the part with the figures on it fills the area. The rest is cut off. */
function framePicture(area, places) {
  const [across, down] = [0, 1].map((axis) => {
    const fractions = places.map((place) => place[axis]);
    const [low, high] = [Math.min(...fractions), Math.max(...fractions)];
    return { middle: (low + high) / 2, share: Math.max(high - low, 1 / MOST_ZOOM) };
  });
  const zoomed = (room, { share }) => Math.max(room, (room - 2 * BORDER) / share);
  let [width, height] = [zoomed(area.width, across), zoomed(area.height, down)];
  if (PHOTO) {
    width = Math.min(width, (height * PHOTO.width) / PHOTO.height);
    height = (width * PHOTO.height) / PHOTO.width;
    width = between(width, area.width, width * MOST_STRETCH);
  }
  const start = (room, size, { middle }) => (size < room ? (room - size) / 2 : between(room - size, room / 2 - middle * size, 0));
  return rectangle(area.x + start(area.width, width, across), area.y + start(area.height, height, down), width, height);
}

/** The middle of each token: where it is wanted, or else the nearest spot that overlaps no other. Null if one has none. */
function spreadOut(wanted, area) {
  const half = TOUCH_SIZE / 2;
  const inside = ({ x, y }) => point(between(area.x + half, x, area.x + area.width - half), between(area.y + half + CROWN_ROOM, y, area.y + area.height - half));
  const spots = [];
  const isFree = (spot) => distance(spot, inside(spot)) === 0 && spots.every((other) => clearance(spot, other) >= TOUCH_SIZE - 0.01);
  for (const place of wanted) {
    const spot = nearestFreeSpot(inside(place), isFree, Math.max(area.width, area.height));
    if (!spot) return null;
    spots.push(spot);
  }
  return spots;
}

/** A larger picture is better. But a road at one side is behind one army, so it must gain more than a little. */
const merit = ({ picture, box }) => picture.width * picture.height * (box.upright ? 0.8 : 1);

/** Null if the tokens or the path do not fit at this scale. */
function planAt(scale, { width, height, messagePx, board, figures, flipped }) {
  const scene = { width: width / scale, height: height / scale, sky: messagePx ? skyFor(messagePx, scale) : 0 };
  const places = figures.map(placeOf);
  const arrows = board ? Math.max(WALKERS.red.length, WALKERS.blue.length) : 0;
  const [layout] = layouts(scene, scale, board ? board.spaces : 0)
    .map((one) => ({ ...one, picture: framePicture(one.area, places) }))
    .sort((a, b) => merit(b) - merit(a));
  if (!layout) return null;
  const { area, picture, box, lanes, besideMessage, sky = scene.sky } = layout;
  if ((figures.length + arrows) * TOUCH_SIZE ** 2 > MOST_COVERED * area.width * area.height) return null;

  const wanted = places.map(([x, y]) => point(picture.x + x * picture.width, picture.y + y * picture.height));
  const spots = spreadOut(wanted, area);
  if (!spots || (scale > FINGER_SCALE && spots.some((spot, n) => distance(spot, wanted[n]) > TOUCH_SIZE / 2))) return null;

  // The path begins at the side where Red stands.
  const middleOf = (army) => mean(figures.filter((figure) => armyOf(figure) === army).map((figure) => placeOf(figure)[0]));
  const redIsRight = middleOf("red") > middleOf("blue");
  if (redIsRight) (box.upright ? box.across : box.along).reverse();
  const road = board && layRoad(box, board.spaces, lanes);
  if (board && !road) return null;

  const seen = ({ x, y }) => point(flipped ? scene.width - x : x, y);
  const homes = new Map(figures.map((figure, n) => [figure, seen(point(spots[n].x, spots[n].y + CHEST))]));
  const circlesOf = (army) => figures.filter((figure) => road && isWalker(figure) && armyOf(figure) === army).map((figure) => homes.get(figure));
  const onward = redIsRight === flipped ? 1 : -1;
  return {
    ...scene,
    sky,
    shape: "tokens",
    scale,
    flipped,
    besideMessage,
    board,
    road: road && { ...road, points: road.points.map(seen) },
    horizon: Math.max(scene.sky - 6, 0),
    photo: PHOTO && { area, picture },
    homes,
    // From each token to his place on the picture.
    pins: spots.map((spot, n) => [seen(spot), seen(wanted[n])]),
    buildings: {},
    circles: { red: circlesOf("red"), blue: circlesOf("blue") },
    out: { red: point(onward, 0), blue: point(-onward, 0) },
  };
}

/**
 * Like planScene, for these `figures` of a family's own playset. With no `board` there is no path.
 * The tokens are as large as they can be, and the plan never scrolls. `flipped` mirrors it, photo and all.
 */
export function planTokens({ width, height, messagePx = 0, board = null, figures, flipped = false }) {
  for (let scale = (board ? LARGEST_WITH_A_PATH : LARGEST_SCALE) * Math.max(1, width / 1280); ; scale *= 0.94) {
    const plan = planAt(scale, { width, height, messagePx, board, figures, flipped });
    if (plan) return plan;
  }
}
