// Past games and how each player has done, or with an id, one game with its chart and log.

import { minutesAndSeconds, scoreText } from "../lib/clock.js";
import { h, redrawn } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { date, listed, shownName, tr, trContext, trPlural } from "../lib/language.js";
import { COLOURS } from "../playset/pieces.js";
import { sparkline, strengthChart } from "./chart.js";
import { gameButtons, playersButton, undoButton } from "./history-changes.js";
import { button, gameIcon, heading, loading } from "./parts.js";

export const styles = ["/static/pages/history.css"];

const PAGE_SIZE = 20;
const LOG_PAGE_SIZE = 300;
const BY_TURN = { title: tr("Strength by turn"), axis: trContext("chart axis", "Turn") };
const BY_CASUALTY = { title: tr("Strength by casualty"), axis: trContext("chart axis", "Casualty") };
const SOURCES = { tap: ["tap", trContext("source of a log row", "Tap")], sensor: ["target", tr("Sensor")], hub: ["castle", tr("Hub")] };

const when = (game) => date(game.started, { day: "numeric", month: "short", year: "numeric", hour: "numeric", minute: "2-digit" });

const accuracy = ({ shots, hits }) => (shots ? tr("{percent}%", { percent: Math.round((100 * hits) / shots) }) : "–");

const scoreOf = ({ by_side: bySide, contest }, { side }) => (side in bySide ? scoreText(bySide[side], contest.unit) : tr("not finished"));

/** A player who typed no name is stored as "Red" or "Blue". He is shown as his side, if the playset names that. */
function withSideNames(game) {
  const named = (player) => (game.sides && player.name === COLOURS[player.side] ? { ...player, name: game.sides[player.side] } : player);
  return { ...game, players: game.players.map(named) };
}

function outcome({ phase, players, scores }) {
  if (phase === "unknown") return tr("Result not known: Battlekeep went wrong");
  const names = (won) => players.filter((player) => player.won === won).map((player) => shownName(player.name));
  const everyone = players.map((player) => shownName(player.name)).reduce((one, other) => tr("{one} v {other}", { one, other }));
  if (phase !== "over") return tr("{players}, unfinished", { players: everyone });
  if (players.length === 1) return scores ? tr("{name}: {score}", { name: everyone, score: scoreOf(scores, players[0]) }) : tr("{name}, finished", { name: everyone });
  const [winners, losers] = [names(true), names(false)];
  if (!winners.length) return tr("{players}, a draw", { players: everyone });
  return trPlural("{winners} beat {losers}", "{winners} beat {losers}", winners.length, { winners: listed(winners), losers: listed(losers) });
}

const about = (game) => [game.title, game.mode === "free-fire" && tr("Free fire"), when(game), game.scores ? game.scores.contest.title : game.turns && trPlural("{count} turn", "{count} turns", game.turns)].filter(Boolean).join(" · ");

/** What made this game differ from the printed rules, as sentences. */
function houseRules({ options: { goal, minutes, bonus }, mode, players }) {
  const extra = players.filter(({ side }) => bonus && bonus[side]);
  return [
    mode === "free-fire" && tr("Free fire."),
    goal === "general" && tr("The goal was the General."),
    typeof goal === "number" && trPlural("The goal was {count} figure.", "The goal was {count} figures.", goal),
    minutes && trPlural("The limit was {count} minute.", "The limit was {count} minutes.", minutes),
    ...extra.map(({ side, name }) => trPlural("{name} had a bonus of {count} Battle Point each turn.", "{name} had a bonus of {count} Battle Points each turn.", bonus[side], { name })),
  ].filter(Boolean);
}

function table(columns, rows) {
  return h(
    "table",
    { class: "scores" },
    h("thead", null, h("tr", null, columns.map((column) => h("th", { scope: "col" }, column)))),
    h("tbody", null, rows.map(([first, ...rest]) => h("tr", null, h("th", { scope: "row" }, first), rest.map((cell) => h("td", null, cell))))),
  );
}

const nameWithCup = (name, won) => [shownName(name), won && h("img", { class: "cup", src: "/static/art/trophy.svg", alt: tr("winner") })];

function standings({ kind, title }, everyone) {
  const players = everyone.filter((player) => player.kind === kind && player.games).sort((a, b) => b.wins - a.wins || a.games - b.games);
  if (!players.length) return null;
  const hasShots = players.some((player) => player.shots);
  const row = (player) => [nameWithCup(player.name, player.wins > 0 && player.wins === players[0].wins), player.wins, player.games, ...(hasShots ? [accuracy(player)] : [])];
  return h(
    "section",
    { class: "panel standings", "aria-label": title },
    h("h3", null, gameIcon(kind), title),
    table([tr("Player"), tr("Wins"), tr("Games"), ...(hasShots ? [tr("Accuracy")] : [])], players.map(row)),
    hasShots && h("p", { class: "soft" }, tr("Accuracy comes only from games in which misses were counted.")),
  );
}

/** A table for each contest, since only scores in the same one can be compared. */
function personalBests(bests) {
  const same = (a, b) => a.kind === b.kind && a.contest.key === b.contest.key;
  const firsts = bests.filter((best) => bests.find((other) => same(best, other)) === best);
  const row = ({ name, score, contest }) => [shownName(name), scoreText(score, contest.unit)];
  const part = (first) => [h("p", { class: "soft" }, first.contest.title), table([tr("Player"), trContext("column of best scores", "Best")], bests.filter((best) => same(best, first)).map(row))];
  return bests.length > 0 && h("section", { class: "panel standings", "aria-label": tr("Personal bests") }, h("h3", null, gameIcon(bests[0].kind), tr("Personal bests")), firsts.map(part));
}

const gameCard = (game) =>
  h(
    "li",
    null,
    h(
      "a",
      { class: "btn past", href: `#/history/${game.id}` },
      gameIcon(game.kind),
      h("span", { class: "past-words" }, outcome(game), " ", h("small", null, about(game))),
      !game.scores && sparkline(game),
    ),
  );

// Where numbers have a decimal comma, a spreadsheet splits its lines at semicolons.
const CSV = `/api/export?format=csv${(1.5).toLocaleString().includes(",") ? "&separator=;" : ""}`;

const download = (name, href) => h("a", { class: "btn", href, download: true }, icon("save"), h("span", null, name));

function allGames(shell, first, { kinds }, { bests }, { last_rename: lastRename }, refresh) {
  // With no game yet, there is still the table file to keep.
  const backup = download(tr("Backup"), "/api/backup");
  if (!first.games.length) {
    const art = h("img", { src: "/static/art/trophy.svg", alt: "", width: 120, height: 120 });
    return [heading("cup", tr("History"), backup), h("div", { class: "panel nothing-yet" }, art, h("h3", null, tr("No battles yet")), h("p", null, tr("Every game that you play is kept here.")))];
  }
  const list = h("ol", { class: "pasts" });
  const more = button(tr("Earlier games"), async () => {
    more.disabled = true;
    await shell.get(`/api/games?limit=${PAGE_SIZE}&before=${next}`).then(add, (error) => shell.toast(error.message));
    more.disabled = false;
  }, "primary");
  let next;
  function add(page) {
    list.append(...page.games.map(withSideNames).map(gameCard));
    next = page.next;
    more.hidden = next === null;
  }
  add(first);
  const tables = [...kinds.map((kind) => standings(kind, first.players)), personalBests(bests)].filter(Boolean);
  return [
    heading("cup", tr("History"), undoButton(shell, lastRename, refresh), playersButton(shell, refresh), download("CSV", CSV), download("JSON", "/api/export?format=json"), backup),
    h("div", { class: "columns" }, tables.length > 0 && h("div", null, tables), h("div", null, list, more)),
  ];
}

/** The report is asked for once beforehand, since a link could not show why the hub has none for this game. */
function reportButton(shell, game) {
  const href = `/api/report?game=${game.id}`;
  const words = [
    tr("A report is one file about this game: what each sensor saw, each tap and ruling, the wiring and the versions."),
    tr("It holds no player's name, no date, no photo and no password."),
    tr("The names that you gave your own figures are in it."),
    tr("Nothing is sent. The file stays on this device. To get help, attach it to a bug report, and say what really happened."),
  ];
  const open = () => shell.sheet(tr("Something was scored wrongly"), h("div", { class: "history-sheet" }, words.map((line) => h("p", null, line)), download(tr("Download the report"), href)));
  return button(tr("Something was scored wrongly"), () => shell.get(href).then(open, (error) => shell.toast(error.message)));
}

function oneGame(shell, game, current, width, showEarlier) {
  const rules = houseRules(game);
  const chart = game.mode === "free-fire" ? BY_CASUALTY : BY_TURN;
  const counted = game.players.filter((player) => player.shots);
  const entry = ({ seconds, source, text }) =>
    h("li", null, h("span", { class: "soft log-time" }, minutesAndSeconds(Math.floor(seconds))), icon(SOURCES[source][0]), h("span", { class: "sr-only" }, SOURCES[source][1]), h("span", { class: "log-text" }, text));
  return [
    heading("cup", h("span", null, outcome(game)), button(tr("All games"), () => shell.go("history"), "", "back"), gameButtons(shell, game, outcome(game), current)),
    rules.length > 0 && h("p", { class: "panel house-rules" }, rules.join(" ")),
    game.scores &&
      h("section", { class: "panel" }, h("p", { class: "soft" }, about(game)), table([tr("Player"), tr("Score")], game.players.map((p) => [nameWithCup(p.name, p.won), scoreOf(game.scores, p)]))),
    game.phase !== "unknown" && !game.scores && h("section", { class: "panel" }, h("h3", null, chart.title), h("p", { class: "soft" }, about(game)), strengthChart(game, width, chart)),
    counted.length > 0 &&
      h("section", { class: "panel" }, table([tr("Player"), tr("Shots"), tr("Hits"), tr("Accuracy")], counted.map((p) => [nameWithCup(p.name, p.won), p.shots, p.hits, accuracy(p)]))),
    h("section", { class: "panel" }, h("h3", null, tr("What happened")), h("p", null, reportButton(shell, game)), game.next !== null && h("p", null, button(tr("Earlier in this game"), showEarlier)), h("ol", { class: "log" }, game.log.map(entry).reverse())),
  ];
}

/** Fetches a game with the end of its log, newest row first. After `wantEarlier`, it also keeps the rows that it has had. */
function pagedGame(shell, id) {
  const page = (before) => shell.get(`/api/games/${encodeURIComponent(id)}?limit=${LOG_PAGE_SIZE}${before ? `&before=${before}` : ""}`);
  const joined = (later, earlier) => ({ ...later, log: [...later.log, ...earlier.log.filter((row) => row.id < later.next)], next: earlier.next });
  let had = null;
  let keeps = false;
  let wanted = false;
  return {
    async ask() {
      let game = await page();
      // If a whole page of rows has come since, the kept ones would follow a gap.
      if (keeps && had && game.next !== null && had.log[0].id >= game.next) game = joined(game, had);
      if (wanted && game.next !== null) game = joined(game, await page(game.next));
      wanted = false;
      had = game;
      return game;
    },
    wantEarlier() {
      keeps = wanted = true;
    },
    forgetEarlier() {
      keeps = false;
    },
  };
}

/** Returns `refresh()`, which asks again and draws the answer if it differs. One request is out at a time. */
function keptFresh(root, ask, draw) {
  const show = redrawn(root, (answer) => h("div", { class: "page-column" }, draw(answer)));
  let latest = loading(root, ask(), show);
  let queued = false;
  return () => {
    if (queued) return;
    queued = true;
    latest = latest.then(() => {
      queued = false;
      // If this fails the page stays as it is, and the shell says that the hub is lost.
      return ask().then(show, () => {});
    });
  };
}

export function mount(root, shell, id) {
  // Drawn at the size that it is shown, so that its lettering is readable on a phone.
  const width = Math.min(root.clientWidth, 1040) - 64;
  let current = null;
  const paged = pagedGame(shell, id);
  function showEarlier() {
    paged.wantEarlier();
    refresh();
  }
  const refresh = id
    ? keptFresh(root, () => paged.ask().then((game) => [withSideNames(game), current]), (both) => oneGame(shell, ...both, width, showEarlier))
    : keptFresh(root, () => Promise.all([`games?limit=${PAGE_SIZE}`, "kinds", "bests", "history"].map((path) => shell.get(`/api/${path}`))), (all) => allGames(shell, ...all, refresh));
  // Any new state may add to the log of the game in play, or reword a row. The list follows only who is playing, and who won.
  const followed = (game, state) => game && [current, id ? String(game.id) === id && state.version : game.winner];
  let seen, seenEdit;
  return {
    update(game, state) {
      current = game && { id: game.id, phase: game.phase };
      const now = JSON.stringify(followed(game, state));
      // Any screen may have renamed a player, or deleted a game.
      const edit = state.history_edit || { id: 0 };
      const edited = seen !== undefined && edit.id !== seenEdit;
      if (edited) paged.forgetEarlier();
      if (edited && id && String(edit.deleted) === id) shell.go("history");
      else if (edited || (seen !== undefined && now !== seen)) refresh();
      seen = now;
      seenEdit = edit.id;
    },
  };
}
