import os

import pytest
from hypothesis import HealthCheck, settings

from support.command import battlekeep  # noqa: F401
from support.hub import LAN_NAME, RunningHub
from support.machine_clock import MachineClock
from support.mqtt import Mosquitto
from support.processes import HubProcess
from support.tools import program

# `make machine` runs these.
collect_ignore = ["machine"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _no_settings_from_the_environment():
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith("BATTLEKEEP_") or name in ("NOTIFY_SOCKET", "WATCHDOG_USEC"):
                patch.delenv(name)
        yield


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark browser tests and long tests as slow, before `-m` picks the tests to run."""
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker(pytest.mark.browser)
        if item.get_closest_marker("browser") or item.get_closest_marker("long"):
            item.add_marker(pytest.mark.slow)
    # Long tests go first, so that a parallel run does not end with one process still busy.
    items.sort(key=lambda item: not item.get_closest_marker("long"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"In CI no test may skip: {report.longrepr}"
    return report


@pytest.fixture
def hub(tmp_path):
    running = RunningHub(tmp_path / "data", clock=MachineClock()).start()
    yield running
    running.close()


@pytest.fixture
def hub_process(tmp_path):
    process = HubProcess(tmp_path / "data", log=tmp_path / "hub.log").start()
    yield process
    process.kill()


@pytest.fixture
def mosquitto(tmp_path):
    broker = Mosquitto(tmp_path).start()
    yield broker
    broker.stop()


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args):
    # Browsers trust localhost more than a hub on Wi-Fi, so the tests use a made-up name. No other name resolves.
    hosts = f"MAP {LAN_NAME} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    return browser_type_launch_args | {
        # The headless shell is Chromium without its windows, and opens a page with far less work.
        "executable_path": program("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"),
        "args": [f"--host-resolver-rules={hosts}", "--disable-quic", "--no-proxy-server", "--disable-gpu"],
    }
