// One line on what has just happened, and what to try next.

import { h, redrawn } from "/static/lib/dom.js";
import { tr, trPlural } from "/static/lib/language.js";
import { armyOf, BUILT_IN, ENEMY, isWalker, nameOf } from "/static/playset/pieces.js";
import { practiceAdvice } from "./practice-guide.js";

const WARNING_MS = 3000;
const REMINDER_MS = 8000;
// A little less than the time in which a doubtful fall can be put back with no question.
const ACCIDENT_MS = 40000;

const BUMPED = tr("Too much fell at once for one ball, so the hub scores it but doubts it.");
const UNDER_A_HAND = tr("That fell under your hand, so the hub scores it but doubts it.");
const SHOOT_AT = {
  blue: tr("Click a figure on the castle to shoot, and watch the scoreboard."),
  red: tr("Click a figure in the camp to shoot, and watch the scoreboard."),
};

export const standing = (game, army) => Object.keys(game.figures).filter((name) => (!army || armyOf(name) === army) && game.figures[name].standing);

function inPlay({ toy, game }, { tried, justSet, puttingBack, accident }) {
  const enemy = ENEMY[game.turn];
  // The values that the sentences below are filled with.
  const firing = { name: game.names[game.turn] };
  const underFire = { name: game.names[enemy] };
  const named = (figure) => ({ figure: nameOf(figure, game.names) });
  const targets = standing(game, enemy);
  const unscored = standing(game).filter((name) => toy.down.includes(name));
  const lifted = unscored.find((name) => isWalker(name) && armyOf(name) === game.turn);
  const raised = Object.keys(game.figures).some((name) => !game.figures[name].standing && !toy.down.includes(name));
  const unwired = unscored.find((name) => !toy.sensed.includes(name));
  const stray = unscored.some((name) => game.set_again.includes(name));
  const unsure = standing(game).find((name) => game.figures[name].unsure);
  const spent = game.moving || (game.points === 0 && !game.can.late_roll);

  if (puttingBack && toy.down.includes(puttingBack)) return [tr("A sleeve caught {figure}, and it looks like a hit.", named(puttingBack)), tr("Now watch him be put back.")];
  if (unwired) return [tr("{figure} has no sensor.", named(unwired)), tr("Tap him on the scoreboard to score him, or stand him up.")];
  if (stray) return [tr("That was not scored."), unscored.length > 1 ? tr("Click each fallen figure's place to set him again.") : tr("Click {figure}'s place to set him again.", named(unscored[0]))];
  if (lifted) return [tr("It is {name}'s turn, so the hub gives him a few seconds to be moved.", firing), tr("Stand him up, or he is down.")];
  if (accident) return [accident.why, tr("Click {figure}'s place: put straight back, he stands again.", named(accident.figure))];
  if (justSet && raised) return [tr("The hub waits to see that he stays set."), tr("If he fell long ago, tap him on the scoreboard.")];
  if (justSet && unsure) return [tr("He was put straight back, so he stands again, marked as unsure."), tr("Tap him on the scoreboard to settle it, or play on.")];
  if (toy.hand && tried.has("hand")) return [tr("Your hand is still over the targets."), tr("Take it out before the next shot.")];
  if (toy.hand) return [tr("The range sensor sees your hand."), tr("Now knock over one of {name}'s figures.", { name: game.names[toy.hand] })];
  if (justSet && game.spared && game.spared.by === "referee") return [tr("He was put straight back, so he stands again with no question."), tr("Play on.")];
  if (game.can.late_roll && !game.moving) {
    return [tr("{other} was hit, so {name}'s turn began with no roll.", { ...firing, other: underFire.name }), tr("Shoot on, or tap “{name}'s roll” to enter it.", firing)];
  }
  if (!game.turn) return [tr("{name} goes first.", { name: game.names.red }), tr("Tap {name}'s roll on the scoreboard.", { name: game.names.red })];
  if (spent && game.can.roll_ends_game) return [tr("The last round is over."), tr("Tap See who won on the scoreboard.")];
  if (spent) {
    const why = game.moving ? tr("{name} has moved, and may fire no more.", firing) : tr("{name} has spent every Battle Point.", firing);
    return [why, tr("Tap {name}'s roll on the scoreboard.", underFire)];
  }
  if (!tried.has("target") && targets.some((name) => !isWalker(name))) {
    return [tr("Each click is a shot, and costs a point."), BUILT_IN ? SHOOT_AT[enemy] : tr("Click a figure of {name}'s to shoot, and watch the scoreboard.", underFire)];
  }
  if (!tried.has("walker") && targets.some((name) => isWalker(name) && toy.sensed.includes(name))) {
    return [tr("Targets have switches, and walkers have tilt sensors."), tr("Topple one of {name}'s numbered walkers.", underFire)];
  }
  if (!tried.has("put-back")) return [tr("Putting the toy right puts the score right."), tr("Knock one, and put him back.")];
  if (!tried.has("hand") && toy.guarded.includes(enemy)) return [tr("Now try to fool it."), tr("Reach a hand in.")];
  if (!tried.has("bump")) return [tr("Accidents happen."), tr("Bump the table.")];
  return [trPlural("{name} has {count} left.", "{name} has {count} left.", targets.length, underFire), tr("Shoot them all, and the tablet holds a roll call.")];
}

function inFreeFire({ toy, game }) {
  const unscored = standing(game).find((name) => toy.down.includes(name) && !toy.sensed.includes(name));
  if (unscored) return [tr("{figure} has no sensor.", { figure: nameOf(unscored, game.names) }), tr("Tap him on the scoreboard to score him.")];
  if (game.spared) return [tr("He was put straight back, so he stands again."), tr("Shoot at either army.")];
  return [tr("Free fire has no dice and no turns."), tr("Click figures of either army, and leave the scoreboard alone.")];
}

function advice(scene, visitor) {
  const { toy, game, paired, autoplay } = scene;
  if (!paired) return [tr("This screen can only watch."), tr("To play, pair it from the scoreboard's menu.")];
  const { questions = [], phase } = game || scene.practice || {};
  if (phase === "playing" && questions.some(({ kind }) => kind === "roll-call")) {
    return [tr("Before it names a winner, the tablet holds a roll call."), autoplay && game ? tr("The children will answer it, unless you do.") : tr("Tap anybody who still stands, and then the green tick.")];
  }
  if (scene.practice) return practiceAdvice(scene);
  if (!scene.state.game) return [tr("There is no game yet."), tr("Tap New game on the scoreboard.")];
  if (!game) return [tr("This toy is for Castle Combat and Target practice."), tr("The other games are scored on the scoreboard alone.")];
  if (questions.length > 0) return [tr("He was put back a while after he fell, so the hub asks."), tr("Answer on the scoreboard.")];
  if (game.phase === "over") return [game.winner ? tr("{name} wins!", { name: game.names[game.winner] }) : tr("It's a draw!"), autoplay ? tr("The children will want a rematch.") : tr("Tap Rematch on the scoreboard.")];
  if (game.phase === "paused") return [tr("The game is paused, so nothing is scored."), tr("Tap Play on! when you are ready.")];
  if (autoplay) return [tr("Two children are playing."), tr("Join in: shoot, bump the table, or tap Undo.")];
  if (game.phase !== "setup") return (game.options.free_fire ? inFreeFire : inPlay)(scene, visitor);
  if (game.can.why_not_start && toy.down.length === 0) return [game.can.why_not_start.text, tr("Choose another game on the scoreboard.")];
  return toy.down.length > 0 ? [tr("A new game needs its targets set."), tr("Set everything up, and watch the checklist tick.")] : [tr("Every target is set."), tr("Tap Start the battle! on the scoreboard.")];
}

/** Whose shot the next click is, and how many are left once the queued balls have landed. Null while nobody may fire. */
function shooter(game, queued) {
  if (!game || game.phase !== "playing" || !game.turn || game.can.why_not_fire || game.questions.length > 0) return null;
  const name = game.names[game.turn];
  if (game.roll.total === null) return { army: game.turn, text: tr("{name}'s shot", { name }) };
  return { army: game.turn, text: trPlural("{name}'s shot: {count} left", "{name}'s shot: {count} left", Math.max(0, game.points - queued), { name }) };
}

export function createGuide(root) {
  const show = redrawn(root, ([fact, next, shot]) => [
    shot && [h("b", { class: `shooter ${shot.army}` }, shot.text), " "],
    h("span", null, fact),
    " ",
    h("strong", null, next),
  ]);
  const tried = new Set();
  let handIn = false;
  let warnedAt = 0;
  let setAt = 0;
  let puttingBack = null;
  let before = null;
  // The figures that a hand or a bump felled, each as `{figure, why, at}`.
  let accidents = [];

  function noteAccidents(toy) {
    const why = before && (toy.bumps > before.bumps ? BUMPED : toy.hand && UNDER_A_HAND);
    const fell = why ? toy.down.filter((figure) => !before.down.includes(figure)) : [];
    accidents = [...accidents, ...fell.map((figure) => ({ figure, why, at: Date.now() }))];
    accidents = accidents.filter(({ figure, at }) => toy.down.includes(figure) && Date.now() - at < ACCIDENT_MS);
    before = toy;
  }

  return {
    /** `queued` is how many of the visitor's balls are still on their way to the army under fire. */
    update(scene, queued) {
      noteAccidents(scene.toy);
      handIn = Boolean(scene.toy.hand);
      const visitor = { tried, puttingBack, accident: accidents[0], justSet: Date.now() - setAt < REMINDER_MS };
      if (Date.now() - warnedAt > WARNING_MS) show([...advice(scene, visitor), shooter(scene.game, queued)]);
    },
    showPuttingBack(figure) {
      tried.add("put-back");
      puttingBack = figure;
    },
    tried({ type, figure }) {
      if (type === "knock") tried.add(handIn ? "hand" : isWalker(figure) ? "walker" : "target");
      else tried.add(type);
      if (type === "stand" && figure === puttingBack) puttingBack = null;
      setAt = type === "stand" || type === "set-up" ? Date.now() : 0;
    },
    warn(text) {
      warnedAt = Date.now();
      show(["", text]);
    },
  };
}
