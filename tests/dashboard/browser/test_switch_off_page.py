import pytest

from support.screens import PHONE, assert_well_made, expect, settle
from support.shell import button, open_from_menu
from support.waiting import until

WAIT = "Wait! Leave the plug in"


@pytest.fixture
def table(hub, tmp_path):
    hub.file = tmp_path / "off"
    hub.restart(switch_off_file=hub.file)
    hub.red_to_fire()
    return hub


def begin_the_count(tablet):
    # The menu has its button once the screen's files have come.
    tablet.evaluate("import('/static/app/load.js').then((load) => load.loadPage('switch-off')).then(() => true)")
    open_from_menu(tablet, "Switch off")
    expect(tablet.get_by_role("dialog", name="Switch the table off?")).to_be_visible()
    settle(tablet)
    button(tablet, "Switch off").tap()
    expect(tablet.get_by_role("timer")).to_have_text("5")
    settle(tablet)


def test_the_menu_offers_it_only_where_it_works(screens, hub):
    tablet = screens.open(hub)
    button(tablet, "Menu").tap()
    expect(button(tablet, "History")).to_be_visible()
    expect(button(tablet, "Switch off")).to_have_count(0)


def test_the_count_can_be_cancelled_and_a_tablet_that_sleeps_gives_it_up(screens, table):
    tablet, sent = screens.open_with_paused_clock(table), []
    tablet.on("request", lambda request: request.url.endswith("/api/power") and sent.append(request.post_data_json))
    begin_the_count(tablet)
    tablet.clock.run_for(4000)
    button(tablet, "Keep playing").tap()
    tablet.clock.run_for(2000)

    begin_the_count(tablet)
    tablet.clock.fast_forward(60_000)
    expect(tablet.get_by_role("dialog")).to_be_hidden()

    begin_the_count(tablet)
    tablet.clock.run_for(5000)
    expect(tablet.get_by_role("heading", name=WAIT)).to_be_visible()
    assert sent == [{"type": "off", "boot": table.state()["power"]["boot"]}]
    until(table.file.exists)


@pytest.mark.parametrize(("all_told", "title"), [(True, "Now you can pull the plug"), (False, "Ask a grown-up")])
def test_every_screen_says_when_to_pull_the_plug_and_recovers_at_the_next_boot(screens, table, all_told, title):
    for name in ("castle", "siege") if all_told else ():
        table.simple_node(name, heartbeat=False).status(clock=table.clock.boot_id)
        until(lambda name=name: table.state()["nodes"][name]["online"])
    screen = screens.blank(PHONE)
    screen.clock.install()
    screen.goto(table.lan_url)
    expect(screen.locator("#page > .page")).to_be_visible()
    table.post("/api/power", {"type": "off"})
    expect(screen.get_by_role("heading", name=WAIT)).to_be_visible()
    until(table.file.exists)
    table.clock.freeze()
    expect(screen.get_by_text("No answer from castle or siege.")).to_have_count(0 if all_told else 1)
    expect(screen.locator(".off-waiting")).to_be_empty()
    assert_well_made(screen)

    table.stop()
    expect(screen.locator(".off-waiting")).not_to_be_empty()
    expect(screen.get_by_text("Lost the hub")).to_be_hidden()
    screen.clock.fast_forward(31_000)
    expect(screen.get_by_role("heading", name=title)).to_be_visible()
    expect(screen.locator(".off-arrow")).to_have_count(1 if all_told else 0)
    assert_well_made(screen)

    table.clock.reboot()
    table.start()
    expect(screen.locator(".off-screen")).to_have_count(0)
    expect(screen.locator("#page > .page")).to_be_visible()


def test_a_screen_that_lost_the_hub_before_the_other_pis_answered_shows_no_green_tick(screens, table):
    table.clock.freeze()
    table.simple_node("siege", heartbeat=False).status(commands=["off"], sent_ms=0)
    until(lambda: table.state()["nodes"]["siege"]["online"])
    screen = screens.blank(PHONE)
    screen.clock.install()
    screen.goto(table.lan_url)
    assert table.post("/api/power", {"type": "off"})[1]["power"]["phase"] == "telling"
    expect(screen.get_by_role("heading", name=WAIT)).to_be_visible()
    table.stop()
    expect(screen.locator(".off-waiting")).not_to_be_empty()
    screen.clock.fast_forward(31_000)
    expect(screen.get_by_role("heading", name="Ask a grown-up")).to_be_visible()
    assert_well_made(screen)
