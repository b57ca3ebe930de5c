"""Takes the pictures in docs/pictures/ from the running demo. It needs Chromium: `make pictures`."""

import io
import shutil
import sys
import tempfile
import threading
from pathlib import Path
from random import Random

from PIL import Image
from playwright.sync_api import Browser, Page, expect, sync_playwright

from battlekeep.demo.autoplay import wait_for_sensors
from battlekeep.demo.table import DemoTable
from battlekeep.demo.tactics import Hit, Miss, Roll, Step, next_move, standing
from battlekeep.serve import Settings
from battlekeep_hub.games.contract import Json
from battlekeep_hub.games.sensors.times import Times

PICTURES = Path(__file__).parent / "pictures"
TABLET, LAPTOP = (1024, 768), (1440, 860)
LOOPBACK_ONLY = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-quic", "--no-proxy-server"]
NAMES = ("Ragnar", "Matilda")
# Longer than any animation, and than the time in which two hits are one ball or a hand is still near.
STILL_S = 2.2


class Photographer:
    def __init__(self, demo: DemoTable, browser: Browser) -> None:
        self.demo, self.toy, self.tablet = demo, demo.toy, demo.tablet
        self.browser = browser

    def open(self, path: str, size: tuple[int, int] = TABLET) -> Page:
        page = self.browser.new_page(viewport={"width": size[0], "height": size[1]})
        page.goto(self.demo.server.link)
        page.goto(self.demo.server.url + path)
        return page

    def take(self, name: str, page: Page, showing: str) -> None:
        expect(page.locator(showing).first).to_be_visible(timeout=30_000)
        page.wait_for_timeout(STILL_S * 1000)
        # With a palette of 256 colours these flat drawings look the same, and the file shrinks to a third.
        picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
        picture = picture.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=3, dither=Image.Dither.NONE)
        picture.save(PICTURES / f"{name}.png", optimize=True)
        page.close()
        print(PICTURES / f"{name}.png")

    def game(self) -> Json:
        game: Json = self.tablet.state()["game"]
        return game

    def tap(self, kind: str, **fields: object) -> None:
        self.tablet.act(self.game(), type=kind, **fields)

    def knock(self, *figures: str) -> None:
        self.toy.knock(figures)
        wait_for_sensors(self.toy, self.tablet)
        self.tablet.wait(STILL_S)

    def walk(self, walker: str, steps: int) -> None:
        for _ in range(steps):
            self.tap("step", figure=walker, direction="forward")

    def play_by_tap(self, seed: int) -> None:
        rng = Random(seed)
        self.tablet.new_game(players={"red": NAMES[seed % 2], "blue": NAMES[1 - seed % 2]})
        self.tap("start")
        while (game := self.game())["phase"] != "over":
            match next_move(game, rng):
                case Roll(army, dice):
                    self.tap("roll", army=army, dice=dice)
                case Step(figure):
                    self.walk(figure, 1)
                case Miss():
                    self.tap("miss")
                case Hit(figures):
                    self.tap("hit", figures=figures)


def set_up(photographer: Photographer) -> None:
    photographer.knock("blue-tower-2", "red-shield-4")
    photographer.tablet.new_game(players={"red": NAMES[0], "blue": NAMES[1]})
    photographer.take("setup", photographer.open("/"), '[data-badge="unset"]')
    photographer.toy.set_up()
    wait_for_sensors(photographer.toy, photographer.tablet)


def battle(photographer: Photographer) -> None:
    photographer.tap("start")
    for army, dice, fallen, walker in (
        ("red", [3, 3], "blue-tower-1", "red-walker-1"),
        ("blue", [2, 3], "red-shield-1", "blue-walker-1"),
        ("red", [1, 2], "blue-walker-4", "red-walker-2"),
        ("blue", [2, 1], "red-barrier-right", "blue-walker-2"),
    ):
        photographer.tap("roll", army=army, dice=dice)
        photographer.knock(fallen)
        photographer.walk(walker, sum(dice) - 1)
    photographer.tap("roll", army="red", dice=[3, 2])
    photographer.tap("miss")
    photographer.knock("blue-wall-right")
    photographer.take("scoreboard", photographer.open("/"), '[data-figure="blue-wall-right"].down')

    page = photographer.open("/demo", LAPTOP)
    page.locator('[data-piece="blue-ledge-1"] .spot').click()
    page.mouse.move(0, 0)
    photographer.take("demo", page, '[data-piece="blue-ledge-1"].down')

    photographer.knock("blue-general")
    photographer.tablet.wait(Times().put_back_ms / 1000)
    photographer.toy.stand(["blue-general"])
    photographer.take("question", photographer.open("/"), '[data-answer="count"]')
    photographer.take("sensors", photographer.open("/#/sensors"), "text=keep-doors")


def roll_call(photographer: Photographer) -> None:
    *others, last_but_one, last = standing(photographer.game(), "blue")
    for figure in others:
        photographer.tap("remove", figure=figure)
    photographer.knock(last_but_one)
    photographer.knock(last)
    photographer.take("roll-call", photographer.open("/"), ".roll-call-lit")


def main() -> None:
    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if chromium is None:
        sys.exit("The pictures need Chromium. Install it, and put it on the PATH.")
    PICTURES.mkdir(exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as data,
        DemoTable(Settings(Path(data), "127.0.0.1", 0), threading.Event()) as demo,
        sync_playwright() as playwright,
    ):
        photographer = Photographer(demo, playwright.chromium.launch(executable_path=chromium, args=LOOPBACK_ONLY))
        for seed in range(5):
            photographer.play_by_tap(seed)
        photographer.take("history", photographer.open("/#/history"), f"text={NAMES[0]}")
        photographer.take("new-game", photographer.open("/#/new/free-fire"), ".known-players")
        set_up(photographer)
        battle(photographer)
        roll_call(photographer)


if __name__ == "__main__":
    main()
