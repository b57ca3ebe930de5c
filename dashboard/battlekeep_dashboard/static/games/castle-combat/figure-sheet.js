// What a tap on a figure offers. Every choice comes from the state's `can`.

import { die } from "../../lib/dice.js";
import { h } from "../../lib/dom.js";
import { icon as sign } from "../../lib/icons.js";
import { tr, trContext } from "../../lib/language.js";
import { icon, portrait } from "../../playset/art.js";
import { armyOf, ENEMY, headingOf, isWalker, shortName, thrownWith } from "../../playset/pieces.js";
import { button, openChoices } from "../../playset/buttons.js";
import { openBypassSheet, unsetInputs } from "../../playset/checklist.js";
import { ASK_IF_HIT, isToSettle, unsureButtons } from "../unsure.js";
import { notAShot } from "./message-panel.js";
import { lyingDown, noBall, oneBallForTwo, shotByEnemy, stepping } from "./pictures.js";

/** Why a standing figure cannot be tapped as hit. Null if he can be. */
function whyNoHit({ can, figures, phase }, figure) {
  if (!can.remove.includes(figure) || figures[figure].unsure || can.hit.includes(figure) || can.hit_in_new_turn.includes(figure)) return null;
  return phase === "paused" ? tr("The game is paused, so no shot counts.") : can.why_not_fire && can.why_not_fire.text;
}

/** The buttons that score the figure as down, or take that back. */
function scoringButtons(game, figure, act, close) {
  const { can, last_casualty: casualty } = game;
  const offer = (key, art, text, action, kind = "") => button({ key, art, text, kind, onclick: () => act(action) });
  const hittable = can.hit.includes(figure);
  const together = thrownWith(figure).filter((name) => can.hit.includes(name) || can.hit_in_new_turn.includes(name));
  const sameBall = casualty && armyOf(casualty.figures[0]) === armyOf(figure);
  const removal = sameBall ? tr("The same ball got him too") : game.options.free_fire ? tr("He is down") : tr("He is down, but it costs no point");
  const removalArt = sameBall ? oneBallForTwo(casualty.figures[0], figure) : lyingDown(figure);
  const why = whyNoHit(game, figure);
  const inNewTurn = can.hit_in_new_turn.includes(figure);
  // A player opens his own walker to move him, so there a hit is not the big button.
  const openedToMove = inNewTurn && isWalker(figure) && armyOf(figure) === game.turn;
  const newTurn = tr("Hit! It is {name}'s turn", { name: shortName(game.names[ENEMY[armyOf(figure)]]) });
  return [
    why && h("p", { class: "cc-why-no-hit" }, h("span", { "aria-hidden": "true" }, game.phase === "paused" ? sign("pause") : die(3)), h("strong", null, why)),
    // A child who cannot read taps the biggest button. Unless he came to score a hit, that one must not fell the figure.
    (why || openedToMove) && button({ key: "stays-up", art: icon("heart"), text: tr("He stays up"), kind: "green big", onclick: close }),
    hittable && offer("hit", icon("burst"), trContext("button: he was hit", "Hit!"), { type: "hit", figures: [figure] }, "primary big"),
    inNewTurn && offer("hit", shotByEnemy(figure), newTurn, { type: "hit", figures: [figure], new_turn: true }, openedToMove ? "cc-scenic" : "cc-scenic primary big"),
    inNewTurn && together.length > 1 && offer("both", icon("burst"), trContext("button: both were hit", "Hit both!"), { type: "hit", figures: together, new_turn: true }),
    hittable && together.length > 1 && offer("both", icon("burst"), trContext("button: both were hit", "Hit both!"), { type: "hit", figures: together }, "big"),
    can.restore.includes(figure) && offer("restore", portrait(figure), trContext("button: stand the figure up again", "Stand up"), { type: "restore", figure }, "primary big"),
    casualty && casualty.figures.includes(figure) && offer("not-a-shot", noBall(casualty.figures), tr("Not a shot"), notAShot(casualty), "cc-scenic"),
    can.remove.includes(figure) && !(game.options.free_fire && hittable) && offer("remove", removalArt, removal, { type: "remove", figure }, "cc-scenic"),
  ].filter(Boolean);
}

/** The steps that a walker may take now. They come first, since a player opens his own walker to move him. */
const stepButtons = (game, figure, act) =>
  Object.keys(game.can.step[figure] || {}).map((direction) =>
    button({
      key: direction,
      art: stepping(figure, direction),
      text: direction === "forward" ? tr("Step forward") : tr("Step back"),
      kind: direction === "forward" ? "cc-scenic primary big" : "cc-scenic",
      onclick: () => act({ type: "step", figure, direction }),
    }),
  );

/** Puts a walker on the space where he really stands, without dragging him. */
function placeButtons(game, figure, act) {
  const { standing, space } = game.figures[figure];
  const free = game.can.place[armyOf(figure)] || [];
  if (!isWalker(figure) || !standing) return [];
  const places = (space ? [null, ...free] : free).map((to) =>
    button({ key: `place-${to}`, text: to ? String(to) : tr("His circle"), onclick: () => act({ type: "place", figure, space: to }) }),
  );
  if (places.length === 0) return [];
  return [h("p", null, tr("Where does he really stand? This costs nothing.")), h("div", { class: "cc-places", role: "group", "aria-label": trContext("on the path", "Spaces") }, places)];
}

/** Opens the sheet. It closes if the figure changes under it, so that its buttons never mean something else. */
export function openFigure(shell, game, figure) {
  const fingerprint = (state) => JSON.stringify([state.phase, state.figures[figure], state.turn, state.can.hit.includes(figure), whyNoHit(state, figure), state.sitting_out.includes(figure)]);
  const unset = unsetInputs(game).find(({ figures }) => figures.includes(figure));
  const dispute = () => openBypassSheet(shell, unset, game.names);
  const sheet = openChoices(shell, headingOf([figure], game.names), (act) => {
    if (isToSettle(game, figure)) return unsureButtons(figure, act);
    const choices = [...stepButtons(game, figure, act), ...scoringButtons(game, figure, act, () => sheet.close()), ...placeButtons(game, figure, act)];
    if (game.sitting_out.includes(figure)) {
      const why = unset ? tr("He sits this game out, unless you set him before Start.") : tr("He sits this game out: he has no working sensor.");
      return [portrait(figure), h("p", null, why)];
    }
    if (unset) choices.unshift(h("p", null, tr("His sensor says that he is not set yet.")), button({ key: "dispute", text: tr("But it is set"), kind: "big", onclick: dispute }));
    if (game.set_again.includes(figure)) choices.unshift(h("p", null, tr("Set me again! His sensor still reads hit. If he is set, pause and open the checklist.")));
    return choices.length > 0 ? choices : [portrait(figure), h("p", null, tr("Ready for battle!"))];
  });
  const spoken = isToSettle(game, figure) ? ASK_IF_HIT : whyNoHit(game, figure);
  if (spoken) shell.prompt(spoken);
  return { close: sheet.close, update: (next) => fingerprint(next) !== fingerprint(game) && shell.withdraw(sheet) };
}
