"""The hub follows the table's language, and stores the same whatever it is."""

import json

import pytest
from polib import POEntry

from support.language import add_language


@pytest.fixture(autouse=True)
def german(monkeypatch, tmp_path):
    words = {
        "{name}'s health is now {health}.": "{name} hat jetzt {health} Leben.",
        "{name}'s {change} health": "{change} Leben für {name}",
        "{name} has full health already.": "{name} hat schon alle Leben.",
        "Player {number}": "Spieler {number}",
    }
    add_language(monkeypatch, tmp_path, "de", [POEntry(msgid=message, msgstr=said) for message, said in words.items()])


def speak(hub, code):
    status, state = hub.post("/api/table", {"language": code})
    assert (status, state["language"]) == (200, code)


def said(hub):
    game = hub.game()
    return game["undo"]["text"], game["calls"][-1]["text"], hub.get("/api/games/1")["log"][-1]["text"]


def test_what_was_said_follows_the_language_a_rename_and_a_restart(hub):
    hub.new_game("lucha-wars", players=["{name} {0", None])
    hub.act(type="health", player="p1", change=-2)

    speak(hub, "de")
    assert said(hub) == ("-2 Leben für {name} {0", *["{name} {0 hat jetzt 10 Leben."] * 2)

    hub.history(type="rename", to="Mia", **{"from": "{name} {0"})
    hub.restart()
    assert said(hub) == ("-2 Leben für Mia", *["Mia hat jetzt 10 Leben."] * 2)

    speak(hub, "en")
    assert said(hub) == ("Mia's -2 health", *["Mia's health is now 10."] * 2)


def test_a_stand_in_is_shown_in_the_language_but_stored_as_it_is(hub):
    speak(hub, "de")
    hub.new_game("lucha-wars")
    hub.act(type="health", player="p1", change=-2)

    _, refused = hub.post("/api/actions", {"type": "health", "player": "p2", "change": 1})

    assert refused["error"] == {"code": "full-health", "message": "Spieler 2 hat schon alle Leben."}
    assert [player["name"] for player in hub.get("/api/games/1")["players"]] == ["Player 1", "Player 2"]
    in_german = hub.fetch("/api/export?format=csv")[2]
    speak(hub, "en")
    assert hub.fetch("/api/export?format=csv")[2] == in_german


@pytest.mark.parametrize("code", ["it", "../de", "", 7, ["de"]], ids=json.dumps)
def test_a_language_that_the_hub_lacks_is_refused(hub, code):
    status, answer = hub.post("/api/table", {"language": code})

    assert (status, hub.state()["language"]) == (400, "en")
    assert 'Give one of "en", "de".' in answer["error"]["message"]
