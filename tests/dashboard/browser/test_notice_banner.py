from battlekeep_hub.journal.recovery import MOVES_LOST
from battlekeep_hub.notices import Notices
from support.screens import PHONE, assert_well_made, expect
from support.shell import button


def warn(hub, *texts):
    hub.red_to_fire()
    hub.stop()
    for text in texts:
        Notices(hub.data).add("restored", text)
    hub.start()


def test_a_notice_leaves_every_screen_when_a_paired_one_closes_it(screens, hub):
    warn(hub, MOVES_LOST)
    tablet, phone, onlooker = screens.open(hub), screens.open(hub, PHONE), screens.open(hub, paired=False)
    expect(tablet.locator("#problems")).to_contain_text("Fetch a grown-up")
    assert_well_made(tablet)

    button(onlooker, "Hide this message").tap()
    expect(onlooker.locator("#problems")).to_be_empty()
    assert hub.problems()

    button(tablet, "Hide this message").tap()
    for screen in (tablet, phone):
        expect(screen.locator("#problems")).to_be_empty()
    assert hub.problems() == {}


def test_many_notices_leave_a_phone_most_of_its_screen(screens, hub):
    warn(hub, *(f"{number}. {MOVES_LOST}" for number in range(6)))
    phone = screens.open(hub, PHONE)
    expect(phone.locator(".problem")).to_have_count(6)
    banner, page = (phone.locator(part).bounding_box() for part in ("#problems", "#page"))
    assert banner["y"] + banner["height"] <= page["y"] + 1
    assert page["height"] > PHONE[1] * 2 / 3
