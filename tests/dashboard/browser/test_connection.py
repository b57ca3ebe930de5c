import contextlib
import json

from battlekeep_dashboard.stream import MAX_STREAMS
from support.screens import expect
from support.shell import STREAMS, expect_in_step, set_hidden, undo, wait_for
from support.stream import Stream

OPEN_STREAMS = "streams.filter((stream) => stream.readyState !== EventSource.CLOSED).length"


def lost(screen):
    return screen.get_by_text("Lost the hub")


def deliver(screen, state):
    """Puts a state on the stream, and returns what Undo says before the browser has run anything else."""
    return screen.evaluate(
        """(data) => {
          streams.at(-1).dispatchEvent(new MessageEvent("message", { data }));
          return document.querySelector(".bar-undo").textContent;
        }""",
        json.dumps(state),
    )


def test_a_stopped_hub_shows_and_the_page_heals_when_it_is_back(screens, hub):
    hub.red_to_fire()
    tablet = screens.open(hub)

    hub.stop()
    expect(lost(tablet)).to_be_visible()
    hub.start()
    hub.act(type="miss")

    expect_in_step(tablet, hub)
    expect(lost(tablet)).to_be_hidden()


def test_a_stalled_link_shows_within_five_seconds_and_heals(screens, hub):
    hub.red_to_fire()
    tablet = screens.open_with_paused_clock(hub, script=STREAMS)
    expect_in_step(tablet, hub)
    wait_for(tablet, "streams.at(-1).readyState === EventSource.OPEN")
    expect(lost(tablet)).to_be_hidden()

    tablet.evaluate("window.stalled = true")
    tablet.clock.run_for(4999)
    assert lost(tablet).is_visible()

    hub.act(type="miss")
    tablet.evaluate("window.stalled = false")
    tablet.clock.run_for(5000)
    expect_in_step(tablet, hub)
    expect(lost(tablet)).to_be_hidden()


def test_a_hidden_tab_gives_up_its_stream_and_catches_up_on_waking(screens, hub):
    hub.red_to_fire()
    tablet = screens.open(hub, script=STREAMS)
    assert tablet.evaluate(OPEN_STREAMS) == 1

    set_hidden(tablet, True)
    assert tablet.evaluate(OPEN_STREAMS) == 0
    hub.act(type="miss")
    set_hidden(tablet, False)

    expect_in_step(tablet, hub)
    assert tablet.evaluate(OPEN_STREAMS) == 1


def test_a_screen_that_is_refused_a_stream_polls(screens, hub):
    hub.red_to_fire()
    with contextlib.ExitStack() as others:
        for _ in range(MAX_STREAMS):
            others.callback(Stream(hub.url).close)
        tablet = screens.open(hub, script=STREAMS)
        hub.act(type="miss")

        expect_in_step(tablet, hub)
        assert not tablet.evaluate("streams.some((stream) => stream.readyState === EventSource.OPEN)")
        expect(lost(tablet)).to_be_hidden()
        undo(tablet).tap()
        expect(undo(tablet)).to_contain_text("roll")


def test_a_state_is_drawn_at_once_and_an_older_one_never(screens, hub):
    rolled = hub.red_to_fire()
    missed = hub.act(type="miss")
    tablet = screens.open(hub, script=STREAMS)

    assert missed["game"]["undo"]["text"] in deliver(tablet, rolled)
    assert rolled["game"]["undo"]["text"] in deliver(tablet, rolled | {"version": missed["version"] + 1})


def test_a_new_connection_may_begin_with_an_older_version(screens, hub):
    rolled = hub.red_to_fire()
    hub.act(type="miss")
    tablet = screens.open(hub, script=STREAMS)
    deliver(tablet, rolled | {"version": rolled["version"] + 10**6})

    hub.restart()

    expect_in_step(tablet, hub)


def test_a_problem_is_shown_until_it_is_put_away(screens, hub):
    tablet = screens.open(hub)
    hub.simple_node("moat")

    expect(tablet.locator("#problems")).to_contain_text("moat")
    tablet.get_by_role("button", name="Hide this message").tap()
    expect(tablet.locator("#problems")).to_be_empty()


def test_a_page_that_failed_to_load_comes_back_with_the_hub(screens, hub):
    tablet = screens.open(hub)
    hub.stop()
    tablet.evaluate("location.hash = '#/history'")
    expect(tablet.get_by_text("This page did not load")).to_be_visible()

    hub.start()

    expect(tablet.get_by_text("No battles yet")).to_be_visible()


def test_it_also_comes_back_after_an_outage_that_was_too_short_to_show(screens, hub):
    tablet = screens.open(hub, script=STREAMS)
    tablet.route("**/pages/history.js", lambda route: route.abort() if is_out else route.continue_())
    is_out = True
    tablet.evaluate("location.hash = '#/history'")
    expect(tablet.get_by_text("This page did not load")).to_be_visible()

    is_out = False
    tablet.evaluate("streams.at(-1).dispatchEvent(new Event('error'))")

    expect(tablet.get_by_text("No battles yet")).to_be_visible()
