"""From a published event to the next frame of a slowed Chromium: the scoreboard, beside a page with one number."""

import random
import time

from benchmarks.common import VOLLEY, Row, ms, p50
from benchmarks.page import FRAME_S, launch_chromium

MEASURE = "Event → frame, Chromium slowed six times, p50"
SLOWED_BY = 6
VISITS, VOLLEYS_PER_VISIT = 4, 3
APART_S = 1.1

BARE_PAGE = """<!doctype html><h1 id="standing"></h1><script>
new EventSource("/api/stream").onmessage = (event) => {
  const count = String(Object.values(JSON.parse(event.data).game.figures).filter((one) => one.standing).length);
  if (standing.textContent !== count) standing.textContent = count;
};
</script>"""
# Notes when the frame after a change begins, and when it is painted. A message posted in a frame arrives after it.
WATCH = """([selector, changes]) => { window.frame = new Promise((resolve) => {
  const now = () => performance.timeOrigin + performance.now();
  const channel = new MessageChannel();
  const observer = new MutationObserver(() => {
    observer.disconnect();
    requestAnimationFrame(() => {
      const began = now();
      channel.port1.onmessage = () => resolve([began, now()]);
      channel.port2.postMessage(null);
    });
  });
  observer.observe(document.querySelector(selector), changes);
}); }"""


def against_a_bare_page(bench):
    browser = launch_chromium(bench)
    if not browser:
        yield Row(MEASURE, "not run: it needs Chromium")
        return
    broker = bench.mosquitto()
    hub = bench.hub("--broker", broker.url)
    shooter = bench.shooter(hub, broker.url)
    shooter.set_up()
    chance = random.Random(1)

    def visit(is_bare):
        # One page at a time, because slowing a page keeps a core busy.
        page = browser.new_page(viewport={"width": 1024, "height": 768}, has_touch=True)
        _open_bare_page(page, hub) if is_bare else _open_scoreboard(page, hub)
        page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": SLOWED_BY})
        for _ in range(VOLLEYS_PER_VISIT):
            shooter.set_up()
            page.wait_for_timeout(1500)
            for target in VOLLEY:
                figure = [f'[data-figure="blue-{target}"]', {"attributeFilter": ["class"]}]
                page.evaluate(WATCH, ["#standing", {"childList": True}] if is_bare else figure)
                # A ball does not keep time with the screen's frames.
                time.sleep(APART_S - 0.2 + chance.uniform(0, FRAME_S))
                published_at = time.time()
                shooter.castle.send(target, "hit")
                time.sleep(0.2)
                yield [at / 1000 - published_at for at in page.evaluate("() => window.frame")]
        page.close()

    ours, bare = [], []
    for _ in range(VISITS):
        ours += visit(is_bare=False)
        bare += visit(is_bare=True)
    (began, painted), (bare_began, bare_painted) = (map(p50, zip(*times, strict=True)) for times in (ours, bare))
    result = (
        f"{ms(painted)} until it is painted, {painted / bare_painted:.2f}× the bare page's {ms(bare_painted)}; "
        f"until it begins, {ms(began)} and {ms(bare_began)}"
    )
    yield Row(MEASURE, result, "2×", painted <= 2 * bare_painted)


def _open_scoreboard(page, hub):
    page.goto(f"{hub.url}/pair?token={hub.token}")
    page.wait_for_selector("[data-figure]")
    # A first tap switches the sound on, as it is in play.
    page.locator(".bar-brand").tap()


def _open_bare_page(page, hub):
    page.route(f"{hub.url}/bare", lambda route: route.fulfill(content_type="text/html", body=BARE_PAGE), times=1)
    page.goto(f"{hub.url}/bare")
    page.wait_for_selector("#standing:not(:empty)")
