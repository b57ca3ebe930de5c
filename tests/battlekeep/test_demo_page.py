"""The page at /demo, with the scoreboard in its frame."""

import re

import pytest

from support.battlefield import expect_down, expect_standing, key
from support.castle import all_but
from support.demo import WITH_EXTRAS, demos
from support.hub import LAN_NAME
from support.screens import PHONE, assert_accessible, assert_no_scrolling, assert_no_sideways_scroll, expect, screens
from support.shell import button, wait_for
from support.waiting import until

__all__ = ["demos", "screens"]

LAPTOP = (1280, 720)
# A target that reads set again sooner than this has sprung back by itself, and its figure stays down.
SPRINGS_BACK_MS = 1200


class Visit:
    def __init__(self, screens, demo, size=LAPTOP, link=None):
        self.page = screens.blank(size)
        self.page.goto(link or demo.link)
        self.scoreboard = self.page.frame_locator("iframe")
        self.guide = self.page.locator("#guide")
        expect(self.scoreboard.locator('[data-figure="blue-gate"]')).to_be_visible()
        expect(self.page.locator(".toy")).to_be_visible()

    def click(self, name):
        button(self.page, name).click()


@pytest.fixture
def demo(demos):
    return demos().ready()


def test_a_target_is_sprung_and_set_and_a_walker_toppled_and_stood(screens, demo):
    visit = Visit(screens, demo)
    expect(visit.guide).to_contain_text("Click a figure on the castle")
    visit.click("Shoot at Blue's General")
    expect_down(visit.scoreboard, "blue-general")
    expect(visit.page.locator("#scope")).to_contain_text("keep-doors, GPIO6 of castle")
    expect(visit.page.locator(".light.hit")).to_have_text("keep-doors: hit")
    assert len(demo.toy()["signal"]["edges"]) >= 5
    assert [(event["input"], event["kind"]) for event in demo.get("/api/sensors")["events"]] == [("keep-doors", "hit")]

    expect(visit.guide).to_contain_text("Topple one of Blue's")
    button(visit.page, "Topple Blue's walker 2").press("Enter")
    expect_down(visit.scoreboard, "blue-walker-2")

    visit.click("Set up Blue's General")
    visit.click("Stand up Blue's walker 2")
    until(lambda: demo.level("castle", "keep-doors") == demo.level("castle", "blue-walker-2") == "set")
    until(lambda: not demo.fallen(), what="those who were put straight back to stand again")


def test_each_click_is_a_shot_however_quickly_they_come(screens, demo):
    visit = Visit(screens, demo)
    expect(visit.guide).to_contain_text("Red's shot: 6 left")

    for name in ("gate soldier", "tower soldier 1", "tower soldier 2", "General"):
        button(visit.page, f"Shoot at Blue's {name}").dispatch_event("click")

    expect(visit.guide).to_contain_text("Red's shot: 2 left")
    until(lambda: len(demo.fallen()) == 4)
    assert (demo.game()["points"], demo.asked()) == (2, [])


CASTLE = ["gate soldier", "tower soldier 1", "tower soldier 2", "General", "left wall soldier", "right wall soldier"]


def click_all_at_once(visit, names):
    """Returns the guide's line just after the last click."""
    return visit.page.evaluate(
        """(names) => {
          for (const name of names) {
            document.querySelector(`[aria-label="Shoot at Blue's ${name}"]`).dispatchEvent(new Event("click"));
          }
          return document.getElementById("guide").textContent;
        }""",
        names,
    )


def test_queued_clicks_are_counted_and_no_more_are_taken_than_the_turn_has_points(screens, demo):
    demo.act(type="roll", army="red", total=2, again=True)
    visit = Visit(screens, demo)
    expect(visit.guide).to_contain_text("Red's shot: 2 left")

    assert "already on its way" in click_all_at_once(visit, CASTLE)

    until(lambda: demo.game()["points"] == 0)
    expect(visit.page.locator(".aimed")).to_have_count(0)
    assert demo.toy()["down"] == ["blue-gate", "blue-tower-1"]


def test_queued_clicks_do_not_land_in_the_next_turn(screens, demo):
    visit = Visit(screens, demo)
    expect(visit.guide).to_contain_text("Red's shot: 6 left")
    click_all_at_once(visit, CASTLE)
    expect(visit.guide).not_to_contain_text("Red's shot: 6 left")

    demo.act(type="roll", army="blue", total=2)

    expect(visit.page.locator(".aimed")).to_have_count(0)
    assert len(demo.toy()["down"]) < len(CASTLE)
    assert (demo.game()["turn"], demo.game()["turn_number"]) == ("blue", 2)


def test_the_guide_shows_a_figure_being_put_back(screens, demo):
    visit = Visit(screens, demo)
    visit.click("Knock one, put him back")

    expect(visit.guide).to_contain_text("he stands again, marked as unsure")
    expect(visit.guide).to_contain_text("Red's shot: 6 left")
    assert (demo.asked(), demo.fallen(), demo.toy()["down"]) == ([], set(), [])


def test_a_figure_who_fell_under_a_hand_stands_again_once_he_is_set(screens, demo):
    visit = Visit(screens, demo)
    visit.click("Reach a hand in")
    expect(visit.page.locator('[data-hand="blue"]')).to_be_visible()
    until(lambda: demo.level("castle", "castle-guard") == "hit")
    visit.click("Shoot at Blue's gate soldier")
    expect(visit.guide).to_contain_text("That fell under your hand")
    expect_down(visit.scoreboard, "blue-gate")

    visit.page.wait_for_timeout(SPRINGS_BACK_MS)
    visit.click("Set up Blue's gate soldier")
    expect_standing(visit.scoreboard, "blue-gate")
    assert (demo.asked(), demo.game()["figures"]["blue-gate"]["unsure"]) == ([], False)
    visit.click("Take it out")
    until(lambda: demo.level("castle", "castle-guard") == "set")


def test_a_bump_is_mended_by_setting_everything_up_again(screens, demo):
    visit = Visit(screens, demo)
    visit.click("Bump the table")
    expect(visit.guide).to_contain_text("Too much fell")
    until(lambda: len(demo.fallen()) >= 4)

    visit.page.wait_for_timeout(SPRINGS_BACK_MS)
    visit.click("Set everything up")

    expect(visit.page.locator(".piece.down")).to_have_count(0)
    until(lambda: not demo.fallen())
    assert (demo.asked(), demo.game()["turn"], demo.game()["points"]) == ([], "red", 6)


def test_the_guide_leads_to_a_win_through_a_roll_call(screens, demo):
    demo.red_to_fire(options={"left_out": all_but("blue", "blue-gate", "blue-general")})
    visit = Visit(screens, demo)
    for name in ("gate soldier", "General"):
        visit.click(f"Shoot at Blue's {name}")

    expect(visit.guide).to_contain_text("Tap anybody who still stands, and then the green tick.")
    assert demo.game()["winner"] is None
    key(visit.scoreboard, "roll-call-done").click()

    expect(visit.guide).to_contain_text("Red wins!")


def test_the_toy_shows_the_walkers_steps_and_only_the_figures_in_the_game(screens, demo):
    demo.red_to_fire(options={"left_out": all_but("blue", "blue-gate"), "board": {"spaces": 40, "woods": [18, 22]}})
    visit = Visit(screens, demo)
    expect(visit.page.locator(".tile")).to_have_count(40)
    expect(visit.page.locator('[data-piece^="blue"]:visible')).to_have_count(1)
    walker = visit.page.locator('[data-piece="red-walker-3"]')
    home = walker.get_attribute("style")
    key(visit.scoreboard, "red-walker-3-forward").press("Enter")
    expect(walker).not_to_have_attribute("style", home)
    expect(visit.guide).to_contain_text("Tap Blue's roll")


def test_another_table_has_its_own_switches_and_buttons(screens, demos, tmp_path):
    (tmp_path / "shed.toml").write_text(WITH_EXTRAS)
    demo = demos("--table", tmp_path / "shed.toml").ready()
    visit = Visit(screens, demo)
    expect(button(visit.page, "Reach a hand in")).to_have_count(0)
    visit.click("Fire cannon")
    until(lambda: demo.game()["points"] == 5)
    for name, figure in (("gate soldier", "blue-gate"), ("tower soldier 1", "blue-tower-1")):
        visit.click(f"Shoot at Blue's {name}")
        expect_down(visit.scoreboard, figure)
    visit.click("Topple Blue's walker 1")
    expect(visit.guide).to_contain_text("has no sensor")
    # The hub ignores the button for a few seconds after a roll, so press until it works.
    until(
        lambda: demo.game()["turn"] == "blue" or visit.click("Press dice-button") or visit.page.wait_for_timeout(1000)
    )


def test_a_familys_own_playset_with_no_leader_and_no_walker_is_played_to_a_win(screens, demos, tmp_path):
    (tmp_path / "harbour.toml").write_text("""
        [playset]
        name = "Harbour"
        sides = { red = "Pirates", blue = "Navy" }
        [playset.figures]
        cook = { side = "red", name = "the Cook" }
        bosun = { side = "blue", name = "the Bosun" }
        mate = { side = "blue", name = "the Mate" }
        [nodes.ship.inputs]
        bow = { sensor = "switch", pin = 4, figures = "bosun" }
        stern = { sensor = "switch", pin = 5, figures = "mate" }
    """)
    demo = demos("--table", tmp_path / "harbour.toml").ready()
    page = screens.blank(LAPTOP)
    page.goto(demo.link)
    scoreboard = page.frame_locator("iframe")

    for name in ("the Bosun", "the Mate"):
        button(page, f"Shoot at {name}").click()
    key(scoreboard, "roll-call-done").click()

    expect(scoreboard.locator(".winner-title")).to_have_text("Pirates wins!")
    expect(page.locator(".tile")).to_have_count(0)
    key(scoreboard, "winner-New game").click()
    expect(scoreboard.get_by_label("Navy", exact=True)).to_be_visible()
    expect(scoreboard.get_by_text("Count your path")).to_be_hidden()


def test_under_autoplay_the_balls_fly_and_the_toy_falls_with_the_score(screens, demos):
    demo = demos("--autoplay").ready()
    visit = Visit(screens, demo)
    expect(visit.guide).to_contain_text("Two children are playing")
    wait_for(visit.page, "Boolean(document.querySelector('.toy .ball'))")
    figure = min(until(demo.fallen))
    expect(visit.page.locator(f'.down[data-piece="{figure}"]')).to_be_attached()
    expect_down(visit.scoreboard, figure)


def test_a_screen_that_is_not_paired_can_only_watch(screens, demo):
    visit = Visit(screens, demo, link=demo.link.replace("127.0.0.1", LAN_NAME))
    expect(visit.guide).to_contain_text("can only watch")
    with visit.page.expect_response(lambda response: response.request.method == "POST") as answer:
        visit.click("Bump the table")
    assert answer.value.status == 401
    demo.play("knock", figure="blue-gate")
    expect(visit.page.locator(".piece.down")).to_have_attribute("data-piece", "blue-gate")


def test_it_fits_a_laptop_and_stacks_on_a_phone_and_says_when_the_demo_has_stopped(screens, demo):
    visit = Visit(screens, demo)
    toy, scoreboard = (visit.page.locator(part) for part in ("#table", "#tablet"))
    assert toy.bounding_box()["y"] == scoreboard.bounding_box()["y"]
    assert_no_scrolling(visit.page)
    assert_accessible(visit.page)

    visit.page.set_viewport_size({"width": PHONE[0], "height": PHONE[1]})
    expect(visit.page.locator("#tally")).to_have_text("Red 13, Blue 13 ↓")
    expect(visit.page.locator(".pis")).to_be_hidden()
    # The playset is fitted on the resize event, which comes with the next frame.
    visit.page.evaluate("new Promise(requestAnimationFrame)")
    assert toy.bounding_box()["y"] + toy.bounding_box()["height"] < scoreboard.bounding_box()["y"]
    assert button(visit.page, "Shoot at Blue's General").bounding_box()["width"] >= 44
    assert_no_sideways_scroll(visit.page)

    demo.process.terminate()
    expect(visit.guide).to_contain_text("The demo has stopped")


def test_target_practice_is_played_on_the_toy(screens, demo):
    left_out = all_but("blue", "blue-gate", "blue-general")
    demo.new_game("target-practice", players=["Ann", "Bo"], options={"mode": "called", "left_out": left_out})
    visit = Visit(screens, demo)
    for player in ("Ann", "Bo"):
        expect(visit.guide).to_contain_text(f"It is {player}'s go.")
        expect(key(visit.scoreboard, "start")).to_have_text(f"Start: {player}")
        key(visit.scoreboard, "start").press("Enter")
        for _ in range(2):
            expect(visit.guide).to_contain_text("The tablet calls")
            called = re.search(r"calls (.+?)\.", visit.guide.inner_text())[1]
            visit.click(f"Shoot at {called}")
            expect(visit.guide).not_to_contain_text(called)
        if player == "Ann":
            expect(visit.guide).to_contain_text("Bo's go needs its targets set.")
            visit.click("Set everything up")
    expect(visit.guide).to_contain_text("A tie!")
    assert [go["score"] for go in demo.game()["goes"]] == [6, 6]


def test_free_fire_is_won_with_no_touch_of_the_scoreboard_after_start(screens, demo):
    demo.new_game(options={"free_fire": True, "goal": 2})
    visit = Visit(screens, demo)
    key(visit.scoreboard, "start").click()
    expect(visit.guide).to_contain_text("Click figures of either army")

    for name in ("Red's General", "Blue's gate soldier", "Blue's General"):
        visit.click(f"Shoot at {name}")

    expect(visit.scoreboard.locator(".winner-title")).to_have_text("Red wins!", timeout=60_000)
    expect(visit.guide).to_contain_text("Red wins!")


def test_the_castles_lamp_lights_when_its_mock_pin_is_pulsed(screens, demo):
    visit = Visit(screens, demo)
    expect(visit.page.locator(".toy-lamp:not(.lit)")).to_have_text("lamp: GPIO27 of castle")
    # It is lit too briefly for a busy machine to be sure of looking in time.
    visit.page.evaluate("""() => {
      const lamp = document.querySelector(".toy-lamp");
      const look = () => lamp.matches(".lit") && (window.wasLit = true);
      new MutationObserver(look).observe(lamp, { attributes: true });
    }""")
    visit.click("Shoot at Blue's gate soldier")

    def was_lit():
        # Such a machine can also hold a pulse up until the node refuses it as late.
        last = demo.get("/api/sensors")["outputs"][0]["last"]
        if last and last["result"] == "failed":
            demo.post("/api/news/test", {"node": "castle", "output": "lamp"})
        return visit.page.evaluate("window.wasLit")

    until(was_lit)
    expect(visit.page.locator(".toy-lamp:not(.lit)")).to_have_count(1)
    assert not (demo.data / "table.toml").exists()
