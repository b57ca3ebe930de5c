"""One evening in WebKit. Its screenshots are left in the test's temporary folder: choose that with `--basetemp`."""

import io

import pytest
from PIL import ExifTags, Image, ImageOps
from selenium.common import (
    ElementClickInterceptedException,
    ElementNotInteractableException,
    NoSuchElementException,
    StaleElementReferenceException,
)
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from support.battlefield import put_back, standing
from support.own_playset import camera_photo, quarters
from support.screens import PATIENCE_MS, SCROLLERS
from support.waiting import until

pytestmark = [pytest.mark.slow, pytest.mark.browser]

NOT_READY = (
    NoSuchElementException,
    StaleElementReferenceException,
    ElementClickInterceptedException,
    ElementNotInteractableException,
)
# Short animations are over, and a tap would no longer be taken for the second half of a double tap.
IS_STILL = """return !document.querySelector(".tap-shield") && document.getAnimations().every(
  (a) => a.playState !== "running" || a.effect.getComputedTiming().endTime > 2000)"""
COLLECT_ERRORS = """
window.errors = [];
addEventListener("error", (e) => errors.push(e.message || `Could not load ${e.target.src || e.target.href}`), true);
addEventListener("unhandledrejection", (e) => errors.push(String(e.reason)));
addEventListener("securitypolicyviolation", (e) => errors.push(`CSP: ${e.violatedDirective}`));
"""


class Tablet:
    def __init__(self, driver, folder):
        self.driver, self.folder = driver, folder

    def wait(self, condition, what):
        wait = WebDriverWait(self.driver, PATIENCE_MS / 1000, 0.05, NOT_READY)
        return wait.until(lambda _: condition(), f"gave up waiting for {what}")

    def find(self, selector, text=""):
        def first():
            found = self.driver.find_elements(By.CSS_SELECTOR, selector)
            return next((one for one in found if text in one.get_property("textContent")), None)

        return self.wait(first, f"{selector} {text}")

    def settle(self):
        self.wait(lambda: self.driver.execute_script(IS_STILL), "the page to come to rest")

    def tap(self, selector, text=""):
        self.find(selector, text)
        self.settle()
        self.wait(lambda: self.find(selector, text).click() or True, f"a tap on {selector} {text}")

    def open_from_menu(self, entry):
        self.tap("#bar button")
        self.tap("[role=dialog] button", entry)

    def look(self, name, *, scrolls=False):
        """Saves a screenshot, and checks that the page fits and that no script has failed."""
        self.settle()
        self.driver.save_screenshot(self.folder / f"{name}.png")
        for axis in ("Width",) if scrolls else ("Width", "Height"):
            assert self.driver.execute_script(f"return ({SCROLLERS})(arguments[0])", axis) == []
        assert self.driver.execute_script("return errors") == []


def test_pairing_a_game_with_a_question_to_a_win_and_then_sensors_and_history(webkit, hub, tmp_path):
    castle = hub.simple_node("castle")
    tablet = Tablet(webkit, tmp_path)
    webkit.get(hub.url)
    webkit.execute_script(COLLECT_ERRORS)

    tablet.tap("#bar button", "Pair")
    tablet.look("pairing")
    tablet.find(".pair-code").send_keys(hub.code)
    tablet.find(".toast", "Paired!")

    tablet.open_from_menu("New game")
    tablet.find("#page form")
    tablet.look("new-game", scrolls=True)
    tablet.find("#page form input[type=text]").send_keys("Maya")
    tablet.tap("#page [type=submit]", "Start")
    tablet.find('[data-key="start"]')
    tablet.look("set-up")
    tablet.tap('[data-key="start"]')

    def roll(army, total):
        tablet.tap(f'.cc-turn-controls [data-roll="{army}"] [data-key="dice-{total}"]')
        until(lambda: (hub.game()["turn"], hub.game()["points"]) == (army, total))

    roll("red", 6)
    castle.hit("tower-1")
    tablet.find('[data-figure="blue-tower-1"].down')
    tablet.look("playing")

    # A target that is set again a while after it went off raises a question.
    castle.hit("gate")
    put_back(hub, castle, "gate", after_s=20)
    until(lambda: hub.game()["questions"])
    tablet.find('.cc-answers [data-key$="count"]')
    tablet.look("question")
    tablet.tap('.cc-answers [data-key$="count"]')
    tablet.find('[data-figure="blue-gate"].down')
    tablet.tap('[data-key="red-walker-1-forward"]')
    tablet.find('[data-figure="red-walker-1"] [aria-label*="on space 1"]')

    for figure in set(standing(hub, "blue")) - {"blue-general"}:
        if not hub.game()["can"]["hit"]:
            roll("blue", 2)
            roll("red", 6)
        tablet.tap(f'[data-figure="{figure}"] [role=button]')
        tablet.tap("[role=dialog] button", "Hit!")
        tablet.find(f'[data-figure="{figure}"].down')
    castle.hit("keep-doors")
    tablet.find(".roll-call-lit")
    tablet.look("roll-call")
    tablet.tap('[data-key="roll-call-done"]')
    tablet.find(".winner-title", "Maya wins!")
    tablet.look("win")
    assert (hub.game()["winner"], len(standing(hub, "red"))) == ("red", 13)

    tablet.open_from_menu("Sensors")
    tablet.find(".input", "Hit")
    tablet.look("sensors", scrolls=True)

    tablet.open_from_menu("History")
    tablet.find(".past", "Maya beat Blue")
    tablet.look("history", scrolls=True)
    tablet.tap("a.past, .past a")
    tablet.find("svg polyline")
    tablet.look("past-game", scrolls=True)


def test_making_a_playset_from_a_photo_that_was_taken_upright(webkit, hub, tmp_path):
    (photo := tmp_path / "table.jpg").write_bytes(camera_photo(orientation=6))
    tablet = Tablet(webkit, tmp_path)
    webkit.get(hub.link)
    webkit.execute_script(COLLECT_ERRORS)
    tablet.open_from_menu("Playset")
    tablet.tap("#page button", "Make your own")

    tablet.find("[type=file]:not([capture])").send_keys(str(photo))
    image = tablet.find(".playset-ground img")
    tablet.wait(lambda: image.size["height"] > image.size["width"], "the photo")
    for side, across in (("red", -100), ("blue", 100)):
        tablet.tap(f".playset-sides .{side}")
        ActionChains(webkit).move_to_element_with_offset(image, across, 0).click().perform()
        tablet.find(f".playset-marker.{side}")
    tablet.look("editor", scrolls=True)
    tablet.tap("#page button", "Save")
    tablet.find("#page button", "Change the playset")
    tablet.find(".cc-figure image")
    tablet.look("playset", scrolls=True)

    sent = Image.open(io.BytesIO(hub.fetch("/api/playset/picture")[2]))
    assert (sent.size, quarters(sent)) == ((1200, 1600), quarters(ImageOps.exif_transpose(Image.open(photo))))
    assert {ExifTags.Base.Make, ExifTags.IFD.GPSInfo}.isdisjoint(sent.getexif())
