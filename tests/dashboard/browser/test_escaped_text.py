"""Walks the pages and games in a stretched language that has no plain letter, so any plain word has escaped."""

import re
import string

import pytest
from polib import POEntry

from battlekeep_hub.games import KINDS, game_of
from battlekeep_hub.games.wrestling_challenge.match import STAND_INS
from support.battlefield import put_back, target
from support.language import add_language, messages_in_source
from support.screens import LANDSCAPE, PHONE, assert_no_sideways_scroll, assert_words_fit, expect, settle
from support.shell import play_to_a_win, wait_for

ODD_LETTERS = str.maketrans(string.ascii_letters, "áƀçðéƒĝĥíĵķļɱñóþɋŕšţúṽŵẋýžÁƁÇÐÉƑĜĤÍĴĶĻṀÑÓÞɊŔŠŢÚṼŴẊÝŽ")
NAMES = ["Ζωή", "Νίκος"]
# Names and symbols, which are the same in every language.
UNTRANSLATED = ["Battlekeep", "English", "Test", "Android", "GPIO", "CSV", "JSON", *STAND_INS]
UNTRANSLATED += [game_of(kind).title for kind in KINDS]

# Every word that is shown, or told to a screen reader. Commands and addresses are left out.
WORDS = """() => {
  const found = [document.title, ...(window.heard || [])];
  for (const element of document.body.querySelectorAll(":not(script, style, noscript, code, .address)")) {
    found.push(...[...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE).map((node) => node.data));
    found.push(...["aria-label", "title", "placeholder", "alt"].map((name) => element.getAttribute(name)));
    const styled = ["::before", "::after"].map((part) => getComputedStyle(element, part).content);
    found.push(...styled.filter((content) => content.startsWith('"')));
  }
  return found.filter(Boolean);
}"""
VOICE = """
window.heard = [];
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
Object.defineProperty(window, "speechSynthesis", { value: {
  getVoices: () => [{ name: "Test", lang: document.documentElement.lang, localService: true }],
  speak(said) { heard.push(said.text); if (said.onend) setTimeout(said.onend); },
  cancel() {},
} });
"""
# `drawn` is the version of the last state that the page has had time to draw. `asking` counts its requests.
PROGRESS = """
window.asking = 0;
window.EventSource = class extends EventSource {
  constructor(url) {
    super(url);
    const frames = (count, then) => (count ? requestAnimationFrame(() => frames(count - 1, then)) : then());
    this.addEventListener("message", ({ data }) => frames(4, () => (window.drawn = JSON.parse(data).version)));
  }
};
const realFetch = fetch;
window.fetch = async (...request) => {
  asking += 1;
  try {
    const response = await realFetch(...request);
    await response.clone().text();
    return response;
  } finally {
    setTimeout(() => (asking -= 1));
  }
};
"""


def stretched(message):
    """With some vowels doubled, about as long as German. Placeholders and `commands` stay as they are."""
    parts = re.split(r"(\{\w+\}|`[^`]*`)", message)
    parts[::2] = [re.sub("[aeo]", r"\g<0>\g<0>", part).translate(ODD_LETTERS) for part in parts[::2]]
    return "".join(parts)


def stretched_entry(entry):
    if not entry.msgid_plural:
        return POEntry(msgctxt=entry.msgctxt, msgid=entry.msgid, msgstr=stretched(entry.msgid))
    forms = {0: stretched(entry.msgid), 1: stretched(entry.msgid_plural)}
    return POEntry(msgid=entry.msgid, msgid_plural=entry.msgid_plural, msgstr_plural=forms)


class Walk:
    """A paired screen that calls `check` at every stop."""

    def __init__(self, screens, hub, size, check):
        self.hub, self._check = hub, check
        self.screen = screens.open(hub, size, script=VOICE + PROGRESS)
        # The first click lets the voice speak.
        self.screen.locator("#bar").dispatch_event("click")

    def look(self):
        wait_for(self.screen, f"window.drawn >= {self.hub.state()['version']} && !asking")
        settle(self.screen)
        self._check(self.screen)

    def _open(self, change):
        self.screen.evaluate("document.querySelector('.page').id = 'left'")
        change()
        expect(self.screen.locator("#page > .page:not(#left) > *").first).to_be_attached()
        self.look()

    def go(self, page):
        self._open(lambda: self.screen.evaluate("(page) => { location.hash = page; }", f"#/{page}"))

    def new_game(self, kind="castle-combat", **body):
        self._open(lambda: self.hub.new_game(kind, **body))

    def act(self, type, **fields):
        self.hub.act(type=type, **fields)
        self.look()

    def open_sheet(self, control):
        control.dispatch_event("click")
        expect(self.screen.get_by_role("dialog")).to_be_visible()
        self.look()
        self.screen.keyboard.press("Escape")


def pages(walk):
    walk.look()
    walk.open_sheet(walk.screen.locator("#bar button").first)
    for kind in KINDS:
        walk.go(f"new/{kind}")
        walk.go(f"rules/{kind}")
    walk.go("history")
    castle = walk.hub.simple_node("castle")
    castle.hit("gate")
    play_to_a_win(walk.hub)
    for page in ("play", "history", "history/1", "sensors", "sensor-check", "teach", "playset", "tablet"):
        walk.go(page)


def castle_combat(walk):
    hub, castle = walk.hub, walk.hub.simple_node("castle")
    walk.new_game(players={"red": NAMES[0]}, options={"goal": "general", "minutes": 10, "bonus": {"blue": 2}})
    walk.act("start")
    walk.act("roll", army="red", dice=[2, 3])
    walk.open_sheet(target(walk.screen, "blue-tower-1"))
    walk.act("miss")
    walk.act("pause")
    walk.act("resume")
    hub.clock.advance(10)
    castle.hit("gate")
    walk.look()
    put_back(hub, castle, "gate", after_s=20)
    walk.look()
    walk.act("undo")
    walk.act("hit", figures=["blue-general"])
    walk.go("history/1")


def free_fire(walk):
    castle = walk.hub.simple_node("castle")
    walk.hub.simple_node("siege")
    walk.new_game(options={"free_fire": True, "minutes": 10})
    walk.act("start")
    walk.hub.clock.advance(10)
    for name in ("gate", "tower-1", "tower-2", "wall-left", "wall-right", "keep-ledge"):
        castle.hit(name)
    walk.hub.clock.advance(10)
    walk.look()
    walk.go("sensors")


def target_practice(walk):
    castle = walk.hub.simple_node("castle")
    walk.new_game("target-practice", players=[NAMES[0], None])
    for _ in range(2):
        walk.act("start")
        walk.hub.clock.advance(10)
        castle.hit("gate")
        walk.look()
        walk.act("end-go")
        put_back(walk.hub, castle, "gate", after_s=10)
    walk.go("history")
    walk.go("history/1")


def wrestling_challenge(walk):
    walk.new_game("wrestling-challenge", players=[NAMES[0], None])
    for player, total in (("p1", 6), ("p2", 1)):
        walk.act("roll", player=player, total=total)
    walk.act("draw", wrestler="w1")
    walk.act("pass", player="p2")
    walk.act("battle", challenger="w1", defender="w5")
    walk.act("card", player="p1", card="hold")
    for player, total in [("p2", 1), ("p1", 6)] * 3:
        walk.act("roll", player=player, total=total)
    walk.go("history/1")


def lucha_wars(walk):
    walk.new_game("lucha-wars", players=[{"name": NAMES[0], "board": {"combo": 1, "pin": 1, "special": 1}}, None])
    for move, damage in (("combo", 1), ("pin", 7)):
        walk.act("hits", player="p1", hits=1)
        walk.act("hits", player="p2", hits=0)
        walk.act("health", player="p2", change=-damage)
        walk.act(move, player="p1", target="p2")
        if move == "combo":
            walk.act("combo-roll", damage=0)
    while (game := walk.hub.game())["move"]:
        walk.act("escape", player="p2", dice=["hit", "hit", "miss", "miss"][: game["move"]["dice"]])
    walk.go("history/1")


def gameshop_gladiators(walk):
    walk.new_game("gameshop-gladiators", players=[*NAMES, None])
    walk.act("fight", players=["p1", "p2"])
    walk.act("flip")
    walk.act("attack", player="p1", dice=[6, 5])
    walk.act("attack", player="p2", dice=[1, 2])
    for player in ("p2", "p3"):
        walk.act("health", player=player, change=-10)
    walk.go("history/1")


WALKS = [pages, castle_combat, free_fire, target_practice, wrestling_challenge, lucha_wars, gameshop_gladiators]


@pytest.mark.parametrize("route", WALKS)
def test_no_text_escapes_the_catalogue(monkeypatch, tmp_path, screens, hub, route):
    # The browser writes dates itself. In Greek they have no plain letter either.
    add_language(monkeypatch, tmp_path, "el", map(stretched_entry, messages_in_source()))
    hub.post("/api/table", {"language": "el"})
    hub.clock.freeze()
    nodes = hub.server.hub.table_file.table.nodes
    names = sorted([*UNTRANSLATED, *nodes, *(name for inputs in nodes.values() for name in inputs)], key=len)
    allowed = re.compile("|".join([r"`[^`]*`|\w+://\S+", *(rf"\b{re.escape(name)}" for name in reversed(names))]))
    escaped = set()

    def check(screen):
        escaped.update(text for text in screen.evaluate(WORDS) if re.search("[A-Za-z]{2}", allowed.sub("", text)))

    route(Walk(screens, hub, LANDSCAPE, check))

    assert not escaped, "\n".join(["These were not translated:", *sorted(escaped)])


@pytest.mark.parametrize("route", WALKS)
def test_german_fits_on_a_phone(screens, hub, route):
    def check(screen):
        assert_words_fit(screen)
        assert_no_sideways_scroll(screen)

    hub.post("/api/table", {"language": "de"})
    hub.clock.freeze()
    route(Walk(screens, hub, PHONE, check))
