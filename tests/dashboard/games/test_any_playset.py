"""Each way to play, from New game to History, on a playset made on the tablet and on the ready example."""

import re
from contextlib import ExitStack, closing
from types import SimpleNamespace

import pytest

from battlekeep_firmware.hardware.virtual import VirtualHardware
from battlekeep_firmware.node import Node
from battlekeep_hub.table.reader import ready_table
from support.battlefield import confirm_roll_call, expect_down, figure, hit, key, roll, roll_call, step, target
from support.demo import demos
from support.news import Listener
from support.own_playset import figures, paint_photo, plain_jpeg, send_photo
from support.playset_editor import add_figure, by_name, choose_photo, press, save, wait_for_photo
from support.screens import assert_well_made, expect, settle
from support.waiting import until

__all__ = ["demos"]

MARKUP = "<b>Bosun</b>"
# No walker, and Red has no leader.
OURS = {
    "Cook": {"side": "red", "at": (0.15, 0.3)},
    "Mate": {"side": "red", "at": (0.25, 0.7)},
    MARKUP: {"side": "blue", "at": (0.7, 0.3)},
    "Admiral": {"side": "blue", "at": (0.85, 0.6), "leader": True},
}
BUILT_IN_WORDS = re.compile(r"(red|blue|cook|admiral|b)-[a-z0-9]|soldier \d|undefined|null|NaN")


def make_on_the_tablet(screens, hub):
    tablet = screens.open(hub, page="playset")
    press(tablet, "Make your own")
    choose_photo(tablet, paint_photo(tablet, OURS))
    wait_for_photo(tablet)
    for name, each in OURS.items():
        add_figure(tablet, name=name, **each)
    tablet.get_by_text("Name the playset and sides").tap()
    tablet.get_by_label("The red side's name").fill("Pirates")
    tablet.get_by_label("The blue side's name").fill("Navy")
    save(tablet)
    expect(tablet.locator(".cc-figure image")).to_have_count(len(OURS))
    for pin, (name, who) in enumerate((("wheel", "Cook"), ("cannon", MARKUP), ("lighthouse", "Admiral")), 4):
        wiring = {"sensor": "switch", "pin": pin, "figures": [by_name(hub)[who]["id"]]}
        assert hub.post("/api/table", {"node": "castle", "input": name, "set": wiring})[0] == 200
    return tablet


@pytest.fixture(params=["made-on-the-tablet", "brick-harbour"])
def table(request, screens, hub):
    """Pirates against the Navy. The Navy's `gunner` and `admiral` are on the inputs cannon and lighthouse."""
    if request.param == "brick-harbour":
        (hub.data / "table.toml").write_bytes(ready_table("brick-harbour"))
        hub.restart()
        tablet = screens.open(hub)
    else:
        tablet = make_on_the_tablet(screens, hub)
    hub.clock.freeze()
    node, news = hub.simple_node("castle"), Listener(hub)
    inputs, playing = hub.get("/api/sensors")["nodes"]["castle"]["inputs"], hub.state()["playset"]["figures"]
    gunner, admiral = (inputs[name]["figures"][0] for name in ("cannon", "lighthouse"))
    yield SimpleNamespace(tablet=tablet, node=node, news=news, figures=playing, gunner=gunner, admiral=admiral)
    news.close()


def check(tablet, scrolls=False):
    assert not BUILT_IN_WORDS.findall(tablet.locator("#page").inner_text())
    assert_well_made(tablet, scrolls=scrolls)


def begin(tablet, way):
    tablet.evaluate("(way) => (location.hash = `#/new/${way}`)", way)
    expect(tablet.get_by_text("Navy").first).to_be_visible()
    check(tablet, scrolls=True)
    press(tablet, "Start")
    expect(key(tablet, "start")).to_be_visible()
    check(tablet)
    key(tablet, "start").tap()
    expect(key(tablet, "start")).to_have_count(0)


def others_of_the_navy(hub, table):
    navy = [each for each in hub.game()["figures"] if table.figures[each]["side"] == "blue"]
    return [each for each in navy if each not in (table.gunner, table.admiral)]


def shoot(hub, table, name):
    hub.clock.advance(5)
    table.node.hit(name)
    hub.clock.advance(2)


def fell_both_with_one_in_doubt(hub, table):
    shoot(hub, table, "cannon")
    expect_down(table.tablet, table.gunner)
    check(table.tablet)
    # A sensor that reads hit with no event is a doubtful fall.
    table.node.status(inputs={"lighthouse": "hit"})
    until(lambda: hub.clock.advance(1) or hub.game()["questions"], what="the roll call")


def the_result(tablet):
    return tablet.get_by_role("region", name="The result")


def test_castle_combat(hub, table):
    tablet = table.tablet
    begin(tablet, "castle-combat")
    roll(tablet, "red", 6)
    for other in others_of_the_navy(hub, table):
        hit(tablet, other)
    shoot(hub, table, "cannon")
    expect_down(tablet, table.gunner)
    if "deckhand" in table.figures:
        step(tablet, "deckhand", onto=1)
    else:
        expect(tablet.locator(".cc-space")).to_have_count(0)
    check(tablet)
    shoot(hub, table, "lighthouse")

    expect(roll_call(tablet)).to_be_visible()
    check(tablet)
    token = figure(roll_call(tablet), table.admiral).locator(".cc-token")
    assert token.locator(".cc-dazed").bounding_box()["width"] < token.bounding_box()["width"] / 2, "he is hidden"
    settle(tablet)
    target(roll_call(tablet), table.admiral).tap()
    confirm_roll_call(tablet)
    expect(roll_call(tablet)).to_have_count(0)
    assert (hub.game()["winner"], table.admiral in hub.fallen()) == (None, False)
    table.node.set("lighthouse")
    hub.clock.advance(30)
    shoot(hub, table, "lighthouse")
    confirm_roll_call(tablet)

    expect(the_result(tablet)).to_contain_text("Pirates")
    check(tablet)
    news = table.news.take("win")
    assert [each["figures"] for each in news if each["event"] == "general"] == [[table.admiral]] * 2
    assert any(table.figures[table.gunner]["name"] in each["text"] for each in news)
    assert (news[-1]["side"], "Pirates" in news[-1]["text"]) == ("red", True)

    tablet.evaluate("location.hash = '#/rules'")
    expect(tablet.get_by_text("The first turn goes to Pirates.")).to_be_visible()
    expect(tablet.get_by_text("Then march")).to_have_count(int("deckhand" in table.figures))
    check(tablet, scrolls=True)

    # History still knows the figures once the playset has gone.
    hub.post("/api/table", {"playset": None})
    tablet.evaluate("location.hash = '#/history/1'")
    expect(tablet.get_by_text(table.figures[table.gunner]["name"]).first).to_be_visible()
    check(tablet, scrolls=True)
    assert hub.get("/api/games")["players"] == [], "a side's name is no player's"
    tablet.evaluate("location.hash = '#/play'")
    expect_down(tablet, table.admiral)


def test_free_fire(hub, table):
    begin(table.tablet, "free-fire")
    assert others_of_the_navy(hub, table) == []
    fell_both_with_one_in_doubt(hub, table)
    expect(roll_call(table.tablet)).to_be_visible()
    check(table.tablet)
    confirm_roll_call(table.tablet)

    expect(the_result(table.tablet)).to_contain_text("Pirates")
    assert (hub.game()["winner"], table.news.take("win")[-1]["side"]) == ("red", "red")


def test_target_practice(hub, table):
    begin(table.tablet, "target-practice")
    fell_both_with_one_in_doubt(hub, table)
    expect(roll_call(table.tablet)).to_be_visible()
    check(table.tablet)
    confirm_roll_call(table.tablet)

    expect(the_result(table.tablet)).to_be_visible()
    check(table.tablet)
    assert hub.fallen() == {table.gunner, table.admiral}
    table.tablet.evaluate("location.hash = '#/history'")
    expect(table.tablet.get_by_text("Target practice").first).to_be_visible()
    check(table.tablet, scrolls=True)


def test_the_last_games_unnamed_players_are_not_offered_as_names(screens, hub):
    hub.red_to_fire()
    hub.post("/api/table", {"playset": {"sides": {"red": "Pirates", "blue": "Navy"}, "figures": figures(2)}})
    expect(screens.open(hub, page="new").get_by_label("Pirates", exact=True)).to_have_value("")


@pytest.mark.parametrize("kind", ["castle-combat", "target-practice"])
def test_a_game_goes_on_by_tap_when_the_playset_is_replaced_under_it(screens, hub, kind):
    hub.clock.freeze()
    node = hub.simple_node("castle")
    hub.new_game(kind)
    hub.act(type="start")
    tablet = screens.open(hub)
    hub.post("/api/table", {"playset": {"figures": figures(2)}})
    wiring = {"sensor": "switch", "pin": 4, "figures": ["sailor-1"]}
    assert hub.post("/api/table", {"node": "castle", "input": "mast", "set": wiring})[0] == 200
    node.set("mast")
    hub.clock.advance(5)
    for name in ("mast", "tower-1"):
        node.hit(name)
    hub.clock.advance(5)
    assert hub.fallen() == set()

    if kind == "castle-combat":
        hub.act(type="roll", army="red", dice=[2, 3])
    hub.act(type="hit", figures=["blue-gate"])

    expect_down(tablet, "blue-gate")
    assert "fault" not in hub.problems()


def test_a_game_keeps_the_photo_through_a_new_name_but_not_once_a_figure_has_moved(screens, hub):
    own = figures(2)
    hub.post("/api/table", {"playset": {"figures": own}})
    send_photo(hub, plain_jpeg("green"))
    hub.red_to_fire()
    own["pirate-1"]["name"] = "Cook"
    hub.post("/api/table", {"playset": {"figures": own}})
    cut_outs = screens.open(hub).locator(".cc-figure image")
    expect(cut_outs).to_have_count(4)

    own["pirate-1"]["at"] = [0.5, 0.5]
    hub.post("/api/table", {"playset": {"figures": own}})

    expect(cut_outs).to_have_count(0)


def test_teach_wiring_gives_a_new_figure_his_switch(screens, hub, tmp_path):
    pins = VirtualHardware()
    node = Node(name="castle", table="table", broker=hub.broker_url("castle"), folder=tmp_path / "n", hardware=pins)
    with closing(pins), ExitStack() as stack:
        node.start()
        stack.callback(node.stop)
        tablet = screens.open(hub, page="playset")
        press(tablet, "Make your own")
        add_figure(tablet, "red", (0.2, 0.5))
        add_figure(tablet, "blue", (0.8, 0.5), "Zoë the Bold")
        save(tablet)
        # The castle's first tower was on this pin.
        pins.drive(4, 0)
        until(lambda: hub.get("/api/sensors")["nodes"]["castle"]["pins"].get("4") == 0)
        for name in ("Teach wiring", "Zoë the Bold"):
            press(tablet, name)
        expect(tablet.locator(".teach-guide")).to_contain_text(re.compile("Now .* Zoë the Bold"))
        pins.drive(4, 1)
        expect(tablet.locator(".teach-guide")).to_contain_text("Saved: Zoë the Bold")
        zoe = by_name(hub)["Zoë the Bold"]["id"]
        assert zoe.startswith("zoe-the-bold-")
        pins.drive(4, 0)
        until(lambda: hub.state()["nodes"]["castle"]["inputs"].get(zoe) == "set")

        hub.red_to_fire()
        pins.drive(4, 1)

        until(lambda: hub.fallen() == {zoe})


@pytest.mark.long
def test_the_demo_plays_the_ready_example_to_a_win(screens, demos, tmp_path):
    (tmp_path / "harbour.toml").write_bytes(ready_table("brick-harbour"))
    demo = demos("--table", tmp_path / "harbour.toml", "--autoplay", "--seed", 1).ready()
    page = screens.blank((1366, 768))
    page.goto(demo.link)
    expect(page.locator(".piece")).to_have_count(8)

    until(lambda: demo.results, 180, "the first result")

    assert re.match("Game 1: (Pirates|Navy) wins", demo.results[0])
    assert demo.errors == ""


@pytest.mark.long
def test_autoplay_goes_on_with_a_playset_that_is_made_in_mid_game(screens, demos):
    demo = demos("--autoplay", "--seed", 1).ready()
    page = screens.blank((1366, 768))
    page.goto(demo.link)
    until(demo.fallen, 60, "the first hit")

    demo.post("/api/table", {"playset": {"figures": figures(2)}})
    expect(page.locator(".piece")).to_have_count(4)
    fallen = demo.fallen()
    until(lambda: demo.fallen() > fallen, 60, "another hit on a built-in figure")
    demo.new_game()

    until(lambda: demo.results, 180, "a result")
    assert (demo.game()["playset"]["built_in"], demo.errors) == (False, "")
