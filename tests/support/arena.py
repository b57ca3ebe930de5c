"""Playing the arena games' views by touch."""

from playwright.sync_api import expect

from support.screens import PHONE, assert_well_made, settle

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
    expect(screen.locator(".arena-stage > .before")).to_have_count(0)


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
    expect(screen.locator(".tap-shield")).to_have_count(0)


def shows(screen, text):
    """Waits for this text in the view, and then checks the whole screen. Only a phone may scroll."""
    expect(screen.locator("#page").get_by_text(text).first).to_be_visible()
    assert_well_made(screen, scrolls=screen.viewport_size["width"] == PHONE[0])


def open_page(screen, page, kind):
    screen.evaluate("(hash) => (location.hash = hash)", f"#/{page}/{kind}")
