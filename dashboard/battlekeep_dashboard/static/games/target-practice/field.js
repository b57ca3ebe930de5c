// The figures that are shot at, as large as they fit, with a light on the one who is called.

import { h } from "../../lib/dom.js";
import { figuresOf, unsetInputs } from "../../playset/checklist.js";
import { armyPicture, HEIGHT, WIDTH } from "../../playset/picker.js";
import { ARMIES } from "../../playset/pieces.js";
import { TOUCH_SIZE } from "../../playset/plan.js";
import { light } from "./art.js";

const GAP_PX = 9;
const FINGER_PX = 44;

/** Which badge each standing figure shows. A later line overrides an earlier one. */
function badgesOf(game, nodes) {
  const given = [
    ["tap", Object.values(nodes).some(({ online }) => online) ? game.by_tap : []],
    ["yes", game.phase === "setup" ? figuresOf(game.checklist.filter(({ level }) => level === "set")) : []],
    ["unset", [...game.set_again, ...figuresOf(unsetInputs(game))]],
  ];
  const badges = {};
  for (const [badge, figures] of given) {
    for (const name of figures) if (game.figures[name] && game.figures[name].standing) badges[name] = badge;
  }
  return badges;
}

export function createField(army, onPress) {
  const pictures = (army === "both" ? ARMIES : [army]).map((each) => armyPicture(each, onPress));
  const frames = pictures.map((picture) => h("div", { class: "tp-army" }, picture.element));
  const element = h("div", { class: "tp-field" }, frames);
  const lamp = light();
  let lit = null;

  function lightUp(name) {
    if (name === lit) return;
    lit = name;
    lamp.remove();
    element.classList.toggle("tp-calling", Boolean(name));
    for (const { figures } of pictures) {
      figures.forEach((figure, id) => figure.element.classList.toggle("tp-called", id === name));
      const called = figures.get(name);
      if (!called) continue;
      called.element.insertBefore(lamp, called.element.firstChild);
      // Where the armies are stacked, only one can be seen at a time.
      const offset = called.element.getBoundingClientRect().top - element.getBoundingClientRect().top;
      element.scrollTop += offset - element.clientHeight / 3;
    }
  }

  return {
    element,
    /** It scrolls rather than make a figure smaller than a finger. */
    fit() {
      const [width, height] = [element.clientWidth, element.clientHeight];
      const largest = Math.min(width / frames.length - GAP_PX, ((height - GAP_PX) * WIDTH) / HEIGHT);
      const smallest = Math.min(Math.ceil((WIDTH * FINGER_PX) / TOUCH_SIZE), width - GAP_PX);
      for (const frame of frames) frame.style.width = `${Math.floor(Math.max(largest, smallest))}px`;
    },
    showFalls: (game) => pictures.filter((picture) => picture.showFalls(game)).length > 0,
    update(game, nodes) {
      const badges = badgesOf(game, nodes);
      for (const picture of pictures) picture.update(game, badges);
      lightUp(game.called);
    },
  };
}
