"""What the tablet shows of a board with firmware of its own."""

import pytest

from support.board import hub_with_board
from support.screens import PHONE, assert_well_made, expect
from support.shell import button


@pytest.fixture
def hub(tmp_path):
    running = hub_with_board(tmp_path / "data").start()
    running.clock.freeze()
    yield running
    running.close()


def test_a_board_has_no_pins_to_show_and_its_refused_messages_are_listed(screens, hub):
    screen = screens.open(hub, PHONE, page="sensors")
    card = screen.get_by_role("region", name="pico")
    expect(card).to_contain_text("Nothing is built here yet")

    pico = hub.simple_node("pico", heartbeat=False)
    pico.hit("gate")
    pico.publish(f"{pico.prefix}/event", {"boot": 4711, "seq": "1", "input": "gate", "kind": "<b>HIT</b>" * 9})
    pico.publish(f"{pico.prefix}/status", b'{"online":true,"boot":"b","inputs":{"gate":"set","tow')

    expect(card).to_contain_text("sends events, but no status")
    expect(screen.locator(".mistakes li")).to_contain_text(["$.boot", "truncated"])
    expect(screen.locator(".mistakes li").first).to_contain_text("<b>HIT")
    expect(screen.locator(".notice")).to_contain_text("2 messages made no sense")
    assert_well_made(screen, scrolls=True)
    expect(screen.locator(".page-column")).not_to_contain_text("Pi")
    expect(button(screen, "Teach wiring")).to_be_hidden()
    card.locator(".input", has_text="tower-1").tap()
    sheet = screen.get_by_role("dialog")
    expect(sheet.locator(".row button")).to_have_text(["Switch off"])
    expect(sheet).not_to_contain_text("Hit when")

    button(screen, "Switch off").tap()
    expect(card.locator(".input", has_text="tower-1")).to_contain_class("level-off")
    card.locator(".input", has_text="tower-1").tap()
    expect(sheet.locator(".row button")).to_have_text(["Switch on"])
