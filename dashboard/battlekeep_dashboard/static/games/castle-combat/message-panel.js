// The panel above the field. It shows one message at a time: a question, what an answer did, the checklist, a pulled
// cable, the last casualty, or a target to set again. It covers no figure and no control.

import { h, redrawn } from "../../lib/dom.js";
import { blockTaps, shieldTap } from "../../lib/double-tap.js";
import { tr, trContext, trPlural } from "../../lib/language.js";
import { icon } from "../../playset/art.js";
import { ARMIES, armyOf, headingOf, namesOf, shortName } from "../../playset/pieces.js";
import { button } from "../../playset/buttons.js";
import { ifPluggedIn, plug, pluggedIn } from "../../playset/cables.js";
import { aboutCables, figuresOf, openChecklist, progress, unsetInputs } from "../../playset/checklist.js";
import { isRollCall } from "../roll-call.js";
import { fairGoal } from "./fair-goal.js";
import { ballAtFigures, felled, firstTo, noBall, toSetAgain, unhurt } from "./pictures.js";

// After a question closes, the panel shows how it ended for this long, so that a second tap cannot answer the next one.
const OUTCOME_MS = 4000;

const notice = (art, { title, detail }, ...buttons) => [
  art,
  h("div", { class: "cc-message-words" }, h("strong", null, title), detail && h("span", null, detail)),
  buttons.some(Boolean) && h("div", { class: "cc-answers" }, buttons),
];

export const notAShot = ({ figures, refund }) => ({ type: "restore", figures, refund });

/** A sentence's count and values, for `trPlural`. */
const about = (figures, names) => [figures.length, { figures: namesOf(figures, names) }];

const downTitle = (figures, names) => trPlural("{figures} is down!", "{figures} are down!", ...about(figures, names));

/** The question is the title. A picture shows whom it means, and so does the line below it. */
function questionWords({ kind, figures }, names) {
  const title = trPlural("Did a ball hit him?", "Did a ball hit them?", figures.length);
  if (kind !== "put-back") return { title, detail: headingOf(figures, names) };
  return { title, detail: trPlural("{figures} fell, and came back up.", "{figures} fell, and came back up.", ...about(figures, names)) };
}

/** What has become of these figures, as the state has it now. */
function outcomeOf(game, figures) {
  const { names, spared } = game;
  const down = figures.filter((figure) => !game.figures[figure].standing);
  const unset = figures.filter((figure) => game.set_again.includes(figure));
  if (unset.length > 0) {
    const noHit = tr("No hit on {figures}.", { figures: namesOf(unset, names) });
    const detail = down.length > 0 ? `${trPlural("{figures} is down.", "{figures} are down.", ...about(down, names))} ${noHit}` : noHit;
    return { look: "unset", figures: unset, title: tr("Set me again!"), detail };
  }
  if (down.length > 0) return { look: "down", figures: down, title: downTitle(down, names) };
  const putBack = spared && spared.by === "referee" && figures.some((figure) => spared.figures.includes(figure));
  const detail = putBack
    ? trPlural("{figures} is back up.", "{figures} are back up.", ...about(figures, names))
    : trPlural("{figures} is still in the game.", "{figures} are still in the game.", ...about(figures, names));
  return { look: "unhurt", figures, title: tr("No hit!"), detail };
}

/** Free fire's set-up: who plays, who sits out, why Start must wait, and a goal that would be fair. */
function whoPlays(game) {
  const { names, sitting_out: out, can } = game;
  const unset = figuresOf(unsetInputs(game)).filter((figure) => out.includes(figure));
  const unwatched = out.filter((figure) => !unset.includes(figure));
  const playing = Object.keys(game.figures).filter((figure) => !out.includes(figure));
  const [reds, blues] = ARMIES.map((army) => playing.filter((figure) => armyOf(figure) === army).length);
  const sides = { red: shortName(names.red), reds, blue: shortName(names.blue), blues };
  const detail = [
    unset.length > 0 && tr("Still to set: {figures}.", { figures: namesOf(unset, names) }),
    unwatched.length > 0 && tr("Sitting out: {figures}.", { figures: namesOf(unwatched, names) }),
  ];
  return {
    title: can.start ? tr("Playing: {red} {reds}, {blue} {blues}", sides) : tr("Not ready yet"),
    detail: can.start ? detail.filter(Boolean).join(" ") : can.why_not_start.text,
    done: can.start && unset.length === 0,
    listed: true,
    fair: fairGoal([...playing, ...unset], game.options.goal),
  };
}

/** `onPoint(figures)` is told which figures the message is about, so that the field can point at them. */
export function createMessagePanel(shell, onPoint) {
  const element = h("div", { class: "cc-message-panel", role: "group", "aria-label": tr("Messages and questions") });
  let game = null;
  let nodes = {};
  let asking = null; // The question on show: the one that was asked or changed last, unless a player has turned to another.
  let ended = null; // For OUTCOME_MS, the figures whose question has closed or who were spared, and the timer.
  let checklist = null;
  let questions = [];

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

  /** Makes the message's picture a button that shows another question. */
  function pager(art, text, next) {
    const onclick = () => {
      shieldTap();
      turnTo(next());
    };
    return button({ key: "next", art, text: `${text} ›`, kind: "cc-pager", onclick });
  }

  const DRAW = {
    question({ question, place, count }) {
      const art = ballAtFigures(question.figures);
      const answer = (name, mark, text, kind) => {
        const onclick = () => shell.act({ type: "answer", question: question.id, answer: name });
        return shell.paired && button({ key: `${question.id}-${name}`, "data-answer": name, art: icon(mark), text, kind, onclick });
      };
      return notice(
        shell.paired && count > 1 ? pager(art, trContext("which question", "{place} of {total}", { place: place + 1, total: count }), () => questions[(place + 1) % count]) : art,
        questionWords(question, game.names),
        answer("count", "yes", tr("Yes, a hit!"), "cc-answer primary"),
        answer("ignore", "no", tr("No"), "cc-answer"),
      );
    },
    outcome({ look, figures, questionsWait, ...words }) {
      const art = { unset: toSetAgain, down: felled, unhurt }[look](figures);
      return [shell.paired && questionsWait && pager(icon("ask"), trContext("the next question", "Next"), () => null), notice(art, words)];
    },
    cable: ({ cables }) => notice(plug(cables[0]), { title: pluggedIn(cables), detail: ifPluggedIn(cables) }),
    checklist({ done, listed, fair, cable, ...words }) {
      const open = () => (checklist = openChecklist(shell, game));
      const makeFair = () => shell.newGame({ kind: game.kind, players: game.players, options: { ...game.options, goal: fair } });
      return notice(
        cable ? plug(cable) : icon(done ? "yes" : listed ? "unset" : "raise"),
        words,
        shell.paired && fair && button({ key: "fair", art: firstTo(fair), text: tr("Make it fair"), kind: "primary", onclick: makeFair }),
        shell.paired && listed && button({ key: "checklist", text: tr("Checklist"), onclick: open }),
      );
    },
    casualty: ({ casualty, unset }) =>
      notice(
        felled(casualty.figures),
        { title: downTitle(casualty.figures, game.names), detail: unset.length > 0 && tr("Set me again: {figures}", { figures: namesOf(unset, game.names) }) },
        shell.paired && button({ key: "not-a-shot", art: noBall(casualty.figures), text: tr("Not a shot"), kind: "cc-scenic", onclick: () => shell.act(notAShot(casualty)) }),
      ),
    nothing: () => [],
  };

  function currentMessage() {
    const { phase, spared, last_casualty: casualty, set_again: unset, pulled_cables: cables } = game;
    if (ended) return { kind: "outcome", ...outcomeOf(game, ended.figures), questionsWait: questions.length > 0 };
    if (asking) return { kind: "question", question: asking, place: questions.indexOf(asking), count: questions.length };
    if (phase === "setup" && game.sitting_out.length > 0) return { kind: "checklist", ...whoPlays(game), ...aboutCables(game) };
    if (phase === "setup" || (phase === "paused" && progress(game, nodes).listed)) return { kind: "checklist", ...progress(game, nodes) };
    if (cables.length > 0) return { kind: "cable", cables };
    if (casualty) return { kind: "casualty", casualty, unset };
    if (spared && unset.every((figure) => spared.figures.includes(figure))) return { kind: "outcome", ...outcomeOf(game, spared.figures) };
    if (unset.length > 0) return { kind: "outcome", look: "unset", figures: unset, title: tr("Set me again!"), detail: headingOf(unset, game.names) };
    return { kind: "nothing" };
  }

  /** What to say of this message, for a child who cannot read it. */
  function promptFor({ question, cables, look, figures }) {
    if (question) return question.spoken;
    if (cables) return pluggedIn(cables);
    if (!ended || look !== "unset") return null;
    return figures.length > 1 ? tr("Set them again!") : tr("Set {figure} again!", { figure: namesOf(figures, game.names) });
  }

  let shownMeaning = null;
  let shownPrompt = null;
  const show = redrawn(element, (message) => {
    element.setAttribute("data-news", message.kind);
    element.setAttribute("data-look", message.look || "");
    return DRAW[message.kind](message);
  });

  /** Draws the current message, and speaks it unless its words are in `silent`. */
  function refresh(silent = []) {
    if (!asking && !ended) asking = questions[questions.length - 1];
    const message = currentMessage();
    show(message);
    const meaning = asking ? JSON.stringify([asking.id, asking.figures]) : "";
    if (asking && shownMeaning !== null && meaning !== shownMeaning) blockTaps(element);
    shownMeaning = meaning;
    const prompt = promptFor(message);
    if (prompt !== shownPrompt) shell.prompt(silent.includes(prompt) ? null : prompt);
    shownPrompt = prompt;
    onPoint(asking ? asking.figures : message.look === "unset" ? message.figures : []);
  }

  return {
    element,
    update(next, state) {
      const [before, asked] = [game, asking];
      [game, nodes] = [next, state.nodes];
      // A roll call has a screen of its own, which covers this panel.
      questions = game.questions.some(isRollCall) ? [] : game.questions;
      asking = asked && questions.find(({ id }) => id === asked.id);
      const justSpared = before && game.spared && game.spared.id > (before.spared ? before.spared.id : -1);
      if (asked && !asking) beginOutcome(asked.figures);
      else if (justSpared && !asking) beginOutcome(game.spared.figures);
      const changed = questions.filter(({ id, spoken }) => !before || !before.questions.some((old) => old.id === id && old.spoken === spoken));
      if (asking && changed.length > 0) asking = changed[changed.length - 1];
      // Undo can put them in question again.
      if (ended && figuresOf(game.questions).some((figure) => ended.figures.includes(figure))) endOutcome();
      // Like a call, a question is not spoken if it was open before this screen was, or if its hit arrived late.
      refresh(before ? game.calls.filter((call) => call.late).map((call) => call.text) : changed.map(({ spoken }) => spoken));
      if (checklist) checklist.update(game);
    },
    destroy() {
      endOutcome();
      shell.prompt(null);
      if (checklist) checklist.close();
    },
  };
}
