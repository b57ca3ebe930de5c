"""The parts of the scoreboard that surround every game."""

from support.screens import expect, settle
from support.waiting import until

# Lists the page's streams in `streams`. While `stalled` is true, they stay open and deliver nothing.
STREAMS = """
window.streams = [];
window.EventSource = class extends EventSource {
  constructor(url) {
    super(url);
    streams.push(this);
    for (const type of ["message", "ping"]) {
      this.addEventListener(type, (event) => window.stalled && event.stopImmediatePropagation());
    }
  }
};
"""


def button(screen, name):
    return screen.get_by_role("button", name=name, exact=True)


def undo(screen):
    return screen.locator("#bar .bar-undo")


def open_from_menu(screen, entry):
    button(screen, "Menu").tap()
    screen.get_by_role("dialog").get_by_role("button", name=entry).tap()


def double_tap(screen, control):
    """Two touches on one spot, 150 ms apart, whatever has come to lie there by the second."""
    control.scroll_into_view_if_needed()
    settle(screen)
    control.evaluate(
        """async (control) => {
          if (!control.isConnected) throw new Error("The control was drawn again before it could be tapped.");
          const { left, top, width, height } = control.getBoundingClientRect();
          const [clientX, clientY] = [left + width / 2, top + height / 2];
          const click = () => new MouseEvent("click", { bubbles: true, cancelable: true, detail: 1, clientX, clientY });
          document.elementFromPoint(clientX, clientY).dispatchEvent(click());
          await new Promise((resolve) => setTimeout(resolve, 150));
          document.elementFromPoint(clientX, clientY).dispatchEvent(click());
        }"""
    )


def expect_in_step(screen, hub):
    """Waits until the screen has drawn the hub's latest change."""
    expect(undo(screen)).to_contain_text(hub.game()["undo"]["text"])


def stall_stream(screen, stalled=True):
    """For a screen that was opened with `script=STREAMS`."""
    screen.evaluate("(stalled) => (window.stalled = stalled)", stalled)


def set_hidden(screen, hidden):
    """Headless Chromium never hides a page, so this tells the page what a browser would."""
    screen.evaluate(
        """(hidden) => {
          Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
          document.dispatchEvent(new Event("visibilitychange"));
        }""",
        hidden,
    )


def wait_for(screen, script):
    """Waits until the script is truthy. Playwright's wait_for_function needs eval, which the page forbids."""
    until(lambda: screen.evaluate(script), what=script)


def play_to_a_win(hub, red="Red", blue="Blue"):
    """Red misses once and then never again, and Blue only misses."""
    hub.new_game(players={"red": red, "blue": blue})
    hub.act(type="start")
    hub.act(type="roll", army="red", total=6)
    game = hub.act(type="miss")["game"]
    while game["phase"] != "over":
        if not game["points"]:
            hub.act(type="roll", army="blue", total=2)
            hub.act(type="miss")
            hub.act(type="miss")
            game = hub.act(type="roll", army="red", total=6)["game"]
        game = hub.act(type="hit", figures=game["can"]["hit"][:1])["game"]
    return game
