"""Upgrading, going back, a second Pi and uninstalling. So many installs would be too slow in the emulator."""

import subprocess
import sys

import pytest

from machine import stages


@pytest.mark.by_hand
@pytest.mark.parametrize("suite", ["bookworm", "trixie"])
def test_the_life_of_an_install_on_two_pis(suite, can_build, tmp_path):
    root = stages.install(suite, "not-a-pi") / "root"

    # Its network has only loopback.
    assert subprocess.run(["unshare", "--net", stages.HERE / "two-pis", root, tmp_path]).returncode == 0


@pytest.mark.by_hand
@pytest.mark.parametrize(("release", "journal_format"), [("ec844df", "1"), ("aa953e7", "2")])
def test_an_earlier_release_plays_on_after_a_failed_upgrade_and_a_good_one(
    release, journal_format, can_build, tmp_path
):
    earlier = tmp_path / "earlier"
    earlier.mkdir()
    archive = subprocess.check_output(["git", "archive", release], cwd=stages.CHECKOUT)
    subprocess.run(["tar", "--extract", "--directory", earlier], input=archive, check=True)
    # The container has no network, and that release has libraries which this one has dropped.
    pip = [sys.executable, "-m", "pip", "wheel", "--quiet", "--constraint", stages.CHECKOUT / "constraints.txt"]
    subprocess.run([*pip, "--wheel-dir", "wheels", ".[pi]"], cwd=earlier, check=True)
    root = stages.install("bookworm", "pi") / "root"

    command = ["unshare", "--net", stages.HERE / "from-release", root, tmp_path, earlier, journal_format]
    assert subprocess.run(command).returncode == 0
