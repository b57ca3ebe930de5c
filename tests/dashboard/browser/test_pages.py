import pytest

from support.screens import PHONE, SIZES, TV, assert_well_made, expect, settle
from support.shell import button, double_tap, open_from_menu, play_to_a_win, undo

END_IT = "Start the new game"


def test_from_the_welcome_to_a_game_in_two_taps(screens, hub):
    tablet = screens.open(hub)
    button(tablet, "Play Castle Combat").tap()
    expect(button(tablet, "Castle Combat")).to_have_attribute("aria-pressed", "true")
    expect(tablet.get_by_text("It will go to the history")).to_be_hidden()

    button(tablet, "Start").tap()

    expect(undo(tablet)).to_be_disabled()
    assert (hub.game()["kind"], hub.game()["phase"]) == ("castle-combat", "setup")


def test_the_picker_starts_every_game_and_warns_of_an_unfinished_one(screens, hub):
    hub.red_to_fire()
    tablet = screens.open(hub)
    for entry in hub.get("/api/kinds")["kinds"]:
        is_in_play = hub.game()["phase"] != "setup"
        open_from_menu(tablet, "New game")
        expect(tablet.get_by_text("It will go to the history")).to_be_visible(visible=is_in_play)
        tablet.get_by_role("group", name="Which game?").get_by_role("button", name=entry["title"]).tap()
        tablet.locator(".new-foot").get_by_role("button", name="Start").tap()
        if is_in_play:
            button(tablet, END_IT).tap()

        expect(tablet.locator(".new")).to_have_count(0)
        assert hub.game()["kind"] == entry["kind"]


def test_ending_a_game_in_play_is_confirmed_first(screens, hub):
    game = hub.red_to_fire()["game"]
    phone = screens.open(hub, PHONE, page="new")
    expect(button(phone, "Start")).to_be_enabled()

    double_tap(phone, button(phone, "Start"))

    expect(phone.get_by_role("dialog")).to_contain_text("Leave the game you are playing?")
    assert_well_made(phone, scrolls=True)
    button(phone, "Keep playing").tap()
    expect(undo(phone)).to_be_visible()
    assert hub.game()["id"] == game["id"]


def test_leaving_target_practice_between_two_goes_is_confirmed_too(screens, hub):
    hub.new_game("target-practice", players=["Ann", "Bo"])
    hub.act(type="start")
    game = hub.act(type="end-go")["game"]
    tablet = screens.open(hub, page="new")

    button(tablet, "Start").tap()

    expect(button(tablet, END_IT)).to_be_visible()
    assert hub.game()["id"] == game["id"]


def test_a_game_looks_the_same_after_the_other_pages_and_games_have_been_seen(screens, hub):
    looks = """() => [...document.querySelectorAll(".page *")].map((e) => getComputedStyle(e))
      .map(({ color, backgroundColor, font, padding }) => [color, backgroundColor, font, padding].join())"""
    hub.new_game()
    tablet = screens.open(hub)
    settle(tablet)
    before = tablet.evaluate(looks)

    for page, shown in [("new/target-practice", ".new-form > * > *"), ("teach", "[data-figure]"), ("play", ".cc-army")]:
        tablet.evaluate("(page) => (location.hash = `#/${page}`)", page)
        expect(tablet.locator(shown).first).to_be_visible()

    settle(tablet)
    assert tablet.evaluate(looks) == before


def test_the_question_goes_when_another_tablet_replaces_its_game(screens, hub):
    hub.red_to_fire()
    tablet = screens.open(hub, page="new")
    button(tablet, "Start").tap()
    expect(button(tablet, END_IT)).to_be_visible()

    hub.red_to_fire()

    expect(button(tablet, END_IT)).to_be_hidden()


def test_enter_moves_on_in_every_form_and_starts_nothing(screens, hub):
    tablet = screens.open(hub, page="new")
    for entry in hub.get("/api/kinds")["kinds"]:
        button(tablet, entry["title"]).tap()
        expect(button(tablet, "Start")).to_be_enabled()
        fields = tablet.locator(".new-form :is(input:not([type=radio], [type=checkbox]), select):visible").all()
        fields[0].focus()
        for following in [*fields[1:], button(tablet, "Start")]:
            tablet.keyboard.press("Enter")
            expect(following).to_be_focused()
    assert hub.game() is None


def test_new_game_opens_on_the_game_being_played_and_every_form_keeps_what_was_typed(screens, hub):
    hub.new_game("lucha-wars")
    tablet = screens.open(hub, page="new")
    expect(button(tablet, "Lucha Wars")).to_have_attribute("aria-pressed", "true")
    titles = [entry["title"] for entry in hub.get("/api/kinds")["kinds"]]

    def first_name_in(title):
        button(tablet, title).tap()
        expect(button(tablet, "Start")).to_be_enabled()
        return tablet.locator(".new-form input[type=text]").first

    for title in titles:
        first_name_in(title).fill(f"Fan of {title}")
    for title in titles:
        expect(first_name_in(title)).to_have_value(f"Fan of {title}")

    first_name_in("Castle Combat")
    button(tablet, "Start").tap()
    button(tablet, END_IT).tap()
    expect(tablet.locator(".new")).to_have_count(0)
    assert hub.game()["players"]["red"] == "Fan of Castle Combat"


def test_a_double_tap_on_a_forms_toggle_acts_once(screens, hub):
    tablet = screens.open(hub, page="new")

    double_tap(tablet, tablet.get_by_text("More choices").first)
    double_tap(tablet, tablet.get_by_text("An army whose General falls"))
    double_tap(tablet, tablet.get_by_text("Count your path"))

    expect(tablet.get_by_label("The General Is Dead")).to_be_checked()
    expect(tablet.get_by_label("Spaces on the path")).to_be_hidden()


def test_a_forms_error_uses_its_words(screens, hub):
    tablet = screens.open(hub, page="new")
    tablet.get_by_label("Spaces on the path").fill("99")
    button(tablet, "Start").tap()
    expect(tablet.locator(".new-error")).to_contain_text("Spaces on the path")
    expect(tablet.locator(".new-error")).not_to_contain_text("board.")


def test_undo_is_offered_only_on_the_games_own_page(screens, hub):
    play_to_a_win(hub)
    tablet = screens.open(hub)
    for page in ("History", "Rules", "New game", "Sensors", "This tablet"):
        expect(undo(tablet)).to_be_enabled()
        open_from_menu(tablet, page)
        expect(undo(tablet)).to_have_count(0)
        button(tablet, "Back to the game").tap()


def test_a_spectator_reaches_the_rules_and_pairs_to_see_the_history(screens, hub):
    play_to_a_win(hub)
    phone = screens.open(hub, PHONE, paired=False)
    open_from_menu(phone, "Rules")
    expect(phone.locator(".rules-box > *").first).to_be_visible()
    button(phone, "Menu").tap()
    expect(button(phone, "The game")).to_be_visible()
    expect(button(phone, "New game")).to_have_count(0)
    button(phone, "History").tap()
    expect(phone.get_by_text("This page is for paired screens")).to_be_visible()
    assert_well_made(phone)

    button(phone, "Pair this screen").tap()
    phone.get_by_label("Short code").fill(hub.code)

    expect(phone.get_by_role("link", name="Red beat Blue")).to_be_visible()
    assert_well_made(phone, scrolls=True)


def test_pairing_by_the_short_code(screens, hub):
    hub.red_to_fire()
    phone = screens.open(hub, PHONE, paired=False)
    button(phone, "Pair").tap()
    code = phone.get_by_label("Short code")
    code.fill(f"{(int(hub.code) + 1) % 10**6:06}")
    expect(phone.get_by_role("dialog")).to_contain_text("That is not the code. battlekeep pair on the hub")
    assert_well_made(phone, scrolls=True)

    code.fill(f"{hub.code[:3]} {hub.code[3:]}")

    expect(phone.get_by_role("dialog")).to_be_hidden()
    button(phone, "Pause").tap()
    expect(button(phone, "Resume")).to_be_visible()


def test_a_tablet_that_was_unpaired_says_so_and_watches(screens, hub):
    hub.red_to_fire()
    tablet = screens.open(hub)
    tablet.context.clear_cookies()

    undo(tablet).tap()

    expect(tablet.locator(".toast")).to_contain_text("can only watch")
    expect(button(tablet, "Pair")).to_be_visible()
    assert hub.game()["turn"] == "red"


def test_a_spectator_has_only_the_menu_sound_and_pairing(screens, hub):
    tv = screens.open(hub, TV, paired=False)
    assert_well_made(tv)

    hub.red_to_fire()

    expect(tv.locator(".welcome")).to_have_count(0)
    expect(tv.get_by_role("button")).to_have_count(3)
    expect(button(tv, "Mute")).to_have_attribute("aria-pressed", "true")
    assert_well_made(tv)


@pytest.mark.parametrize("size", SIZES.values(), ids=SIZES)
def test_every_page_is_well_made(screens, hub, size):
    tablet = screens.open(hub, size)
    expect(tablet.locator(".welcome-others .kind").first).to_be_visible()
    assert_well_made(tablet)

    won = play_to_a_win(hub)
    castle = hub.simple_node("castle")
    hub.red_to_fire()
    castle.hit("keep-ledge")
    pages = {
        "new": ".new-form input",
        "rules": ".rules-box > *",
        "history": ".past",
        f"history/{won['id']}": ".chart",
        "sensors": "ol.events",
        "teach": ".teach-guide button",
        "tablet": ".address",
    }
    for page, drawn in pages.items():
        tablet.evaluate(f"location.hash = '#/{page}'")
        expect(tablet.locator(drawn).first).to_be_visible()
        assert_well_made(tablet, scrolls=page != "rules" or size == PHONE)
    button(tablet, "Menu").tap()
    assert_well_made(tablet, scrolls=True)


@pytest.mark.parametrize(
    ("fault", "complaint"),
    [
        ("button.style.cssText = 'min-width: 0; width: 30px; padding: 0'", "Smaller than"),
        ("button.style.marginLeft = '-400px'; document.querySelector('.bar-brand').style.flex = 'none'", "Too wide"),
        ("button.style.cssText = 'position: fixed; left: 10px'", "overlap"),
        ("document.querySelector('.welcome-words').style.minHeight = '900px'", "Too tall"),
        ("button.style.whiteSpace = 'pre'; button.append('A\\nB\\nC\\nD\\nE')", "leave their box"),
        ("button.removeAttribute('aria-label')", "button-name"),
    ],
    ids=["small", "wide", "overlapping", "tall", "spilling", "nameless"],
)
def test_the_screen_checks_can_fail(screens, hub, fault, complaint):
    tablet = screens.open(hub)
    button(tablet, "Mute").evaluate(f"(button) => {{ {fault}; }}")
    with pytest.raises(AssertionError, match=complaint):
        assert_well_made(tablet)


def test_the_menu_by_keyboard(screens, hub):
    tablet = screens.open(hub)
    keys = tablet.keyboard
    keys.press("Tab")
    expect(button(tablet, "Menu")).to_be_focused()
    expect(button(tablet, "Menu")).to_have_css("outline-style", "solid")

    keys.press("Enter")
    keys.press("Shift+Tab")
    expect(button(tablet, "This tablet")).to_be_focused()
    keys.press("Tab")
    expect(button(tablet, "Close")).to_be_focused()
    keys.press("Escape")
    expect(button(tablet, "Menu")).to_be_focused()

    keys.press("Enter")
    keys.press("Shift+Tab")
    keys.press("Enter")
    expect(tablet.get_by_text("Auto-Lock")).to_be_visible()
    keys.press("Tab")
    expect(tablet.locator(".tablet-page").locator("input, button").first).to_be_focused()


@pytest.mark.parametrize(("motion", "moves"), [("no-preference", True), ("reduce", False)])
def test_the_celebration_stands_still_for_reduced_motion(screens, hub, motion, moves):
    play_to_a_win(hub)
    tablet = screens.open(hub, reduced_motion=motion)
    expect(tablet.locator(".winner-title")).to_be_visible()
    settle(tablet)
    assert tablet.evaluate("document.getAnimations().some((a) => a.playState === 'running')") is moves


@pytest.mark.parametrize("lacks", ["Array.prototype.flat", "window.EventSource"])
def test_an_old_browser_gets_an_explanation(screens, hub, lacks):
    screen = screens.blank(PHONE, script=f"delete {lacks}")
    screen.goto(hub.lan_link)
    expect(screen.get_by_text("This browser is too old")).to_be_visible()
    assert_well_made(screen)


def test_so_does_one_that_cannot_parse_the_scripts(screens, hub):
    screen = screens.blank()
    screen.route("**/load.js", lambda route: route.fulfill(content_type="text/javascript", body="too new to parse"))
    screen.goto(hub.lan_link)
    expect(screen.get_by_text("This browser is too old")).to_be_visible()
    assert "Unexpected" in screens.errors.pop()


def test_the_first_load_asks_nobody_else(screens, hub):
    hub.red_to_fire()
    tablet = screens.open(hub)
    tablet.wait_for_load_state("load")
    urls = tablet.evaluate("performance.getEntriesByType('resource').map((entry) => entry.name)")

    assert urls
    assert all(url.startswith(hub.lan_url) for url in urls)
