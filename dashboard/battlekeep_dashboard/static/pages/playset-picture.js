// The playset editor's picture: the photo or a plain landscape, with a marker to tap or drag for each figure.

import { fill, h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { tr } from "../lib/language.js";
import { move } from "./playset-draft.js";

const PLAIN_PROPORTIONS = 1.6;
// A finger that moves less than this is tapping.
const DRAG_PX = 8;
const KEY_STEPS = { ArrowLeft: [-0.01, 0], ArrowRight: [0.01, 0], ArrowUp: [0, -0.01], ArrowDown: [0, 0.01] };

const pointOf = (event) => (event.targetTouches ? event.targetTouches[0] : event);

/** `onAdd(at)` is called for a tap on a free place, and `onChoose(figure)` when a marker is tapped or moved. */
export function editorPicture(draft, { onAdd, onChoose }) {
  const ground = h("div", { class: "playset-ground", onclick: (event) => onAdd(placeOf(event)) });
  const markers = h("div", null);
  const picture = h("div", { class: "playset-picture" }, ground, markers);
  let shownPhoto;

  function placeOf({ clientX, clientY }) {
    const { left, top, width, height } = ground.getBoundingClientRect();
    return [(clientX - left) / width, (clientY - top) / height];
  }

  function place(marker, { at }) {
    Object.assign(marker.style, { left: `${100 * at[0]}%`, top: `${100 * at[1]}%` });
  }

  function drag(start, figure) {
    const marker = start.currentTarget;
    const [source, moving, endings] = start.targetTouches ? [marker, "touchmove", ["touchend", "touchcancel"]] : [document, "mousemove", ["mouseup"]];
    const { clientX, clientY } = pointOf(start);
    let moved = false;
    function follow(event) {
      const point = pointOf(event);
      moved = moved || Math.hypot(point.clientX - clientX, point.clientY - clientY) > DRAG_PX;
      if (!moved) return;
      move(figure, placeOf(point));
      place(marker, figure);
    }
    function drop(event) {
      source.removeEventListener(moving, follow);
      for (const ending of endings) source.removeEventListener(ending, drop);
      // Otherwise a click would follow, and might land on the ground.
      if (event.cancelable) event.preventDefault();
      onChoose(figure);
    }
    source.addEventListener(moving, follow);
    for (const ending of endings) source.addEventListener(ending, drop);
  }

  function nudge(event, figure) {
    const step = KEY_STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    move(figure, [figure.at[0] + step[0], figure.at[1] + step[1]]);
    onChoose(figure);
  }

  function markerOf(figure, chosen) {
    const onStart = (event) => !event.button && drag(event, figure);
    const marker = h(
      "button",
      {
        type: "button",
        class: `playset-marker ${figure.side}`,
        "data-key": figure.key,
        "aria-label": figure.name,
        "aria-pressed": String(figure === chosen),
        onclick: () => onChoose(figure),
        onmousedown: onStart,
        ontouchstart: onStart,
        // Keeps the page from scrolling. Safari 12 ignores this in a listener that is added after the touch began.
        ontouchmove: (event) => event.preventDefault(),
        onkeydown: (event) => nudge(event, figure),
      },
      figure.leader && h("span", { class: "playset-leads" }, icon("crown")),
      figure.walks && h("span", { class: "playset-walks" }, icon("walk")),
    );
    place(marker, figure);
    return marker;
  }

  function showPhoto() {
    shownPhoto = draft.photo;
    const setProportions = (ratio) => picture.style.setProperty("--proportions", ratio);
    const onload = ({ target }) => setProportions(target.naturalWidth / target.naturalHeight);
    setProportions(PLAIN_PROPORTIONS);
    fill(ground, draft.photo && h("img", { src: draft.photo.url, alt: tr("Your table"), draggable: "false", onload }));
  }

  return {
    element: h("div", { class: "playset-frame" }, picture),
    show(chosen, zoomed) {
      if (draft.photo !== shownPhoto) showPhoto();
      picture.classList.toggle("zoomed", zoomed);
      fill(markers, draft.figures.map((figure) => markerOf(figure, chosen)));
    },
  };
}
