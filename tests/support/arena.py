"""Playing the arena games' views by touch."""

from contextlib import contextmanager

from playwright.sync_api import expect

from support.screens import PHONE, assert_well_made, settle
from support.waiting import until

LONGEST_NAME = "Wilhelmina Wolfeschlegelstein the Mighty"


def key(screen, name, group=None):
    within = screen.get_by_role("group", name=group, exact=True) if group else screen
    return within.get_by_role("button", name=str(name), exact=True)


def tap(screen, name, group=None):
    settle(screen)
    key(screen, name, group).tap()


def play(screen, name, group=None):
    """A tap that makes a move. Waits until the page has drawn the result."""
    key(screen, name, group).evaluate("() => document.querySelector('.arena-stage > *').classList.add('before')")
    tap(screen, name, group)
    expect(screen.locator(".arena-stage > .before, .arena.waiting")).to_have_count(0)


def double_tap(screen, name, group=None):
    """Two taps on one spot, the second as soon as the page has drawn the result of the first."""
    settle(screen)
    key(screen, name, group).evaluate(
        """(button) => new Promise((done) => {
          const box = button.getBoundingClientRect();
          const at = { clientX: box.x + box.width / 2, clientY: box.y + box.height / 2, detail: 1, bubbles: true };
          const under = () => document.elementFromPoint(at.clientX, at.clientY);
          const click = () => under().dispatchEvent(new MouseEvent("click", at));
          // The page's timers are held back, so that a slow machine cannot stretch this into two single taps.
          const [later, held] = [window.setTimeout, []];
          window.setTimeout = (...timer) => held.push(timer);
          new MutationObserver((_, observer) => {
            observer.disconnect();
            click();
            window.setTimeout = later;
            held.forEach((timer) => later(...timer));
            done();
          }).observe(document.querySelector(".arena-stage"), { childList: true });
          click();
        })"""
    )
    # In real time, so that a second action, if the page sent one, can reach the hub before the test looks.
    expect(screen.locator(".tap-shield, .arena.waiting")).to_have_count(0)


@contextmanager
def slow_hub(screen):
    """No tap reaches the hub until the block ends. Then waits until all of them are answered."""
    held = []
    screen.route("**/api/actions", lambda route: held.append(route), times=1)
    yield
    until(lambda: screen.evaluate("true") and held, what="the first tap to be sent")
    held[0].continue_()
    expect(screen.locator(".arena.waiting")).to_have_count(0)


def undo(screen):
    settle(screen)
    screen.locator(".bar-undo").tap()


def shows(screen, text):
    """Waits for this text in the view, and then checks the whole screen. Only a phone may scroll."""
    expect(screen.locator("#page").get_by_text(text).first).to_be_visible()
    assert_well_made(screen, scrolls=screen.viewport_size["width"] == PHONE[0])


def cut_names(screen):
    """The fighters' names that are not shown whole."""
    expect(screen.locator(".arena-name").first).to_be_attached()
    return screen.locator(".arena-name").evaluate_all(
        """(names) => names.filter((name) => {
          const [box, stage] = [name, name.closest(".arena-stage")].map((one) => one.getBoundingClientRect());
          const clipped = name.scrollWidth > name.clientWidth + 1 || name.scrollHeight > name.clientHeight + 2;
          return clipped || box.top < stage.top || box.bottom > stage.bottom;
        }).map((name) => name.textContent)"""
    )


def open_page(screen, page, kind):
    screen.evaluate("(hash) => (location.hash = hash)", f"#/{page}/{kind}")
