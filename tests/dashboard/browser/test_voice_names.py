"""Typed names are spoken only by a voice that is known to be local, or once a parent has allowed it."""

import pytest

from support.screens import assert_well_made, expect
from support.shell import button, open_from_menu
from support.waiting import until

ANDROID = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 Chrome/130.0.0.0 Safari/537.36"
ANDROID_AS_DESKTOP = "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 Chrome/130.0.0.0 Safari/537.36"
IPAD = "Mozilla/5.0 (iPad; CPU OS 12_5 like Mac OS X) AppleWebKit/605.1.15 Version/12.1 Mobile/15E148 Safari/604.1"
# A voice that calls itself local, and ends each sentence at once.
VOICE = """
window.heard = [];
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
Object.defineProperty(window, "speechSynthesis", { value: {
  getVoices: () => [{ name: "English", lang: "en-US", localService: true }],
  speak(said) { heard.push(said.text); if (said.onend) setTimeout(said.onend); },
  cancel() {},
} });
"""


def open_with_voice(screens, hub, agent, page=None):
    tablet = screens.open(hub, script=VOICE, user_agent=agent, page=page)
    button(tablet, "Menu").tap()
    button(tablet, "Close").tap()
    return tablet


def heard_up_to(tablet, words):
    return until(lambda: words in (heard := " ".join(tablet.evaluate("heard"))) and heard)


@pytest.mark.parametrize(("agent", "said"), [(ANDROID, "Blue"), (ANDROID_AS_DESKTOP, "Blue"), (IPAD, "Zoë (Jr.)")])
def test_a_call_has_the_name_only_where_the_voice_is_known_to_be_local(screens, hub, agent, said):
    hub.red_to_fire(players={"red": "Zoë", "blue": "Zoë (Jr.)"})
    tablet = open_with_voice(screens, hub, agent)

    hub.act(type="hit", figures=["blue-general"])

    heard = heard_up_to(tablet, f"{said}'s General")
    assert ("Zoë" in heard) == (agent == IPAD)


@pytest.mark.parametrize("kind", ["target-practice", "lucha-wars", "wrestling-challenge", "gameshop-gladiators"])
def test_other_games_players_are_numbered(screens, hub, kind):
    hub.new_game(kind, players=["Al", "Mia-Alexandria"])
    tablet = open_with_voice(screens, hub, ANDROID)

    tablet.evaluate(
        "import('/static/app/voice.js').then((voice) => voice.say('test', 'All hail! Mia-Alexan… beat Al.'))"
    )

    assert "All hail! Player 2 beat Player 1." in heard_up_to(tablet, "All hail")


def test_the_new_game_form_speaks_no_name(screens, hub):
    hub.red_to_fire(players={"red": "Mia"})
    hub.new_game()
    tablet = open_with_voice(screens, hub, ANDROID, page="new/lucha-wars")

    button(tablet, "Mia").first.tap()
    tablet.locator("[data-player]").nth(1).fill("Mia")
    button(tablet, "Start").tap()

    assert "Mia" not in heard_up_to(tablet, "a name of their own")


def test_a_parent_can_switch_names_on(screens, hub):
    hub.red_to_fire(players={"blue": "Mia"})
    tablet = open_with_voice(screens, hub, ANDROID)
    open_from_menu(tablet, "This tablet")
    expect(switch := tablet.get_by_label("Say the players' names")).not_to_be_checked()
    assert_well_made(tablet, scrolls=True)

    switch.check()
    hub.act(type="hit", figures=["blue-general"])

    heard_up_to(tablet, "Mia's General")
    tablet.reload()
    expect(switch).to_be_checked()
