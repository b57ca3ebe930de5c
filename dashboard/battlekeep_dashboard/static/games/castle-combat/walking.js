// Moving walkers on the picture: each one's own step arrows, and dragging.

import { redrawn, s } from "../../lib/dom.js";
import { tr } from "../../lib/language.js";
import { at, sprite } from "../../playset/art.js";
import { touchArea } from "../../playset/figures.js";
import { CHEST, chest, clearance, distance, nearestFreeSpot, TOUCH_SIZE } from "../../playset/geometry.js";
import { line } from "../../playset/landscape.js";
import { armyOf, nameOf, walkerNumber, WALKERS } from "../../playset/pieces.js";

// How far from its own direction an arrow may stand, best first.
const TURNS_RAD = [0, 0.35, -0.35, 0.7, -0.7, 1.1, -1.1, 1.57, -1.57];
const BODY_HEIGHT = 62;
const WEAPON_ROOM = 41;
const DRAG_PX = 10;
const SNAP_DISTANCE = 60;

/** Like `clearance`, but it asks for more room above and below a walker: for his plume, and for his space's number. */
const bodyClearance = (a, b) => Math.max(Math.abs(a.x - b.x), (Math.abs(a.y - b.y) * TOUCH_SIZE) / BODY_HEIGHT);

/** The middle of a touch area that just clears the walker whose chest is at `from`, in that direction. */
function beside(from, angle) {
  const way = { x: Math.cos(angle), y: Math.sin(angle) };
  const reach = TOUCH_SIZE / bodyClearance(way, { x: 0, y: 0 });
  return { x: from.x + reach * way.x, y: from.y + reach * way.y };
}

/**
 * Finds each arrow a spot beside its walker that overlaps no other touch area and, if it can, hides no head, number or
 * weapon. Forward arrows choose first. `spaces` is a Map from each figure to his space.
 */
function placeArrows(scene, steps, spaces) {
  const { plan } = scene;
  const bodies = Array.from(spaces, ([name, space]) => chest(scene.feetAt(name, space)));
  const taken = bodies.slice();
  const inset = TOUCH_SIZE / 2;
  const clearOf = (others, measure, room) => (spot) => others.every((other) => measure(spot, other) >= room - 0.01);
  const inScene = ({ x, y }) => Math.min(x, y, plan.width - x, plan.height - y) >= inset;
  const underMessage = ({ x, y }) => y - inset < plan.sky && (plan.flipped ? x : plan.width - x) + inset > (plan.besideMessage || 0);
  const free = (spot) => inScene(spot) && !underMessage(spot) && clearOf(taken, clearance, TOUCH_SIZE)(spot);
  const clearOfWeapons = clearOf(scene.weapons(), clearance, WEAPON_ROOM);
  const arrows = [];
  for (const direction of ["forward", "back"]) {
    for (const figure of Object.keys(steps).filter((name) => direction in steps[name])) {
      const space = spaces.get(figure);
      const from = chest(scene.feetAt(figure, space));
      const to = chest(scene.feetAt(figure, steps[figure][direction]));
      const way = space ? { x: to.x - from.x, y: to.y - from.y } : plan.out[armyOf(figure)];
      const heading = Math.atan2(way.y, way.x);
      const roomy = TURNS_RAD.map((turn) => beside(from, heading + turn)).filter(free).filter(clearOf(bodies, bodyClearance, TOUCH_SIZE));
      // At home, an arrow that swerved round a weapon would take the next walker's spot.
      const best = (space && roomy.find(clearOfWeapons)) || roomy[0];
      // In a crowd, any free spot will do: an arrow wears its walker's number, and a line joins it to him.
      const spot = best || nearestFreeSpot(from, free, Math.max(plan.width, plan.height));
      if (spot) {
        taken.push(spot);
        arrows.push({ figure, direction, from, spot, heading });
      }
    }
  }
  return arrows;
}

/** Returns `show(game)`. `onStep(figure, direction)` is called for a tap on an arrow. */
export function stepArrows(scene, onStep) {
  const layer = scene.layers.overFigures.appendChild(s("g", null));
  const linesToArrows = scene.layers.behindFigures.appendChild(s("path", { class: "cc-tether" }));
  const draw = ({ figure, direction, spot, heading }, names) => {
    const named = { figure: nameOf(figure, names) };
    const label = direction === "forward" ? tr("Step {figure} forward", named) : tr("Step {figure} back", named);
    const arrow = s(
      "g",
      { class: `cc-arrow cc-${armyOf(figure)} cc-${direction}` },
      touchArea(0, label, `${figure}-${direction}`, () => onStep(figure, direction)),
      s(
        "g",
        { transform: `scale(${direction === "forward" ? 0.95 : 0.75})` },
        sprite("arrow"),
        s("g", { class: "cc-pointer", transform: `rotate(${(heading * 180) / Math.PI})` }, sprite("pointer")),
        at({ x: 16, y: 14 }, s("g", { class: "cc-owner" }, s("circle", { r: 10.5 }), s("text", { y: 5.5 }, walkerNumber(figure)))),
      ),
    );
    return at(spot, arrow);
  };
  const show = redrawn(layer, ({ steps, spaces, names }) => {
    const arrows = placeArrows(scene, steps, new Map(spaces));
    linesToArrows.setAttribute("d", arrows.map(({ from, spot }) => line([from, spot])).join(""));
    return arrows.map((arrow) => draw(arrow, names));
  });
  return ({ can, figures, names }) => show({ steps: can.step, spaces: Object.keys(figures).map((name) => [name, figures[name].space]), names });
}

/** One press on a walker, from when it lands until it lifts. It becomes a drag once it has travelled. */
function startPress(scene, rings, name, spaces, { clientX, clientY }) {
  const figure = scene.figures.get(name);
  const spots = spaces.map((space) => ({ space, feet: scene.feetAt(name, space) }));
  const state = { name, dragging: false, nearest: null };

  state.move = (pointer) => {
    if (!state.dragging) {
      if (Math.hypot(pointer.clientX - clientX, pointer.clientY - clientY) < DRAG_PX) return;
      state.dragging = true;
      scene.element.classList.add("cc-dragging");
      for (const spot of spots) spot.ring = rings.appendChild(s("ellipse", { cx: spot.feet.x, cy: spot.feet.y - 2, rx: 25, ry: 20 }));
    }
    const finger = scene.locate(pointer);
    const away = (feet) => distance({ x: feet.x, y: feet.y - CHEST / 2 }, finger);
    const best = spots.reduce((a, b) => (away(a.feet) <= away(b.feet) ? a : b));
    state.nearest = away(best.feet) < Math.min(SNAP_DISTANCE, away(figure.feet)) ? best : null;
    for (const spot of spots) spot.ring.classList.toggle("cc-nearest", spot === state.nearest);
    figure.element.style.transform = `translate(${finger.x}px, ${finger.y + CHEST / 2}px) scale(1.3)`;
  };
  return state;
}

/**
 * Lets walkers be dragged. `spacesFor(figure)` lists where he may go (null is his circle), and `onDrop(figure, space)`
 * is called if he is let go near one. A press that does not travel stays a tap. While `scrolls()` is true, a finger
 * scrolls the field wherever it lands, and only a mouse drags.
 */
export function dragWalkers(scene, { spacesFor, onDrop, scrolls }) {
  const rings = scene.layers.overFigures.appendChild(s("g", { class: "cc-rings" }));
  let held = null;

  function begin(name, pointer) {
    const spaces = spacesFor(name);
    if (!held && spaces.length > 0) held = startPress(scene, rings, name, spaces, pointer);
  }

  async function release(dropped) {
    const { name, nearest } = held;
    held = null;
    rings.textContent = "";
    scene.element.classList.remove("cc-dragging");
    if (dropped && nearest) await onDrop(name, nearest.space);
    const figure = scene.figures.get(name);
    figure.moveTo({ ...figure.feet });
  }

  const mouseMove = (event) => held && held.move(event);

  function mouseUp() {
    window.removeEventListener("mousemove", mouseMove);
    if (!held) return;
    if (held.dragging) {
      // The click that follows a drag must not open the walker's sheet.
      const swallow = (click) => click.stopPropagation();
      window.addEventListener("click", swallow, true);
      setTimeout(() => window.removeEventListener("click", swallow, true));
    }
    release(true);
  }

  for (const name of [...WALKERS.red, ...WALKERS.blue]) {
    const { element, button } = scene.figures.get(name);
    const whileHeld = (type, handle) =>
      // iOS lets a listener stop the page from scrolling only if it was there before the touch began.
      button.addEventListener(type, (event) => held && held.name === name && handle(event, event.changedTouches[0]), { passive: false });
    element.classList.add("cc-walker");
    button.addEventListener("mousedown", (event) => {
      if (event.button !== 0) return;
      begin(name, event);
      window.addEventListener("mousemove", mouseMove);
      window.addEventListener("mouseup", mouseUp, { once: true });
    });
    button.addEventListener("touchstart", (event) => scrolls() || begin(name, event.changedTouches[0]), { passive: true });
    whileHeld("touchmove", (event, touch) => {
      event.preventDefault();
      held.move(touch);
    });
    whileHeld("touchcancel", () => release(false));
    whileHeld("touchend", (event, { clientX, clientY }) => {
      // The browser makes no click for a finger that wobbled. So its own click is always cancelled, and this one sent.
      if (event.cancelable) event.preventDefault();
      if (!held.dragging) button.dispatchEvent(new MouseEvent("click", { bubbles: true, detail: 1, clientX, clientY }));
      release(true);
    });
  }
}
