"""From a published hit to the frame that shows the new score, in a slowed Chromium, beside a page with one number."""

import random
import shutil
import time

from battlekeep_hub.table.file import TableFile
from benchmarks.common import VOLLEY, Row, ms, p50
from support import own_playset
from support.mqtt import SimpleNode

MEASURE = "Event → score painted, Chromium slowed six times, p50"
SLOWED_BY = 6
VISITS, VOLLEYS_PER_VISIT = 4, 3
APART_S = 1.1
FRAME_S = 1 / 60

BARE_PAGE = """<!doctype html><h1 id="standing"></h1><script>
new EventSource("/api/stream").onmessage = (event) => {
  const count = String(Object.values(JSON.parse(event.data).game.figures).filter((one) => one.standing).length);
  if (standing.textContent !== count) standing.textContent = count;
};
</script>"""
# Notes when the first frame after a change of this text has been painted. A message posted in a frame arrives after it.
WATCH = """(selector) => { window.painted = new Promise((resolve) => {
  const channel = new MessageChannel();
  channel.port1.onmessage = () => resolve(performance.timeOrigin + performance.now());
  const observer = new MutationObserver(() => {
    observer.disconnect();
    requestAnimationFrame(() => channel.port2.postMessage(null));
  });
  observer.observe(document.querySelector(selector), { subtree: true, childList: true, characterData: true });
  setTimeout(() => resolve(null), 10000);
}); }"""


def against_a_bare_page(bench):
    browser = _launch_chromium(bench)
    if not browser:
        yield Row(MEASURE, "not run: it needs Chromium")
        return
    broker = bench.mosquitto()
    figures = own_playset.figures(30, walkers=4)
    table = bench.folder / "sixty.toml"
    table.write_text(own_playset.table_file(figures, {name: f"sailor-{n}" for n, name in enumerate(VOLLEY, 2)}))
    yield _compare(bench, browser, broker, "the built-in set")
    yield _compare(bench, browser, broker, "60 tokens on a photo", table, figures)


def _compare(bench, browser, broker, playset, table=None, figures=None):
    hub = bench.hub("--broker", broker.url, *(["--table", table] if table else []), name="own" if table else "hub")
    nodes = {name: SimpleNode(broker.url, name, inputs) for name, inputs in TableFile(None, table).table.nodes.items()}
    for node in nodes.values():
        bench.callback(node.close)
    chance = random.Random(1)

    def set_up():
        for target in VOLLEY:
            nodes["castle"].set(target)
        hub.red_to_fire()

    def visit(is_bare):
        # One page at a time, because slowing a page keeps a core busy.
        page = browser.new_page(viewport={"width": 1024, "height": 768}, has_touch=True)
        _open_bare_page(page, hub) if is_bare else _open_scoreboard(page, hub, figures)
        page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": SLOWED_BY})
        for _ in range(VOLLEYS_PER_VISIT):
            score = "#standing" if is_bare else '[data-army="blue"] .cc-strength'
            last_games_score = page.wait_for_selector(score)
            set_up()
            if not is_bare:
                last_games_score.wait_for_element_state("hidden")
                page.wait_for_selector(score)
            # Let the new game's sounds and animations end.
            page.wait_for_timeout(1500)
            for target in VOLLEY:
                page.evaluate(WATCH, score)
                # A ball does not keep time with the screen's frames.
                time.sleep(APART_S - 0.2 + chance.uniform(0, FRAME_S))
                published_at = time.time()
                nodes["castle"].send(target, "hit")
                time.sleep(0.2)
                painted_at = page.evaluate("() => window.painted")
                assert painted_at, f"The hit on {target} did not change the score."
                yield painted_at / 1000 - published_at
        page.close()

    set_up()
    ours, bare = [], []
    for _ in range(VISITS):
        ours += visit(is_bare=False)
        bare += visit(is_bare=True)
    # The next hub has the same table's name, so this one must leave the broker.
    hub.kill()
    for node in nodes.values():
        node.close()
    ours, bare = p50(ours), p50(bare)
    result = f"{ms(ours)}, {ours / bare:.2f}× the bare page's {ms(bare)}"
    return Row(f"{MEASURE}: {playset}", result, "2×", ours <= 2 * bare)


def _launch_chromium(bench):
    """None if this machine has no Chromium."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        return None
    from playwright.sync_api import sync_playwright

    only_loopback = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server", "--disable-gpu"]
    browser = bench.enter_context(sync_playwright()).chromium.launch(executable_path=chromium, args=only_loopback)
    bench.callback(browser.close)
    return browser


def _open_scoreboard(page, hub, figures):
    if figures:
        own_playset.send_photo(hub, own_playset.paint_photo(page, figures))
    page.goto(f"{hub.url}/pair?token={hub.token}")
    page.wait_for_selector("[data-figure] image" if figures else "[data-figure]")
    # A first tap switches the sound on, as it is in play.
    page.locator(".bar-brand").tap()


def _open_bare_page(page, hub):
    page.route(f"{hub.url}/bare", lambda route: route.fulfill(content_type="text/html", body=BARE_PAGE), times=1)
    page.goto(f"{hub.url}/bare")
    page.wait_for_selector("#standing:not(:empty)")
