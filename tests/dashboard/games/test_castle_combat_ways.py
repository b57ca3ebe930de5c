"""Our own ways to play, from New game to the result: free fire, the goals, the clock, the bonus and Finish."""

import re

import pytest

from battlekeep_hub.games.playset.pieces import TARGETS, WALKERS
from support.battlefield import choice, confirm_roll_call, expect_down, figure, hit, key, roll, target
from support.castle import all_but
from support.screens import LANDSCAPE, PHONE, assert_well_made, expect, settle, touches
from support.shell import button, play_to_a_win, undo
from support.waiting import until

INPUT_OF = {name: input_name for input_name, thrown in TARGETS.items() for name in thrown}
NAMES = {"red": "Maya", "blue": "Ben"}


class Game:
    """A game in which Blue's figures fall by sensor, or by tap. The hub's clock moves only when `wait` moves it."""

    def __init__(self, screens, hub, by_sensor):
        self.screens, self.hub = screens, hub
        hub.clock.freeze()
        self.castle = by_sensor and hub.simple_node("castle")
        if by_sensor:
            hub.simple_node("siege")

    def start(self, size=LANDSCAPE, **options):
        self.hub.new_game(players=NAMES, options=options)
        self.free_fire = options.get("free_fire")
        self.tablet = self.screens.open(self.hub, size)
        key(self.tablet, "start").tap()
        expect(key(self.tablet, "finish")).to_be_visible()
        return self.tablet

    def wait(self, seconds):
        self.hub.clock.advance(seconds)

    def fell(self, *names):
        for name in names:
            self.wait(3)
            if self.castle:
                self.castle.hit(INPUT_OF[name])
            elif self.free_fire:
                tap(target(self.tablet, name))
            else:
                hit(self.tablet, name)
            expect_down(self.tablet, name)

    def expect_result(self, title, story):
        self.wait(10)
        game = until(lambda: (now := self.hub.game()) and (now["phase"] == "over" or now["questions"]) and now)
        if game["questions"]:
            assert self.castle, "a game that is won by taps has no roll call"
            confirm_roll_call(self.tablet)
        expect(self.tablet.locator(".winner-title")).to_have_text(title)
        expect(self.tablet.locator(".winner-subtitle")).to_have_text(story)


@pytest.fixture(params=["by sensor", "by tap"])
def game(request, screens, hub):
    return Game(screens, hub, request.param == "by sensor")


def tap(control):
    settle(control.page)
    control.tap()


def pick(screen, group, name):
    tap(screen.get_by_role("group", name=group).get_by_role("button", name=name, exact=True))


def strength(screen, army):
    return screen.locator(f'[data-army="{army}"] .cc-strength')


def test_free_fire_has_no_dice_and_ends_with_the_whole_army(game):
    tablet = game.start(free_fire=True, left_out=all_but("blue", "blue-gate", "blue-tower-1"))
    expect(tablet.locator(":is(.die, .cc-points, .cc-arrow, [data-tile]):visible")).to_have_count(0)
    at_start = touches(tablet)

    game.fell("blue-gate")
    expect(strength(tablet, "red")).to_contain_text("1/2")
    expect(strength(tablet, "blue")).to_contain_text("0/13")
    game.fell("blue-tower-1")

    game.expect_result("Maya wins!", "The castle falls, with 13 of Maya's army left.")
    assert touches(tablet) - at_start == (0 if game.castle else 2)


def test_the_generals_fall_wins(game):
    tablet = game.start(goal="general")
    expect(tablet.get_by_role("img", name="Hit the General")).to_be_visible()
    roll(tablet, "red", 3)
    game.fell("blue-gate", "blue-general")
    game.expect_result("Maya wins!", "Ben's General is down.")


def test_a_bonus_helps_to_a_goal_and_follows_its_child_into_the_rematch(game):
    tablet = game.start(goal=3, bonus={"red": 1}, minutes=30)
    options = game.hub.game()["options"]
    roll(tablet, "red", 2)
    expect(tablet.locator(".cc-banner")).to_contain_text("2 + 1")
    game.fell("blue-gate", "blue-tower-1", "blue-tower-2")
    game.expect_result("Maya wins!", "Maya felled 3, and Ben felled 0.")

    tap(button(tablet, "Rematch: swap sides"))

    expect(tablet.locator('[data-army="blue"]')).to_contain_text(re.compile(r"Maya.*\+1"))
    assert game.hub.game()["options"] == options | {"bonus": {"blue": 1}}


def test_a_timed_game_warns_and_ends_after_the_last_round(game):
    tablet = game.start(PHONE, minutes=2)
    time = tablet.get_by_role("timer")
    expect(time).to_have_text("2:00")
    expect(time).not_to_have_class(re.compile("nearly-up"))
    roll(tablet, "red", 2)
    game.fell("blue-gate")
    game.wait(60)
    expect(time).to_have_class(re.compile("nearly-up"))
    game.wait(60)
    expect(tablet.get_by_text("Last round", exact=True)).to_be_visible()
    roll(tablet, "blue", 2)
    expect(tablet.locator(".cc-turn-controls .dice-key")).to_have_count(0)
    assert_well_made(tablet, scrolls=True)

    tap(button(tablet, "See who won"))

    game.expect_result("Maya wins!", "Time is up! Maya felled 1, and Ben felled 0.")


def test_finish_asks_first_and_can_be_undone(game):
    tablet = game.start()
    tap(key(tablet, "finish"))
    tap(choice(tablet, "Keep playing"))
    assert game.hub.game()["phase"] == "playing"
    tap(key(tablet, "finish"))
    tap(choice(tablet, "Finish, and see who won"))
    game.expect_result("It's a draw!", "Well fought, both of you!")

    tap(undo(tablet))
    roll(tablet, "red", 2)
    game.fell("blue-gate")
    tap(key(tablet, "finish"))
    tap(choice(tablet, "Finish, and see who won"))
    game.expect_result("Maya wins!", "Maya felled 1, and Ben felled 0.")


def test_free_fire_with_a_clock_outlives_a_killed_hub(screens, hub_process):
    hub = hub_process
    hub.new_game(players=NAMES, options={"free_fire": True, "minutes": 5, "goal": 2})
    tablet = screens.blank()
    assert tablet.request.post(f"{hub.url}/api/pair", data={"code": hub.code}).ok
    tablet.goto(hub.url)
    key(tablet, "start").tap()
    expect(key(tablet, "finish")).to_be_visible()
    tap(target(tablet, "red-general"))
    expect_down(tablet, "red-general")
    time = tablet.get_by_role("timer")

    hub.kill()
    expect(tablet.get_by_text("Lost the hub")).to_be_visible()
    stopped_at = time.text_content()
    hub.start()
    expect(tablet.get_by_text("Lost the hub")).to_be_hidden()

    expect(time).not_to_have_text(stopped_at)
    expect(time).to_have_text(re.compile(r"4:\d\d"))
    expect(strength(tablet, "blue")).to_contain_text("1/2")
    tap(target(tablet, "red-shield-1"))
    expect(tablet.locator(".winner-title")).to_have_text("Ben wins!")


def finish_target_practice(hub):
    hub.new_game("target-practice", players=["Maya"])
    hub.act(type="start")
    hub.act(type="finish")


def win_lucha_wars(hub):
    hub.new_game("lucha-wars")
    hub.act(type="health", player="p2", change=-12)


@pytest.mark.parametrize("end_a_game", [play_to_a_win, finish_target_practice, win_lucha_wars])
@pytest.mark.parametrize(
    ("taps", "phase"),
    [(("New game", "Free fire", "Start"), "setup"), (("Free fire", "Start", "Start the battle!"), "playing")],
    ids=["by New game", "by the banner"],
)
def test_three_taps_from_a_games_end_to_free_fire(screens, hub, end_a_game, taps, phase):
    end_a_game(hub)
    tablet = screens.open(hub)
    for name in taps:
        tap(button(tablet, name))
        expect(tablet.locator(".winner")).to_have_count(0)

    until(lambda: hub.game()["options"].get("free_fire") and hub.game()["phase"] == phase)
    assert touches(tablet) == 3


def test_known_players_are_one_tap_in_every_form(screens, hub):
    play_to_a_win(hub, "<b>Maya", "Ben")
    tablet = screens.open(hub, PHONE, page="new")
    for entry in hub.get("/api/kinds")["kinds"]:
        pick(tablet, "Which game?", entry["title"])
        expect(button(tablet, "Start")).to_be_enabled()
        tap(button(tablet, "Ben").first)
        expect(tablet.locator("[data-player]").first).to_have_value("Ben")
        expect(button(tablet, "<b>Maya").first).to_have_attribute("aria-pressed", "false")
    assert_well_made(tablet, scrolls=True)


def test_options_are_chosen_by_picture_and_sides_are_changed_in_set_up(screens, hub):
    play_to_a_win(hub, **NAMES)
    tablet = screens.open(hub, page="new")
    expect(button(tablet, "The General")).to_be_hidden()
    tap(tablet.get_by_text("More choices").first)
    pick(tablet, "How to win", "The General")
    pick(tablet, "How long", "1 minute")
    pick(tablet, "Extra Battle Points for Blue", "+2")
    tap(button(tablet, "Start"))

    tap(key(tablet, "names"))
    expect(tablet.locator(".cc-chosen")).to_have_text(["The General", "1 minute", "+2 for Blue"])
    tap(key(tablet, "swap"))
    tap(button(tablet, "Start"))

    expect(tablet.locator('[data-army="red"]')).to_contain_text("Ben")
    options = hub.game()["options"]
    assert (options["goal"], options["minutes"], options["bonus"]) == ("general", 1, {"red": 2})
    assert len(hub.get("/api/games")["games"]) == 1

    tap(key(tablet, "names"))
    pick(tablet, "Which game?", "Free fire")
    tap(button(tablet, "Start"))
    until(lambda: hub.game()["options"]["free_fire"])
    assert hub.game()["options"]["bonus"] == {}


def test_a_childs_bonus_is_remembered_after_a_game_of_free_fire(screens, hub):
    hub.red_to_fire(players=NAMES, options={"bonus": {"blue": 2}})
    hub.new_game(players={"red": "Ben", "blue": "Maya"}, options={"free_fire": True})
    hub.act(type="start")

    tablet = screens.open(hub, page="new/castle-combat")

    expect(tablet.locator(".cc-chosen")).to_have_text(["+2 for Red"])


@pytest.mark.parametrize("offered_in", ["form", "set-up"])
def test_unequal_armies_are_offered_a_fair_goal(screens, hub, offered_in):
    for node, army in (("castle", "blue"), ("siege", "red")):
        for walker in (name for name in WALKERS if name.startswith(army)):
            assert hub.post("/api/table", {"node": node, "input": walker, "set": {"enabled": False}})[0] == 200
        hub.simple_node(node)
    phone = screens.open(hub, PHONE, page="new/free-fire")
    expect(key(phone, "fair")).to_contain_text("first to 7")
    if offered_in == "form":
        tap(key(phone, "fair"))
    tap(button(phone, "Start"))
    expect(phone.locator(".cc-message-panel")).to_contain_text("Playing: Red 7, Blue 9")
    expect(figure(phone, "red-walker-1")).to_have_attribute("data-badge", "rest")
    assert_well_made(phone, scrolls=True)
    if offered_in == "set-up":
        tap(key(phone, "fair"))

    expect(phone.locator(".cc-banner")).to_contain_text("First to 7")
    expect(key(phone, "fair")).to_have_count(0)


def test_set_up_says_why_start_must_wait(screens, hub):
    hub.simple_node("castle")
    siege = hub.simple_node("siege")
    reds = [name for name, spec in hub.server.hub.table_file.table.nodes["siege"].items() if spec.figures]
    for name in reds:
        siege.hit(name)
    hub.new_game(options={"free_fire": True})
    tablet = screens.open(hub)
    expect(tablet.locator(".cc-message-panel")).to_contain_text("None of Red's sensors is set")
    key(tablet, "start").tap()
    expect(tablet.locator(".toast")).to_contain_text("None of Red's sensors is set")

    for name in reds:
        siege.set(name)

    expect(tablet.locator(".cc-message-panel")).to_contain_text("Everything is set!")
    expect(key(tablet, "start")).to_have_text("Start the battle!")


def test_start_is_plain_while_a_figure_would_sit_out_only_because_his_target_is_unset(screens, hub):
    castle = hub.simple_node("castle")
    hub.simple_node("siege")
    hub.new_game(options={"free_fire": True})
    tablet = screens.open(hub)
    castle.hit("gate")
    expect(key(tablet, "start")).to_have_text("Start anyway")
    assert_well_made(tablet)

    tap(key(tablet, "start"))
    expect(tablet.get_by_role("dialog")).to_contain_text("Blue's gate soldier would sit out")

    castle.deliver("gate", "set")

    expect(tablet.get_by_role("dialog")).to_be_hidden()
    expect(key(tablet, "start")).to_have_text("Start the battle!")


@pytest.mark.parametrize("size", [LANDSCAPE, PHONE], ids=["landscape", "phone"])
@pytest.mark.parametrize(
    "setup",
    [{"options": {"free_fire": True}}, {"kind": "target-practice", "players": ["Ann"]}],
    ids=["free", "practice"],
)
def test_start_anyway_pictures_who_would_sit_out_and_asks(screens, hub, setup, size):
    castle, _ = hub.simple_node("castle"), hub.simple_node("siege")
    hub.new_game(**setup)
    castle.hit("gate")
    castle.hit("tower-1")
    screen = screens.open(hub, size)
    expect(key(screen, "start")).to_have_text("Start anyway")

    tap(key(screen, "start"))
    expect(screen.get_by_role("dialog").locator('[data-badge="unset"]')).to_have_count(2)
    assert_well_made(screen, scrolls=True)
    tap(choice(screen, "Set them up first"))
    assert hub.game()["phase"] == "setup"

    tap(key(screen, "start"))
    tap(choice(screen, "Start without them"))
    until(lambda: hub.game()["phase"] == "playing")
    assert set(hub.game()["sitting_out"]) == {"blue-gate", "blue-tower-1"}


def test_the_rules_are_those_of_the_game_in_play(screens, hub):
    hub.new_game(options={"free_fire": True, "goal": 3})
    phone = screens.open(hub, PHONE, page="rules")

    expect(phone.locator(".cc-rules h3")).to_have_text(
        ["1. Free fire: no dice", "2. Both shoot at once", "3. Hit 3 to win"]
    )
    assert_well_made(phone)
