"""From a mock pin's edge to Chromium's page, and the page's weight."""

import selectors
import shutil
import threading
import time

from benchmarks.common import VOLLEY, WIRING, Row, ms, p50, p95
from support.stream import Stream
from support.waiting import until

ROUNDS = 24
FRAME_S = 1 / 60
# Notes the time once a figure is down, and the styles and layout that follow from it are worked out.
WATCH = """figure => { window.fell = new Promise(resolve => {
  const observer = new MutationObserver(() => {
    const element = document.querySelector(`[data-figure="${figure}"].down`);
    if (element) { element.getBoundingClientRect(); resolve([window.heard, now()]); observer.disconnect(); }
  });
  observer.observe(document.body, {subtree: true, attributeFilter: ["class"]});
}); }"""
# Date.now() rounds down. This listener is added before the page's own, and so runs first.
LISTEN = """window.now = () => Date.now() + 0.5;
window.EventSource = class extends EventSource {
  constructor(url) { super(url); this.addEventListener("message", () => (window.heard = now())); }
};"""
LOADED = """() => ["navigation", "resource"].flatMap(type => performance.getEntriesByType(type))
  .map(entry => [entry.transferSize, entry.decodedBodySize])"""


def launch_chromium(bench):
    """None if this machine has no Chromium."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        return None
    from playwright.sync_api import sync_playwright

    only_loopback = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server", "--disable-gpu"]
    browser = bench.enter_context(sync_playwright()).chromium.launch(executable_path=chromium, args=only_loopback)
    bench.callback(browser.close)
    return browser


def in_chromium(bench):
    browser = launch_chromium(bench)
    if not browser:
        yield Row("Edge → page", "not run: it needs Chromium")
        return
    broker = bench.mosquitto()
    hub = bench.hub("--broker", broker.url)
    castle, _ = (bench.node(hub, name, broker.url) for name in ("castle", "siege"))
    hub.red_to_fire()
    page = browser.new_page(viewport={"width": 1024, "height": 768})
    page.add_init_script(LISTEN)
    page.goto(f"{hub.url}/pair?token={hub.token}")
    page.wait_for_selector("[data-figure]")
    page.wait_for_timeout(1000)
    sent, unpacked = map(sum, zip(*page.evaluate(LOADED), strict=True))
    yield Row(
        "The page's first load",
        f"{sent / 1000:.0f} KB sent, {unpacked / 1000:.0f} KB unpacked",
        "200 KB",
        unpacked < 200_000,
    )

    def measure(name, apart_s):
        reached, shown = zip(*(one for _ in range(ROUNDS) for one in _volley(hub, castle, page, apart_s)), strict=True)
        result = (
            f"p50 {ms(p50(shown))}, p95 {ms(p95(shown))}; to reach the page, {ms(p50(reached))} and {ms(p95(reached))}"
        )
        return Row(name, result, f"p95 {ms(FRAME_S)}", p95(shown) < FRAME_S)

    yield measure("Edge → page, less `hold_ms`", 1.1)
    yield measure("The same while the last hit still bursts", 0.4)
    _watch(bench, [Stream(hub.url) for _ in range(19)])
    yield measure("Edge → page with 19 more stream clients", 1.1)


def _volley(hub, castle, page, apart_s):
    inputs = WIRING["castle"]
    for target in VOLLEY:
        castle.drive(inputs[target].pin, 0)
    until(lambda: set(hub.state()["nodes"]["castle"]["inputs"].values()) == {"set"})
    hub.red_to_fire()
    page.wait_for_function("() => !document.querySelector('[data-figure].down')")
    for target in VOLLEY:
        page.evaluate(WATCH, f"blue-{target}")
        time.sleep(apart_s - 0.1)
        edge = time.time()
        castle.drive(inputs[target].pin, 1)
        # Asking the browser now would make it work for us while it should be drawing.
        time.sleep(0.1)
        yield [(at - inputs[target].hold_ms) / 1000 - edge for at in page.evaluate("() => window.fell")]


def _watch(bench, streams):
    selector, done = bench.enter_context(selectors.DefaultSelector()), threading.Event()
    for stream in streams:
        bench.callback(stream.close)
        selector.register(stream.response.fp, selectors.EVENT_READ)

    def drain():
        while streams and not done.is_set():
            for key, _ in selector.select(0.2):
                key.fileobj.read1(65536)

    thread = threading.Thread(target=drain)
    thread.start()
    bench.callback(thread.join)
    bench.callback(done.set)
