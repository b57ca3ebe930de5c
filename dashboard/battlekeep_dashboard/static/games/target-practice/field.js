// The figures that are shot at, as large as they fit, with a light on the one who is called.

import { h } from "../../lib/dom.js";
import { figuresOf, unsetInputs } from "../../playset/checklist.js";
import { armyPicture, HEIGHT, WIDTH } from "../../playset/picker.js";
import { ARMIES } from "../../playset/pieces.js";
import { light } from "./art.js";

const GAP_PX = 9;

/** Which badge each figure shows. A later line overrides an earlier one. */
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
  for (const name of Object.keys(game.figures)) if (game.figures[name].unsure && badges[name] !== "unset") badges[name] = "unsure";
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
      if (called) called.element.insertBefore(lamp, called.element.firstChild);
    }
  }

  return {
    element,
    /** Puts the armies side by side or one above the other, whichever shows them larger. */
    fit() {
      const widthIn = (columns, rows) => Math.min(element.clientWidth / columns - GAP_PX, ((element.clientHeight / rows - GAP_PX) * WIDTH) / HEIGHT);
      const width = Math.floor(Math.max(widthIn(frames.length, 1), widthIn(1, frames.length)));
      for (const frame of frames) frame.style.width = `${width}px`;
    },
    update(game, nodes) {
      const badges = badgesOf(game, nodes);
      for (const picture of pictures) picture.update(game, badges);
      lightUp(game.called);
    },
  };
}
