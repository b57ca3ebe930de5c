// One line on what has just happened, and what to try next.

import { h, redrawn } from "/static/lib/dom.js";
import { armyOf, BUILT_IN, ENEMY, isWalker, nameOf } from "/static/playset/pieces.js";
import { practiceAdvice } from "./practice-guide.js";

const WARNING_MS = 3000;
const REMINDER_MS = 8000;
// A little less than the time in which a doubtful fall can be put back with no question.
const ACCIDENT_MS = 40000;

const POSTS = { blue: "on the castle", red: "in the camp" };

export const standing = (game, army) => Object.keys(game.figures).filter((name) => (!army || armyOf(name) === army) && game.figures[name].standing);

function inPlay({ toy, game }, { tried, justSet, puttingBack, accident }) {
  const [firing, enemy] = [game.names[game.turn], ENEMY[game.turn]];
  const targets = standing(game, enemy);
  const unscored = standing(game).filter((name) => toy.down.includes(name));
  const lifted = unscored.find((name) => isWalker(name) && armyOf(name) === game.turn);
  const raised = Object.keys(game.figures).some((name) => !game.figures[name].standing && !toy.down.includes(name));
  const unwired = unscored.find((name) => !toy.sensed.includes(name));
  const stray = unscored.some((name) => game.set_again.includes(name));
  const unsure = standing(game).find((name) => game.figures[name].unsure);
  const spent = game.moving || (game.points === 0 && !game.can.late_roll);

  if (puttingBack && toy.down.includes(puttingBack)) return [`A sleeve caught ${nameOf(puttingBack, game.names)}, and it looks like a hit.`, "Now watch him be put back."];
  if (unwired) return [`${nameOf(unwired, game.names)} has no sensor.`, "Tap him on the scoreboard to score him, or stand him up."];
  if (stray) return ["That was not scored.", unscored.length > 1 ? "Click each fallen figure's place to set him again." : `Click ${nameOf(unscored[0], game.names)}'s place to set him again.`];
  if (lifted) return [`It is ${firing}'s turn, so the hub gives him a few seconds to be moved.`, "Stand him up, or he is down."];
  if (accident) return [`${accident.why}, so the hub scores it but doubts it.`, `Click ${nameOf(accident.figure, game.names)}'s place: put straight back, he stands again.`];
  if (justSet && raised) return ["The hub waits to see that he stays set.", "If he fell long ago, tap him on the scoreboard."];
  if (justSet && unsure) return ["He was put straight back, so he stands again, marked as unsure.", "Tap him on the scoreboard to settle it, or play on."];
  if (toy.hand && tried.has("hand")) return ["Your hand is still over the targets.", "Take it out before the next shot."];
  if (toy.hand) return ["The range sensor sees your hand.", `Now knock over one of ${game.names[toy.hand]}'s figures.`];
  if (justSet && game.spared && game.spared.by === "referee") return ["He was put straight back, so he stands again with no question.", "Play on."];
  if (game.can.late_roll && !game.moving) return [`${game.names[enemy]} was hit, so ${firing}'s turn began with no roll.`, `Shoot on, or tap “${firing}'s roll” to enter it.`];
  if (!game.turn) return [`${game.names.red} goes first.`, `Tap ${game.names.red}'s roll on the scoreboard.`];
  if (spent && game.can.roll_ends_game) return ["The last round is over.", "Tap See who won on the scoreboard."];
  if (spent) return [`${firing} has ${game.moving ? "moved, and may fire no more" : "spent every Battle Point"}.`, `Tap ${game.names[enemy]}'s roll on the scoreboard.`];
  if (!tried.has("target") && targets.some((name) => !isWalker(name))) {
    return ["Each click is a shot, and costs a point.", `Click a figure ${BUILT_IN ? POSTS[enemy] : `of ${game.names[enemy]}'s`} to shoot, and watch the scoreboard.`];
  }
  if (!tried.has("walker") && targets.some((name) => isWalker(name) && toy.sensed.includes(name))) {
    return ["Targets have switches, and walkers have tilt sensors.", `Topple one of ${game.names[enemy]}'s numbered walkers.`];
  }
  if (!tried.has("put-back")) return ["Putting the toy right puts the score right.", "Knock one, and put him back."];
  if (!tried.has("hand") && toy.guarded.includes(enemy)) return ["Now try to fool it.", "Reach a hand in."];
  if (!tried.has("bump")) return ["Accidents happen.", "Bump the table."];
  return [`${game.names[enemy]} has ${targets.length} left.`, "Shoot them all, and the tablet holds a roll call."];
}

function inFreeFire({ toy, game }) {
  const unscored = standing(game).find((name) => toy.down.includes(name) && !toy.sensed.includes(name));
  if (unscored) return [`${nameOf(unscored, game.names)} has no sensor.`, "Tap him on the scoreboard to score him."];
  if (game.spared) return ["He was put straight back, so he stands again.", "Shoot at either army."];
  return ["Free fire has no dice and no turns.", "Click figures of either army, and leave the scoreboard alone."];
}

function advice(scene, visitor) {
  const { toy, game, paired, autoplay } = scene;
  if (!paired) return ["This screen can only watch.", "To play, pair it from the scoreboard's menu."];
  const { questions = [], phase } = game || scene.practice || {};
  if (phase === "playing" && questions.some(({ kind }) => kind === "roll-call")) {
    return ["Before it names a winner, the tablet holds a roll call.", autoplay && game ? "The children will answer it, unless you do." : "Tap anybody who still stands, and then the green tick."];
  }
  if (scene.practice) return practiceAdvice(scene);
  if (!scene.state.game) return ["There is no game yet.", "Tap New game on the scoreboard."];
  if (!game) return ["This toy is for Castle Combat and Target practice.", "The other games are scored on the scoreboard alone."];
  if (questions.length > 0) return ["He was put back a while after he fell, so the hub asks.", "Answer on the scoreboard."];
  if (game.phase === "over") return [game.winner ? `${game.names[game.winner]} wins!` : "It's a draw!", autoplay ? "The children will want a rematch." : "Tap Rematch on the scoreboard."];
  if (game.phase === "paused") return ["The game is paused, so nothing is scored.", "Tap Play on! when you are ready."];
  if (autoplay) return ["Two children are playing.", "Join in: shoot, bump the table, or tap Undo."];
  if (game.phase !== "setup") return (game.options.free_fire ? inFreeFire : inPlay)(scene, visitor);
  if (game.can.why_not_start && toy.down.length === 0) return [game.can.why_not_start.text, "Choose another game on the scoreboard."];
  return toy.down.length > 0 ? ["A new game needs its targets set.", "Set everything up, and watch the checklist tick."] : ["Every target is set.", "Tap Start the battle! on the scoreboard."];
}

/** Whose shot the next click is, and how many are left once the queued balls have landed. Null while nobody may fire. */
function shooter(game, queued) {
  if (!game || game.phase !== "playing" || !game.turn || game.can.why_not_fire || game.questions.length > 0) return null;
  const counted = game.roll.total !== null;
  return { army: game.turn, text: `${game.names[game.turn]}'s shot${counted ? `: ${Math.max(0, game.points - queued)} left` : ""}` };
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
    const why = before && (toy.bumps > before.bumps ? "Too much fell at once for one ball" : toy.hand && "That fell under your hand");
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
