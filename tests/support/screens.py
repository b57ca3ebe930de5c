"""Screens that show the scoreboard, and the checks that every page must pass on them.

Import the `screens` fixture into a test module or a conftest.py:

    def test_the_history(screens, hub):
        tablet = screens.open(hub, PHONE, page="history")
        assert_well_made(tablet, scrolls=True)
"""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from support.waiting import until

LANDSCAPE = (1024, 768)
PORTRAIT = (768, 1024)
PHONE = (375, 667)
SIDEWAYS_PHONES = {"844x390": (844, 390), "667x375": (667, 375)}
TV = (1920, 1080)
SIZES = {"landscape": LANDSCAPE, "portrait": PORTRAIT, "phone": PHONE}

PATIENCE_MS = 30_000
FINGER_PX = 44

expect.set_options(timeout=PATIENCE_MS)

WATCH = """
addEventListener("securitypolicyviolation", (e) => console.error(`CSP: ${e.violatedDirective} ${e.blockedURI}`));
window.touches = 0;
addEventListener("touchstart", () => (window.touches += 1), true);
"""

# Errors that Chromium logs but the page handles: refused requests and lost connections. A 404 is not one.
HANDLED = ("status of 400", "status of 401", "status of 409", "status of 429", "status of 503", "net::ERR_")

CONTROLS = """() => {
  const scope = document.querySelector("[role=dialog]") || document.body;
  const banner = scope.querySelector(".winner, .roll-call");
  const covered = (e) => banner && !banner.contains(e) && Boolean(e.closest(".page"));
  const cut = (box, e) => {
    for (let parent = e.parentElement; parent; parent = parent.parentElement) {
      if (!/auto|scroll/.test(getComputedStyle(parent).overflowY)) continue;
      const frame = parent.getBoundingClientRect();
      box = { ...box, top: Math.max(box.top, frame.top), bottom: Math.min(box.bottom, frame.bottom) };
    }
    return box;
  };
  const all = [...scope.querySelectorAll("a[href], button, input, select, textarea, summary, [role=button]")];
  return all
    .filter((e) => e.checkVisibility({ visibilityProperty: true }) && !covered(e))
    .map((e) => (e.matches("[type=checkbox], [type=radio]") && e.labels[0]) || e)
    .map((e) => {
      const box = e.getBoundingClientRect().toJSON();
      const name = e.getAttribute("aria-label") || e.textContent.trim() || e.outerHTML.slice(0, 80);
      return { name, inScene: e.matches(".cc-target"), ...cut(box, e) };
    });
}"""

SCROLLERS = """(axis) => [...document.querySelectorAll("html, body, body *")]
  .filter((e) => e.matches("html, body") || /auto|scroll/.test(getComputedStyle(e).overflowY))
  .filter((e) => e["scroll" + axis] > e["client" + axis] + 1)
  .map((e) => `${e.localName}.${e.className}: ${e["scroll" + axis]} px in ${e["client" + axis]}`)"""

# Finds text that sticks out of a box that has a background or hides overflow. An ellipsis is allowed.
SPILLS = """() => {
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const spills = [];
  while (texts.nextNode()) {
    const text = texts.currentNode;
    const owner = text.parentElement;
    if (!text.data.trim() || owner.closest("svg, select") || !owner.checkVisibility()) continue;
    const range = new Range();
    range.selectNode(text);
    for (let box = owner; box !== document.body; box = box.parentElement) {
      const style = getComputedStyle(box);
      const frame = box.getBoundingClientRect();
      if (style.textOverflow === "ellipsis" || /auto|scroll/.test(style.overflowY) || frame.width <= 1) break;
      if (style.overflowY !== "hidden" && style.backgroundColor === "rgba(0, 0, 0, 0)") continue;
      const outside = ({ left, right, top, bottom, height }) =>
        left < frame.left - 1 || right > frame.right + 1 ||
        top + height / 4 < frame.top || bottom - height / 4 > frame.bottom;
      if ([...range.getClientRects()].some(outside)) spills.push(`${text.data} (.${box.className})`);
    }
  }
  return spills;
}"""

# Removes what the page would remove within a second, and ends its short animations.
SKIP_AHEAD = """() => {
  document.querySelectorAll(".tap-shield, .tap-hold, .arena-breather, .cc-burst").forEach((brief) => brief.remove());
  const short = document.getAnimations().filter(
    (a) => a.playState === "running" && a.effect.getComputedTiming().endTime <= 2000);
  short.forEach((a) => a.finish());
  return short.length;
}"""


class Screens:
    """Opens touch screens on the hub's plain-http LAN address, and collects what goes wrong in them."""

    def __init__(self, new_context):
        self.new_context = new_context
        self.errors = []

    def open(self, hub, size=LANDSCAPE, *, paired=True, page=None, script=None, **options):
        """Opens a `page`, such as "history". `script` runs before it loads. `options` go to Playwright."""
        screen = self.blank(size, script=script, **options)
        screen.goto(hub.lan_link if paired else hub.lan_url)
        expect(screen.locator("#page > .page")).to_be_visible()
        if page:
            screen.evaluate(
                "(page) => { document.querySelector('.page').id = 'left'; location.hash = page; }", f"#/{page}"
            )
            expect(screen.locator("#page > .page:not(#left)")).to_be_visible()
        return screen

    def open_with_paused_clock(self, hub, size=LANDSCAPE, *, script=None):
        """The page's timers fire only when the test calls `screen.clock.run_for`."""
        screen = self.blank(size, script=script)
        screen.clock.install(time=0)
        screen.goto(hub.lan_link)
        expect(screen.locator("#page > .page")).to_be_visible()
        screen.clock.pause_at(3600)
        # The jump makes the page give up its stream for a silent one, and open another.
        expect(screen.get_by_text("Lost the hub")).to_be_hidden()
        return screen

    def blank(self, size=LANDSCAPE, *, script=None, **options):
        context = self.new_context(viewport={"width": size[0], "height": size[1]}, has_touch=True, **options)
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(WATCH)
        if script:
            context.add_init_script(script)
        screen = context.new_page()
        screen.on("pageerror", lambda error: self.errors.append(error.stack or error.message))
        screen.on("console", self._logged)
        return screen

    def _logged(self, message):
        if message.type == "error" and not any(handled in message.text for handled in HANDLED):
            self.errors.append(f"{message.text} ({message.location['url']})")


@pytest.fixture
def screens(new_context):
    """Fails the test on any script error, console error or CSP violation in a screen that it opened."""
    opened = Screens(new_context)
    yield opened
    assert not opened.errors, "\n".join(opened.errors)


def touches(screen):
    """How many times a finger has touched this screen since the page loaded."""
    return screen.evaluate("window.touches")


def settle(screen):
    """Skips to the end of short animations, and of the moments after a tap in which the page takes no other."""
    until(lambda: screen.evaluate(SKIP_AHEAD) == 0, what="the page to come to rest")


def assert_no_sideways_scroll(screen):
    width = screen.viewport_size["width"]
    wide = screen.evaluate(SCROLLERS, "Width")
    wide += [c["name"] for c in screen.evaluate(CONTROLS) if c["left"] < -1 or c["right"] > width + 1]
    assert not wide, f"Too wide: {wide}"


def assert_no_scrolling(screen):
    tall = screen.evaluate(SCROLLERS, "Height")
    assert not tall, f"Too tall: {tall}"


def assert_no_overlap(screen):
    def shared(a, b, low, high):
        return min(a[high], b[high]) - max(a[low], b[low]) > 1

    controls = screen.evaluate(CONTROLS)
    pairs = [
        (a["name"], b["name"])
        for n, a in enumerate(controls)
        for b in controls[:n]
        if shared(a, b, "left", "right") and shared(a, b, "top", "bottom")
    ]
    assert not pairs, f"These controls overlap: {pairs}"


def assert_finger_sized(screen):
    """A figure or an arrow may be smaller, because a tap beside it goes to the nearest."""
    small = [
        f"{c['name']}: {c['width']:.0f} by {c['height']:.0f}"
        for c in screen.evaluate(CONTROLS)
        if min(c["width"], c["height"]) < FINGER_PX - 0.5 and not c["inScene"]
    ]
    assert not small, f"Smaller than {FINGER_PX} px: {small}"


def assert_words_fit(screen):
    spills = screen.evaluate(SPILLS)
    assert not spills, f"These words leave their box: {spills}"


def assert_accessible(screen):
    # Axe().run would load axe's half a megabyte again for each check.
    if not screen.evaluate("'axe' in window"):
        screen.evaluate(Axe().axe_script)
    found = screen.evaluate("axe.run({ resultTypes: ['violations'], preload: false }).then((all) => all.violations)")
    serious = [
        f"{violation['id']}: {node['html'][:160]}\n{node['failureSummary']}"
        for violation in found
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]
    assert not serious, "axe found:\n" + "\n".join(serious)


def assert_well_made(screen, *, scrolls=False):
    """Every check above. With `scrolls`, the page may be taller than the screen."""
    settle(screen)
    assert_no_sideways_scroll(screen)
    if not scrolls:
        assert_no_scrolling(screen)
    assert_no_overlap(screen)
    assert_finger_sized(screen)
    assert_words_fit(screen)
    assert_accessible(screen)
