"""How the battlefield fits each screen, and whom it works for."""

import re

import pytest
from playwright.sync_api import expect

from support.battlefield import DOWN, centre, expect_down, figure, key, put_back, standing, target
from support.field import OUT_OF_SIGHT
from support.screens import (
    LANDSCAPE,
    PHONE,
    PORTRAIT,
    SIDEWAYS_PHONES,
    SIZES,
    TV,
    assert_no_overlap,
    assert_no_scrolling,
    assert_no_sideways_scroll,
    assert_well_made,
    assert_words_fit,
    settle,
)
from support.waiting import until

every_size = pytest.mark.parametrize("size", SIZES.values(), ids=SIZES)

TABLETS = [(1024, 768), (1024, 600), (1024, 520), (960, 540), (600, 960), (768, 1024), (800, 480)]
every_tablet = pytest.mark.parametrize("size", TABLETS, ids=str)

# For every length of path, checks that each place where a figure can stand is in the picture and overlaps no other.
FAULTY_PLANS = """async ([width, height, mayScroll]) => {
  const { planScene } = await import("/static/playset/plan.js");
  const { drawBuildings } = await import("/static/playset/buildings.js");
  const { CHEST, TOUCH_SIZE } = await import("/static/playset/geometry.js");
  const faults = [];
  for (let spaces = 1; spaces <= 60; spaces += 1) for (const flipped of [false, true]) {
    const plan = planScene({ width, height, flipped, messagePx: 112, board: { spaces, woods: [1, spaces] } });
    const path = plan.road.stops.map((index) => plan.road.points[index]);
    const posts = Object.values(drawBuildings(plan.buildings).feet);
    const feet = [...posts, ...plan.circles.red, ...plan.circles.blue, ...path];
    const touch = (a, b) => Math.max(Math.abs(a.x - b.x), Math.abs(a.y - b.y)) < TOUCH_SIZE;
    const margin = ({ x, y }) => Math.min(x, plan.width - x, y - CHEST - plan.sky, plan.height - y + CHEST);
    const found = {
      missing: path.length !== spaces,
      small: TOUCH_SIZE * plan.scale < 26,
      overlapping: feet.some((a, n) => feet.slice(0, n).some((b) => touch(a, b))),
      outside: [...plan.circles.red, ...plan.circles.blue, ...path].some((p) => margin(p) < TOUCH_SIZE / 2),
      scrolling: !mayScroll && plan.height * plan.scale > height + 1,
    };
    for (const fault in found) if (found[fault]) faults.push(`${spaces} ${flipped ? "flipped " : ""}${fault}`);
  }
  return faults;
}"""

# Walks one walker down the whole path, and lists what is drawn over something that a player needs to see.
HIDDEN_THINGS = """async ([width, height]) => {
  const load = (name) => import(`/static/${name}.js`);
  const { planScene } = await load("playset/plan");
  const { createScene } = await load("playset/scene");
  const { BUILDINGS } = await load("playset/buildings");
  const { withFiringLines } = await load("games/castle-combat/firing-line");
  const { stepArrows } = await load("games/castle-combat/walking");
  const over = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 5 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 5;
  const faults = [];
  for (const flipped of [false, true]) for (const army of ["red", "blue"]) for (let space = 1; space <= 17; space++) {
    const plan = planScene({ width, height, flipped, messagePx: 112, board: { spaces: 17, woods: [7, 11] } });
    const scene = withFiringLines(createScene(plan, () => {}));
    const [name, onward] = [`${army}-walker-1`, army === "red" ? 1 : -1];
    const onPath = (to) => (to >= 1 && to <= 17 ? to : null);
    const step = { back: onPath(space - onward), ...(onPath(space + onward) && { forward: space + onward }) };
    const game = {
      figures: { [name]: { standing: true, space } },
      armies: { red: { firing_line: null }, blue: { firing_line: null }, [army]: { firing_line: space } },
      can: { step: { [name]: step } },
    };
    scene.update(game);
    stepArrows(scene, () => {})(game);
    scene.element.style.cssText = `position: fixed; top: 0; left: 0; width: ${plan.width}px; height: ${plan.height}px`;
    document.body.append(scene.element);
    const boxes = (selector) => [...scene.element.querySelectorAll(selector)].map((e) => e.getBoundingClientRect());
    const [weapon] = boxes(`[data-firing-line=${army}] .cc-weapon`);
    const [body] = boxes(`[data-figure=${name}] .cc-body`);
    const [number] = boxes(`[data-tile="${space}"] + text`);
    const arrows = boxes(".cc-cap");
    const buildings = Object.entries(plan.buildings).map(([kind, { x, y }]) => {
      const { half } = BUILDINGS[kind];
      return { left: x - half.x, right: x + half.x, top: y - half.y, bottom: y + half.y };
    });
    const found = {
      "weapon on a building": buildings.some((building) => over(weapon, building)),
      "arrow on the weapon": arrows.some((arrow) => over(arrow, weapon)),
      "arrow on the walker": arrows.some((arrow) => over(arrow, body)),
      "number hidden": [body, weapon, ...arrows].some((box) => over(box, number)),
    };
    for (const fault in found) if (found[fault]) faults.push(`${army} ${space}${flipped ? " flipped" : ""}: ${fault}`);
    scene.element.remove();
  }
  return faults;
}"""


def busy_game(hub, spaces=17, woods=(7, 11)):
    """The longest names, the most dice keys, walkers face to face, a casualty and a question."""
    hub.clock.freeze()
    siege = hub.simple_node("siege")
    options = {"dice": [1, 2, 3, 4, 5, 6], "board": {"spaces": spaces, "woods": woods}}
    hub.new_game(players={"red": "W" * 40, "blue": "Maximiliana the Magnificent of Marchmont"}, options=options)
    hub.act(type="start")
    hub.act(type="roll", army="red", dice=[6, 6])
    hub.act(type="miss")
    hub.act(type="hit", figures=["blue-gate"])
    for walker, space in (
        ("red-walker-1", 3),
        ("red-walker-2", 5),
        ("red-walker-3", 7),
        ("blue-walker-1", woods[0] + 2),
    ):
        hub.act(type="place", figure=walker, space=space)
    raise_a_question(hub, siege)


def raise_a_question(hub, siege):
    hub.clock.advance(5)
    siege.hit("barrier-right")
    put_back(hub, siege, "barrier-right", after_s=20)
    until(lambda: hub.game()["questions"], what="the question")


@every_size
def test_every_phase_is_well_made(screens, hub, size):
    hub.new_game()
    screen = screens.open(hub, size)
    scrolls = size == PHONE
    expect(key(screen, "start")).to_be_visible()
    assert_well_made(screen, scrolls=scrolls)

    busy_game(hub)
    expect(screen.locator(".cc-answers .btn")).to_have_count(2)
    assert_well_made(screen, scrolls=scrolls)

    target(screen, "red-walker-1").tap()
    expect(screen.get_by_role("dialog")).to_be_visible()
    assert_well_made(screen, scrolls=True)
    screen.keyboard.press("Escape")

    hub.act(type="pause")
    key(screen, "flip").tap()
    expect(key(screen, "resume")).to_be_visible()
    assert_well_made(screen, scrolls=scrolls)

    hub.act(type="resume")
    for question in hub.game()["questions"]:
        hub.act(type="answer", question=question["id"], answer="ignore")
    for name in standing(hub, "blue"):
        hub.act(type="remove", figure=name)
    expect(screen.locator(".winner")).to_be_visible()
    assert_well_made(screen, scrolls=scrolls)


@every_size
def test_the_form_and_the_rules_are_well_made(screens, hub, size):
    form = screens.open(hub, size, page="new")
    form.get_by_text("More choices").first.tap()
    form.get_by_text("Lost figures").tap()
    assert_well_made(form, scrolls=True)

    rules = screens.open(hub, size, page="rules")
    expect(rules.locator(".cc-rules li")).to_have_count(6)
    assert_well_made(rules, scrolls=size == PHONE)


@every_tablet
def test_a_tablet_shows_every_figure_and_the_dice_without_scrolling(screens, hub, size):
    busy_game(hub)
    tablet = screens.open(hub, size)
    expect(tablet.locator('.cc-message-panel[data-news="question"]')).to_be_visible()
    expect(tablet.locator("[data-figure] .cc-target")).to_have_count(26)

    for _ in ("as it begins", "flipped"):
        settle(tablet)
        assert tablet.evaluate(OUT_OF_SIGHT) == []
        assert_no_scrolling(tablet)
        assert_no_overlap(tablet)
        key(tablet, "flip").tap()


@every_tablet
def test_target_practice_shows_both_armies_without_scrolling(screens, hub, size):
    hub.new_game("target-practice", options={"army": "both"})
    tablet = screens.open(hub, size)

    expect(tablet.locator("[data-figure] .cc-target")).to_have_count(26)
    assert tablet.evaluate(OUT_OF_SIGHT) == []


def test_a_tap_beside_a_figure_goes_to_the_nearest_and_a_far_one_to_nobody(screens, hub):
    hub.new_game(options={"free_fire": True})
    hub.act(type="start")
    tablet = screens.open(hub, (1024, 520))
    gate, tower = (target(tablet, name).bounding_box() for name in ("blue-gate", "blue-tower-2"))

    tablet.mouse.click(*centre(tablet.locator(".cc-scene")))
    tablet.mouse.click(gate["x"] - 15, gate["y"] + gate["height"] - 2)
    expect_down(tablet, "blue-gate")
    tablet.touchscreen.tap(tower["x"] + tower["width"] / 2, tower["y"] + tower["height"] + 25)
    expect_down(tablet, "blue-tower-2")

    assert hub.fallen() == {"blue-gate", "blue-tower-2"}


@pytest.mark.parametrize("size", [(320, 568), PHONE, (390, 844), (414, 896), (844, 390)], ids=str)
def test_on_a_phone_every_walker_at_home_has_his_arrow(screens, hub, size):
    hub.red_to_fire()
    phone = screens.open(hub, size)
    expect(phone.locator(".cc-arrow.cc-red")).to_have_text(list("123456"))
    assert_no_overlap(phone)

    hub.act(type="roll", army="blue", dice=[2, 3])
    expect(phone.locator(".cc-arrow.cc-blue")).to_have_text(list("1234"))
    assert_no_overlap(phone)


@every_size
def test_a_path_of_any_length_gives_every_space_its_own_room(screens, hub, size):
    busy_game(hub, spaces=60, woods=(25, 36))
    screen = screens.open(hub, size)
    expect(screen.locator("[data-tile]")).to_have_count(60)
    for walker in range(1, 7):
        expect(key(screen, f"red-walker-{walker}-forward")).to_be_attached()
    assert_no_overlap(screen)

    box = screen.locator(".cc-stage").bounding_box()
    assert screen.evaluate(FAULTY_PLANS, [box["width"], box["height"], size == PHONE]) == []


@pytest.mark.parametrize("size", [LANDSCAPE, PORTRAIT], ids=["landscape", "portrait"])
def test_a_walker_his_arrows_and_his_weapon_hide_nothing(screens, hub, size):
    hub.red_to_fire()
    tablet = screens.open(hub, size)
    box = tablet.locator(".cc-stage").bounding_box()
    assert tablet.evaluate(HIDDEN_THINGS, [box["width"], box["height"]]) == []


@pytest.mark.parametrize("size", [*SIZES.values(), TV], ids=[*SIZES, "tv"])
def test_the_longest_call_fits_its_box(screens, hub, size):
    hub.red_to_fire(players={"red": "W" * 40})
    screen = screens.open(hub, size, paired=size != TV)

    hub.act(type="hit", figures=["blue-ledge-1", "blue-ledge-2"])

    expect(screen.locator(".cc-message-panel")).to_contain_text("are down!")
    assert_well_made(screen, scrolls=size == PHONE)


def test_the_field_follows_a_tablet_that_is_turned(screens, hub):
    hub.red_to_fire()
    tablet = screens.open(hub, LANDSCAPE)
    expect(tablet.locator(".cc-stage")).to_have_attribute("data-shape", "wide")

    # Safari's own bars take this much from an iPad's screen.
    for width, height, shape in ((768, 954, "tall"), (1024, 698, "wide")):
        tablet.set_viewport_size({"width": width, "height": height})
        expect(tablet.locator(".cc-stage")).to_have_attribute("data-shape", shape)
        assert_well_made(tablet)


@pytest.mark.parametrize(("size", "axis"), [(LANDSCAPE, 0), (PORTRAIT, 1)], ids=["landscape", "portrait"])
def test_flipping_swaps_the_armies_ends_and_is_remembered(screens, hub, size, axis):
    hub.red_to_fire()
    tablet = screens.open(hub, size)

    def red_comes_first():
        return centre(target(tablet, "red-general"))[axis] < centre(target(tablet, "blue-general"))[axis]

    before = red_comes_first()
    key(tablet, "flip").tap()
    assert red_comes_first() != before
    tablet.reload()
    assert red_comes_first() != before


def test_a_phone_scrolls_to_the_figure_that_falls(screens, hub):
    hub.red_to_fire()
    phone = screens.open(hub, PHONE)
    expect(target(phone, "red-shield-1")).not_to_be_in_viewport()

    hub.act(type="remove", figure="red-shield-1")

    expect(target(phone, "red-shield-1")).to_be_in_viewport()


@pytest.mark.parametrize("size", SIDEWAYS_PHONES.values(), ids=SIDEWAYS_PHONES)
def test_a_phone_held_sideways_gives_the_field_its_whole_height(screens, hub, size):
    def expect_in_sight(army, *controls):
        for name in standing(hub, army):
            expect(target(phone, name)).to_be_in_viewport(ratio=0.5)
        for name in controls:
            expect(key(phone, name)).to_be_in_viewport(ratio=0.99)
        assert phone.locator(".cc-field").bounding_box()["height"] == phone.locator("#page").bounding_box()["height"]
        assert_well_made(phone, scrolls=True)

    hub.new_game(options={"free_fire": True, "minutes": 3})
    phone = screens.open(hub, size)
    expect_in_sight("blue", "start")

    siege = hub.simple_node("siege")
    hub.red_to_fire()
    expect(phone.locator(".cc-banner")).to_contain_text("rolled 5")
    expect_in_sight("blue", "miss", "dice-roll", "flip")

    raise_a_question(hub, siege)
    expect(phone.locator(".cc-answers .btn")).to_have_count(2)
    expect_in_sight("red", "miss", "dice-roll", "flip")


def test_a_question_stays_in_sight_as_a_phone_is_turned(screens, hub):
    busy_game(hub)
    phone = screens.open(hub, PHONE)

    for (width, height), parent in ((PHONE[::-1], ".cc"), (PHONE, ".cc-stage")):
        phone.set_viewport_size({"width": width, "height": height})
        expect(phone.locator(f'{parent} > .cc-message-panel [data-answer="ignore"]')).to_be_in_viewport(ratio=0.99)
        expect(target(phone, "red-barrier-right")).to_be_in_viewport(ratio=0.5)
        assert_well_made(phone, scrolls=True)


def test_on_a_phone_each_step_has_an_arrow_that_wears_its_walkers_number(screens, hub):
    hub.red_to_fire()
    for number, space in ((1, 2), (2, 4), (3, 6), (4, 9)):
        hub.act(type="place", figure=f"red-walker-{number}", space=space)
    hub.act(type="place", figure="blue-walker-1", space=11)
    phone = screens.open(hub, PHONE)

    steps = [(walker, way) for walker, ways in hub.game()["can"]["step"].items() for way in ways]
    assert len(steps) == 10
    for walker, way in steps:
        expect(phone.locator(".cc-arrow", has=key(phone, f"{walker}-{way}"))).to_have_text(walker[-1])
    assert_no_overlap(phone)


def test_an_unpaired_tv_shows_the_game_and_no_controls(screens, hub):
    busy_game(hub)
    tv = screens.open(hub, TV, paired=False)

    expect_down(tv, "blue-gate")
    expect(tv.locator(".cc-message-panel")).to_contain_text("Did a ball hit him?")
    expect(tv.locator(".cc").get_by_role("button")).to_have_count(0)
    assert_no_scrolling(tv)
    assert_no_sideways_scroll(tv)
    assert_words_fit(tv)


@pytest.mark.parametrize(("motion", "moves"), [("no-preference", True), ("reduce", False)])
def test_a_hit_bursts_unless_motion_is_reduced_and_then_all_is_still(screens, hub, motion, moves):
    hub.red_to_fire()
    tablet = screens.open(hub, reduced_motion=motion)
    expect(figure(tablet, "blue-gate")).to_be_visible()
    tablet.evaluate("""() => {
      window.scene = document.querySelector(".cc-scene");
      new MutationObserver(() => {
        const running = document.getAnimations().filter((a) => a.playState === "running");
        window.burst ||= running.some((a) => a.animationName === "cc-burst");
      }).observe(scene.parentNode, { childList: true, subtree: true });
    }""")

    hub.act(type="hit", figures=["blue-gate"])

    expect_down(tablet, "blue-gate")
    assert tablet.evaluate("window.burst") is moves
    settle(tablet)
    assert tablet.evaluate("document.getAnimations().length") == 0
    assert tablet.evaluate("scene.isConnected"), "The scene is patched, not built again."


def test_the_first_frame_of_a_sensors_hit_shows_the_score_and_the_rest_follows(screens, hub):
    castle = hub.simple_node("castle")
    hub.red_to_fire()
    tablet = screens.open_with_paused_clock(hub)
    strength = tablet.locator('[data-army="blue"] .cc-strength')
    expect(strength).to_have_text("13 of 13 standing")

    castle.hit("gate")
    expect(strength).to_have_text("12 of 13 standing")
    expect(tablet.locator(".cc-falling > [data-figure]")).to_have_attribute("data-figure", "blue-gate")

    # A second hit before the next frame loses nothing of the first.
    castle.hit("tower-1")
    expect(strength).to_have_text("11 of 13 standing")
    expect(figure(tablet, "blue-gate")).to_have_class(DOWN)

    tablet.clock.run_for(40)
    expect_down(tablet, "blue-tower-1")
    expect(tablet.locator(".cc-burst")).to_have_count(2)


@pytest.mark.parametrize("kind", ["castle-combat", "target-practice"])
def test_an_unsure_figure_wears_a_badge_whether_he_stands_or_is_down(screens, hub, kind):
    hub.clock.freeze()
    castle = hub.simple_node("castle")
    hub.new_game(kind)
    hub.act(type="start")
    tablet = screens.open(hub)

    # One is put straight back, and the other too late for a question.
    for name, after_s in (("gate", 3), ("tower-1", 60)):
        hub.clock.advance(10)
        castle.hit(name)
        put_back(hub, castle, name, after_s)

    for name in ("blue-gate", "blue-tower-1"):
        expect(figure(tablet, name).locator(".cc-badge > *")).to_be_visible()
    expect(tablet.locator('[data-badge="unsure"]')).to_have_count(2)
    expect(target(tablet, "blue-gate")).to_have_attribute("aria-label", re.compile("standing, unsure$"))
    expect(target(tablet, "blue-tower-1")).to_have_attribute("aria-label", re.compile("down, unsure$"))
    expect(tablet.get_by_role("dialog")).to_have_count(0)


def test_names_stay_text(screens, hub):
    name = "<img src=x onerror=alert(1)>"
    hub.red_to_fire(players={"red": name, "blue": f"{name}2"})
    tablet = screens.open(hub)
    expect(tablet.locator(".cc-name")).to_have_text([name, name, f"{name}2"])
    expect(tablet.locator(".dice-label")).to_have_text(f"{name}2 rolls next")

    for fallen in standing(hub, "blue"):
        hub.act(type="remove", figure=fallen)

    expect(tablet.locator(".winner-title")).to_have_text(f"{name} wins!")
    expect(tablet.locator('img[src="x"]')).to_have_count(0)
