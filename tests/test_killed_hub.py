"""Our own ways to play across a killed hub: from mock pins, through nodes in their own processes, to a tablet."""

import re
from contextlib import ExitStack

import pytest

from battlekeep_hub.games.sensors.times import Times
from battlekeep_hub.table.file import TableFile
from support.battlefield import confirm_roll_call, expect_down, key, roll
from support.screens import expect, screens, touches
from support.waiting import until
from support.wired_node import WiredNode

__all__ = ["screens"]

WIRING = TableFile(None, None).table.resolved()["nodes"]


class Table:
    def __init__(self, hub, nodes, tablet):
        self.hub, self.nodes, self.tablet = hub, nodes, tablet

    def start(self, **options):
        self.hub.new_game(players={"red": "Maya", "blue": "Ben"}, options=options)
        self.tablet.goto(f"{self.hub.url}/pair?token={self.hub.token}")
        expect(self.tablet.get_by_text("Everything is set!")).to_be_visible()
        key(self.tablet, "start").tap()
        expect(key(self.tablet, "finish")).to_be_visible()

    def knock(self, node, input_name):
        self.nodes[node].drive(WIRING[node]["inputs"][input_name]["pin"], 1)

    def reload(self):
        """Falls in both armies at once would be a bump."""
        self.tablet.wait_for_timeout(Times().bump_ms + 200)

    def kill_hub(self):
        self.hub.kill()
        expect(self.tablet.get_by_text("Lost the hub")).to_be_visible()

    def start_hub(self):
        self.hub.start()
        expect(self.tablet.get_by_text("Lost the hub")).to_be_hidden()


@pytest.fixture
def table(screens, hub_process, tmp_path):
    with ExitStack() as stack:
        nodes = {}
        for name, wired in WIRING.items():
            nodes[name] = node = WiredNode(name, hub_process.broker_url(name), tmp_path, tmp_path / f"{name}.log")
            node.levels = {spec["pin"]: 0 for spec in wired["inputs"].values() if "pin" in spec}
            stack.callback(node.start().kill)
        until(lambda: all(node["online"] for node in hub_process.state()["nodes"].values()), 60, "the nodes")
        yield Table(hub_process, nodes, screens.blank())


def test_free_fire_is_won_by_sensor_with_a_hit_made_while_the_hub_was_off(table):
    table.start(free_fire=True, goal=3)
    tablet = table.tablet
    table.knock("castle", "gate")
    expect_down(tablet, "blue-gate")
    table.reload()
    table.knock("siege", "shield-1")
    expect_down(tablet, "red-shield-1")
    table.reload()

    table.kill_hub()
    table.knock("castle", "tower-1")
    table.start_hub()

    expect_down(tablet, "blue-tower-1")
    table.knock("castle", "tower-2")
    expect(tablet.locator(".winner-subtitle")).to_have_text("Maya felled 3, and Ben felled 1.")
    expect(tablet.locator(".winner-title")).to_have_text("Maya wins!")
    assert touches(tablet) == 1


def test_a_game_with_turns_keeps_its_goal_bonus_and_clock(table):
    table.start(goal=2, bonus={"red": 2}, minutes=5)
    tablet, hub = table.tablet, table.hub
    roll(tablet, "red", 2)
    table.knock("castle", "gate")
    expect_down(tablet, "blue-gate")
    time = tablet.get_by_role("timer")

    table.kill_hub()
    stopped_at = time.text_content()
    table.start_hub()

    assert (hub.game()["points"], hub.fallen()) == (3, {"blue-gate"})
    expect(time).not_to_have_text(stopped_at)
    expect(time).to_have_text(re.compile(r"4:\d\d"))
    table.knock("castle", "tower-1")
    confirm_roll_call(tablet)
    expect(tablet.locator(".winner-subtitle")).to_have_text("Maya felled 2, and Ben felled 0.")
    expect(tablet.locator(".winner-title")).to_have_text("Maya wins!")
