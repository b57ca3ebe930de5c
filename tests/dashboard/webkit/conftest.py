"""Debian's WebKitGTK on a virtual screen. It is a recent WebKit, so it cannot show Safari 12's own bugs."""

import os
import subprocess
from pathlib import Path

import pytest
from selenium import webdriver

from support.screens import LANDSCAPE
from support.tools import program, unavailable


@pytest.fixture
def display():
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1280x1024x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as xvfb:
        yield f":{xvfb.stdout.readline().strip()}"
        xvfb.terminate()


@pytest.fixture
def webkit(display, tmp_path):
    """A Selenium driver whose page is the size of a tablet on its side."""
    options = webdriver.WebKitGTKOptions()
    found = next(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser"), None)
    options.binary_location = str(found or unavailable("needs Debian's webkit2gtk-driver"))
    options.add_argument("--automation")
    environment = os.environ | {"DISPLAY": display, "HOME": str(tmp_path), "no_proxy": "*", "NO_AT_BRIDGE": "1"}
    service = webdriver.WebKitGTKService(program("WebKitWebDriver"), env=environment)
    with webdriver.WebKitGTK(options=options, service=service) as driver:
        toolbar_px = driver.execute_script("return outerHeight - innerHeight")
        driver.set_window_size(LANDSCAPE[0], LANDSCAPE[1] + toolbar_px)
        yield driver
        driver.save_screenshot(tmp_path / "last.png")
