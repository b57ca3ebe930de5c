"""Whole games, from bouncing mock pins through the firmware, a broker and the hub, to the scoreboard."""

import threading
import time

import pytest

from battlekeep.demo.table import DemoTable
from battlekeep.serve import Settings
from battlekeep_hub.games.sensors.times import Times
from support import battlefield
from support.castle import all_but
from support.hub import Api
from support.screens import expect, screens
from support.shell import button
from support.waiting import until

__all__ = ["screens"]


class Players(Api):
    """With `screens`, they also watch each figure fall on a tablet."""

    def __init__(self, demo, screens=None):
        self.url, self.data, self.toy = demo.server.url, demo.server.settings.data, demo.toy
        self.tablet = screens and screens.blank()
        if self.tablet:
            self.tablet.goto(demo.server.link)
        self._clear_at = 0

    def fire(self, *figures, points_left):
        until(lambda: time.monotonic() > self._clear_at, what="the last ball to come to rest")
        self.toy.knock(figures)
        until(lambda: self.fallen().issuperset(figures), what=f"{figures} to fall")
        self._clear_at = time.monotonic() + Times().same_ball_ms / 1000 + 0.2
        for figure in figures if self.tablet else ():
            battlefield.expect_down(self.tablet, figure)
        assert self.game()["points"] == points_left

    def answer_the_roll_call(self):
        (roll_call,) = self.game()["questions"]
        assert (roll_call["kind"], self.game()["winner"]) == ("roll-call", None)
        self.act(type="answer", question=roll_call["id"], answer="count", standing=[])


def test_a_short_game_from_a_pin_to_a_win(tmp_path):
    with DemoTable(Settings(tmp_path / "data", "127.0.0.1", 0), threading.Event()) as demo:
        players = Players(demo)
        players.red_to_fire(options={"left_out": all_but("blue", "blue-gate", "blue-walker-1")})

        players.fire("blue-gate", points_left=4)
        assert players.game()["winner"] is None
        players.fire("blue-walker-1", points_left=3)
        players.answer_the_roll_call()

        assert until(lambda: players.game()["winner"]) == "red"
        events = players.get("/api/sensors")["events"]
        assert [(event["input"], event["kind"]) for event in events] == [("blue-walker-1", "hit"), ("gate", "hit")]


@pytest.mark.parametrize("broker", ["mosquitto", "embedded"])
def test_a_whole_game(broker, request, screens, tmp_path):
    url = request.getfixturevalue("mosquitto").url if broker == "mosquitto" else None
    with DemoTable(Settings(tmp_path / "data", "127.0.0.1", 0, broker=url), threading.Event()) as demo:
        assert demo.server.address.embedded is (broker == "embedded")
        players = Players(demo, screens)
        tablet = players.tablet
        game = players.new_game(players={"red": "Ragnar", "blue": "Matilda"})["game"]
        assert [item["level"] for item in game["checklist"]] == ["set"] * 25
        expect(tablet.locator(".cc-army.cc-red")).to_contain_text("Ragnar")
        battlefield.key(tablet, "start").tap()

        battlefield.roll(tablet, "red", 3)
        players.fire("blue-wall-left", "blue-wall-middle", "blue-wall-right", points_left=2)
        players.fire(
            "blue-tower-1",
            "blue-tower-2",
            "blue-ledge-1",
            "blue-ledge-2",
            "blue-walker-1",
            "blue-walker-2",
            points_left=1,
        )
        battlefield.step(tablet, "red-walker-1", onto=1)

        battlefield.roll(tablet, "blue", 2)
        players.fire("red-walker-1", "red-shield-1", points_left=1)
        battlefield.key(tablet, "miss").tap()
        until(lambda: players.game()["points"] == 0)

        battlefield.roll(tablet, "red", 2)
        players.fire("blue-walker-3", "blue-walker-4", points_left=1)
        assert players.game()["winner"] is None
        players.fire("blue-gate", "blue-general", points_left=0)
        players.answer_the_roll_call()

        expect(tablet.locator(".winner")).to_contain_text("Ragnar wins!")
        expect(button(tablet, "New game")).to_be_visible()
        assert (players.game()["winner"], len(players.fallen())) == ("red", 13 + 2)
        events = players.get("/api/sensors")["events"]
        assert [event["kind"] for event in events] == ["hit"] * 14, "each bouncing contact is one event"
