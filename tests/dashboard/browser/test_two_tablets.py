"""Two hasty players on bad Wi-Fi. Each tap counts once, on the game that its player saw, or is plainly refused."""

import random
from contextlib import closing

import pytest

from battlekeep_hub.journal.schema import FILE_NAME, open_to_read
from support.bad_wifi import BadWifi
from support.screens import expect, settle

ROUNDS = 12
GAMES = {
    "castle-combat": None,
    "wrestling-challenge": ["Ann", "Ben"],
    "lucha-wars": ["Ann", "Ben", "Cy", "Di"],
    "gameshop-gladiators": ["Ann", "Ben"],
}

# Watches the page without using `seen`. `saw` holds, for each tap's id, the last tap that the page knew of when it was
# made. `told` counts what the marks under the finger said.
WITNESS = """
window.saw = {};
window.told = { sent: 0, counted: 0, refused: 0, unanswered: 0 };
let newest = { version: 0 };
const note = (state) => state && state.version > newest.version && (newest = state);
window.EventSource = class extends EventSource {
  constructor(url) {
    super(url);
    this.addEventListener("message", (event) => note(JSON.parse(event.data)));
  }
};
window.XMLHttpRequest = class extends XMLHttpRequest {
  constructor() {
    super();
    this.addEventListener("load", () => note(this.response));
  }
};
const fillAtRandom = crypto.getRandomValues.bind(crypto);
crypto.getRandomValues = (numbers) => {
  saw[Array.from(fillAtRandom(numbers), (n) => n.toString(36)).join("-")] = newest.game.last_tap;
  return numbers;
};
new MutationObserver((changes) => {
  const has = (nodes, mark) => nodes && [...nodes].some((node) => node.matches?.(`.tap-mark.${mark}`));
  changes = changes.filter((change) => change.target.id === "tap-marks");
  changes.forEach((change, n) => {
    if (has(change.addedNodes, "waiting")) told.sent += 1;
    if (!has(change.removedNodes, "waiting")) return;
    if (!has(changes[n + 1]?.addedNodes, "refused")) told.counted += 1;
    else told[/did not answer/.test(document.querySelector(".toast").textContent) ? "unanswered" : "refused"] += 1;
  });
}).observe(document, { childList: true, subtree: true });
"""

# The middle of each button that a finger can reach, but for those that leave the game or never send anything.
BUTTONS = """() => [...document.querySelectorAll(".page button, .sheet button, .bar-undo")]
  .filter((button) => !button.disabled && !/Flip|rules|sound|New game|History/i.test(button.textContent))
  .map((button) => [button, button.getBoundingClientRect()])
  .map(([button, box]) => [button, box.x + box.width / 2, box.y + box.height / 2])
  .filter(([button, x, y]) => button.contains(document.elementFromPoint(x, y)))
  .map(([, x, y]) => [x, y])"""


def make_a_move(tablet, luck):
    """Taps at random until the page sends something, since a move may take several taps."""
    sent = tablet.evaluate("told.sent")
    for _ in range(5):
        settle(tablet)
        if buttons := tablet.evaluate(BUTTONS):
            tablet.touchscreen.tap(*luck.choice(buttons))
        if tablet.evaluate("told.sent") > sent:
            return


def applied_taps(hub):
    with closing(open_to_read(hub.data / FILE_NAME)) as db:
        keys = db.execute("SELECT key FROM entries WHERE source = 'tap' ORDER BY id")
        return [key.removeprefix("tap:") for (key,) in keys]


@pytest.mark.long
@pytest.mark.parametrize("kind", GAMES)
def test_every_tap_counts_once_where_it_was_made_or_is_refused_in_plain_sight(screens, hub, kind):
    hub.new_game(kind, players=GAMES[kind], id="set-up")
    luck = random.Random(kind)
    with BadWifi(hub, f"{kind} A") as wifi_a, BadWifi(hub, f"{kind} B") as wifi_b:
        wifis = [wifi_a, wifi_b]
        tablets = [screens.open(wifi, script=WITNESS, reduced_motion="reduce") for wifi in wifis]
        for _ in range(ROUNDS):
            for wifi in wifis:
                wifi.flowing.clear()
            for tablet in [*tablets, luck.choice(tablets)]:
                make_a_move(tablet, luck)
            for wifi in luck.sample(wifis, 2):
                wifi.flowing.set()
            for tablet in tablets:
                expect(tablet.locator(".tap-mark.waiting")).to_have_count(0)
            # An old request turns up long after its time.
            if old_taps := wifi_a.taps + wifi_b.taps:
                wifi_a.ask_hub(*luck.choice(old_taps))
        for tablet in tablets:
            expect(tablet.locator(".tap-mark.waiting")).to_have_count(0)
        witnesses = [tablet.evaluate("({ saw, told })") for tablet in tablets]

    applied = applied_taps(hub)
    assert set(applied) <= {"set-up", *witnesses[0]["saw"], *witnesses[1]["saw"]}
    for witness in witnesses:
        saw, told = witness["saw"], witness["told"]
        own = [tap for tap in applied if tap in saw]
        for tap in own:
            unseen = applied[applied.index(saw[tap]) + 1 : applied.index(tap)]
            assert set(unseen) <= set(own), "A tap landed after another tablet's, which its player had not seen."
        assert told["sent"] == told["counted"] + told["refused"] + told["unanswered"]
        assert told["counted"] <= len(own) <= told["counted"] + told["unanswered"]
    # The play did go on, and the players did get in each other's way.
    assert len(applied) > ROUNDS / 2
    assert any(witness["told"]["refused"] for witness in witnesses)
