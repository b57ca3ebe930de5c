"""A check is a test that takes the `machine` fixture. See pi.py for what it can do."""

import contextlib
import os

import pytest

from machine import stages
from machine.pi import DATA, PINS, Pi
from support.tools import program


def pytest_addoption(parser):
    parser.addoption("--cuts", type=int, default=3, help="how many times the power is cut")
    parser.addoption("--seed", type=int, default=1, help="chooses the moments of the cuts")


def pytest_configure(config):
    config.addinivalue_line("markers", "by_hand: too slow for CI. `make machine ARGS='-m by_hand'` runs these")


@pytest.fixture(scope="session")
def can_build():
    if os.geteuid() != 0:
        pytest.exit("Building the emulated machine needs root. Run `sudo make machine`.", returncode=2)
    program("debootstrap")


@pytest.fixture(scope="session")
def image(can_build, pytestconfig):
    program("qemu-system-x86_64"), program("mke2fs")
    with pytestconfig.pluginmanager.get_plugin("capturemanager").global_and_fixture_disabled():
        return stages.disk()


@contextlib.contextmanager
def new_pi(image, folder, **hardware):
    pi = Pi(image, folder, **hardware)
    try:
        pi.boot()
        yield pi
    finally:
        pi.cut_power()
        (folder / "disk").unlink()


@pytest.fixture(scope="session")
def shared_pi(image, tmp_path_factory):
    with new_pi(image, tmp_path_factory.mktemp("machine")) as pi:
        yield pi, pi.run(f"cat {DATA}/table.toml")


@pytest.fixture
def machine(shared_pi):
    """A running Pi, with the table file as installed and every target set.

    A boot is slow, so the checks share it. One that changes anything else changes it back, or takes `own_machine`.
    """
    pi, table = shared_pi
    if not pi.is_on:
        pi.boot()
    if pi.run(f"cat {DATA}/table.toml") != table:
        pi.write(f"{DATA}/table.toml", table)
        pi.run("sync; systemctl restart battlekeep-hub")
    pi.pins = PINS
    pi.until(lambda: not pi.problems(), "the hub to have no problems")
    pi.set_targets()
    return pi


@pytest.fixture
def own_machine(image, tmp_path):
    with new_pi(image, tmp_path) as pi:
        yield pi


@pytest.fixture
def roomy_machine(image, tmp_path):
    """A machine of its own, with memory for a second Pi inside it."""
    with new_pi(image, tmp_path, memory_mb=1024) as pi:
        yield pi


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """Show the machine's logs beside a failure."""
    report = yield
    for pi in getattr(item, "funcargs", {}).values():
        if report.failed and isinstance(pi, Pi):
            report.sections.append(("The machine's console", (pi.folder / "console.log").read_text()[-2000:]))
            with contextlib.suppress(OSError):
                report.sections.append(("The machine's log", pi.run("journalctl --boot --lines 60 --no-hostname")))
    return report
