// The panel above the field. It shows one message at a time: a question, what an answer did, the checklist, the last
// casualty, or a target to set again. It covers no figure and no control.

import { h, redrawn } from "../../lib/dom.js";
import { shieldTap } from "../../lib/double-tap.js";
import { icon } from "../../playset/art.js";
import { ARMIES, armyOf, namesOf, shortName } from "../../playset/pieces.js";
import { button } from "../../playset/buttons.js";
import { ifPluggedIn, plug, pluggedIn, pulledCables } from "../../playset/cables.js";
import { aboutCables, figuresOf, openChecklist, progress, unsetInputs } from "../../playset/checklist.js";
import { fairGoal } from "./fair-goal.js";
import { ballAtFigures, felled, firstTo, noBall, toSetAgain, unhurt } from "./pictures.js";
import { answerButtons, openDiceSheet, questionWords } from "./question.js";

const BLOCK_TAPS_MS = 400;
// After a question closes, the panel shows how it ended for this long. A child who taps again then hits nothing.
const OUTCOME_MS = 4000;

const notice = (art, { title, detail }, ...buttons) => [
  art,
  h("div", { class: "cc-message-words" }, h("strong", null, title), detail && h("span", null, detail)),
  buttons.some(Boolean) && h("div", { class: "cc-answers" }, buttons),
];

/** Ignores taps for a moment: a sensor or another tablet may change the buttons just as a finger comes down. */
function blockTaps(element) {
  const cover = element.appendChild(h("div", { class: "tap-shield cc-tap-cover" }));
  setTimeout(() => cover.remove(), BLOCK_TAPS_MS);
}

export const notAShot = ({ figures, refund }) => ({ type: "restore", figures, refund });

const are = (figures, names) => `${namesOf(figures, names)} ${figures.length > 1 ? "are" : "is"}`;

const mayBeUnplugged = (cables) => (cables.length > 1 ? `${cables.length} cables may be unplugged.` : `The ${cables[0].cable} cable may be unplugged.`);

/** What to say if any of these unset figures is on a cable that seems to be out, or else null. */
function plugItIn(game, unset) {
  const cables = pulledCables(game, unset);
  return cables.length === 0 ? null : { look: "cable", figures: unset, cable: cables[0], title: pluggedIn(cables), detail: ifPluggedIn(cables) };
}

/** Free fire scores each sensor by itself, so there the last casualty is widened to all who fell with his cable. */
function aboutCasualty(game, casualty) {
  const [cable] = pulledCables(game, casualty.figures);
  if (!cable) return { casualty };
  const isDown = (figure) => game.figures[figure] && !game.figures[figure].standing;
  const figures = game.options.free_fire ? cable.figures.filter(isDown) : casualty.figures;
  return figures.length > 1 ? { casualty: { ...casualty, figures }, cable } : { casualty };
}

/** What has become of these figures, as the state has it now. */
function outcomeOf(game, figures) {
  const { names, spared } = game;
  const down = figures.filter((figure) => !game.figures[figure].standing);
  const unset = figures.filter((figure) => game.set_again.includes(figure));
  const unplugged = plugItIn(game, unset);
  if (unplugged) return unplugged;
  if (unset.length > 0) {
    const detail = down.length > 0 ? `${are(down, names)} down. No hit on ${namesOf(unset, names)}.` : `No hit on ${namesOf(unset, names)}.`;
    return { look: "unset", figures: unset, title: "Set me again!", detail };
  }
  if (down.length > 0) return { look: "down", figures: down, title: `${are(down, names)} down!` };
  const putBack = spared && spared.by === "referee" && figures.some((figure) => spared.figures.includes(figure));
  return { look: "unhurt", figures, title: "No hit!", detail: `${are(figures, names)} ${putBack ? "back up" : "still in the game"}.` };
}

/** Free fire's set-up: who plays, who sits out, why Start must wait, and a goal that would be fair. */
function whoPlays(game) {
  const { names, sitting_out: out, can } = game;
  const unset = figuresOf(unsetInputs(game)).filter((figure) => out.includes(figure));
  const unwatched = out.filter((figure) => !unset.includes(figure));
  const playing = Object.keys(game.figures).filter((figure) => !out.includes(figure));
  const sides = ARMIES.map((army) => `${shortName(names[army])} ${playing.filter((figure) => armyOf(figure) === army).length}`);
  const detail = [unset.length > 0 && `Still to set: ${namesOf(unset, names)}.`, unwatched.length > 0 && `Sitting out: ${namesOf(unwatched, names)}.`];
  return {
    title: can.start ? `Playing: ${sides.join(", ")}` : "Not ready yet",
    detail: can.start ? detail.filter(Boolean).join(" ") : can.why_not_start.text,
    done: can.start && unset.length === 0,
    listed: true,
    fair: fairGoal([...playing, ...unset], game.options.goal),
  };
}

/** `onPoint(figures)` is told which figures the message is about, so that the field can point at them. */
export function createMessagePanel(shell, onPoint) {
  const element = h("div", { class: "cc-message-panel", role: "group", "aria-label": "Messages and questions" });
  let game = null;
  let nodes = {};
  let asking = null; // The question on show: the one that was asked or changed last, unless a player has turned to another.
  let ended = null; // For OUTCOME_MS, the figures whose question has closed or who were spared, and the timer.
  let checklist = null;
  let diceSheet = null;

  function endOutcome() {
    if (ended) clearTimeout(ended.timer);
    ended = null;
  }

  function beginOutcome(figures) {
    endOutcome();
    ended = { figures, timer: setTimeout(() => turnTo(null), OUTCOME_MS) };
  }

  function turnTo(question) {
    endOutcome();
    asking = question;
    refresh();
  }

  /** The picture as a button that turns to another question. It is far from the answers. */
  function pager(art, text, next) {
    const onclick = () => {
      shieldTap();
      turnTo(next());
    };
    return button({ key: "next", art, text: `${text} ›`, kind: "cc-pager", onclick });
  }

  const DRAW = {
    question({ question, place, count, cables }) {
      const art = ballAtFigures(question.at_stake);
      const onDice = () => (diceSheet = { ...openDiceSheet(shell, question, game.names), question: question.id });
      return notice(
        shell.paired && count > 1 ? pager(art, `${place + 1} of ${count}`, () => game.questions[(place + 1) % count]) : art,
        // Not as a second question, to which Yes would mean the opposite.
        { ...questionWords(question, game.names), ...(cables.length > 0 && { detail: mayBeUnplugged(cables) }) },
        ...(shell.paired ? answerButtons(shell, question, game.names, onDice) : []),
      );
    },
    outcome({ look, figures, cable, questionsWait, ...words }) {
      const art = cable ? plug(cable) : { unset: toSetAgain, down: felled, unhurt }[look](figures);
      return [shell.paired && questionsWait && pager(icon("ask"), "Next", () => null), notice(art, words)];
    },
    checklist({ done, listed, fair, cable, ...words }) {
      const open = () => (checklist = openChecklist(shell, game));
      const makeFair = () => shell.newGame({ kind: game.kind, players: game.players, options: { ...game.options, goal: fair } });
      return notice(
        cable ? plug(cable) : icon(done ? "yes" : listed ? "unset" : "raise"),
        words,
        shell.paired && fair && button({ key: "fair", art: firstTo(fair), text: "Make it fair", kind: "primary", onclick: makeFair }),
        shell.paired && listed && button({ key: "checklist", text: "Checklist", onclick: open }),
      );
    },
    casualty: ({ casualty, unset, cable }) =>
      notice(
        cable ? plug(cable) : felled(casualty.figures),
        cable
          ? { title: `${casualty.figures.length} are down!`, detail: mayBeUnplugged([cable]) }
          : { title: `${are(casualty.figures, game.names)} down!`, detail: unset.length > 0 && `Set me again: ${namesOf(unset, game.names)}` },
        shell.paired && button({ key: "not-a-shot", art: noBall(casualty.figures), text: "Not a shot", kind: "cc-scenic", onclick: () => shell.act(notAShot(casualty)) }),
      ),
    nothing: () => [],
  };

  function currentMessage() {
    const { questions, phase, spared, last_casualty: casualty, set_again: unset } = game;
    if (ended) return { kind: "outcome", ...outcomeOf(game, ended.figures), questionsWait: questions.length > 0 };
    if (asking) return { kind: "question", question: asking, place: questions.indexOf(asking), count: questions.length, cables: pulledCables(game, asking.figures) };
    if (phase === "setup" && game.sitting_out.length > 0) return { kind: "checklist", ...whoPlays(game), ...aboutCables(game) };
    if (phase === "setup" || (phase === "paused" && progress(game, nodes).listed)) return { kind: "checklist", ...progress(game, nodes) };
    if (casualty) return { kind: "casualty", unset, ...aboutCasualty(game, casualty) };
    const unplugged = plugItIn(game, unset);
    if (unplugged) return { kind: "outcome", ...unplugged };
    if (spared && unset.every((figure) => spared.figures.includes(figure))) return { kind: "outcome", ...outcomeOf(game, spared.figures) };
    if (unset.length > 0) return { kind: "outcome", look: "unset", figures: unset, title: "Set me again!", detail: namesOf(unset, game.names) };
    return { kind: "nothing" };
  }

  /** What to say of this message, for a child who cannot read it. */
  function promptFor({ question, look, figures, title }) {
    if (question) return question.spoken;
    if (ended && look === "cable") return title;
    if (!ended || look !== "unset") return null;
    return `Set ${figures.length > 1 ? "them" : namesOf(figures, game.names)} again!`;
  }

  let shownMeaning = null;
  let shownPrompt = null;
  const show = redrawn(element, (message) => {
    element.setAttribute("data-news", message.kind);
    element.setAttribute("data-look", message.look || "");
    return DRAW[message.kind](message);
  });

  /** `silent` lists what is not to be said this time. */
  function refresh(silent = []) {
    if (!asking && !ended) asking = game.questions[game.questions.length - 1];
    const message = currentMessage();
    show(message);
    const meaning = asking ? JSON.stringify([asking.id, asking.yes, asking.at_stake]) : "";
    if (asking && shownMeaning !== null && meaning !== shownMeaning) blockTaps(element);
    shownMeaning = meaning;
    const prompt = promptFor(message);
    if (prompt !== shownPrompt) shell.prompt(silent.includes(prompt) ? null : prompt);
    shownPrompt = prompt;
    onPoint(asking ? asking.at_stake : ["unset", "cable"].includes(message.look) ? message.figures : []);
  }

  return {
    element,
    update(next, state) {
      const [before, asked] = [game, asking];
      [game, nodes] = [next, state.nodes];
      asking = asked && game.questions.find(({ id }) => id === asked.id);
      const justSpared = before && game.spared && game.spared.id > (before.spared ? before.spared.id : -1);
      if (asked && !asking) beginOutcome(asked.figures);
      else if (justSpared && !asking) beginOutcome(game.spared.figures);
      const changed = game.questions.filter(({ id, spoken }) => !before || !before.questions.some((old) => old.id === id && old.spoken === spoken));
      if (asking && changed.length > 0) asking = changed[changed.length - 1];
      // They are in question again after Undo, or when their question has joined a bump's.
      if (ended && figuresOf(game.questions).some((figure) => ended.figures.includes(figure))) endOutcome();
      // As with calls, nothing is said of what was there before this view, or of a hit that arrived late.
      refresh(before ? game.calls.filter((call) => call.late).map((call) => call.text) : changed.map(({ spoken }) => spoken));
      if (checklist) checklist.update(game);
      if (diceSheet && !game.questions.some(({ id, roll }) => id === diceSheet.question && roll)) shell.withdraw(diceSheet);
    },
    destroy() {
      endOutcome();
      shell.prompt(null);
      [checklist, diceSheet].forEach((sheet) => sheet && sheet.close());
    },
  };
}
