"""Upgrading, going back, a second Pi and uninstalling. So many installs would be too slow in the emulator."""

import subprocess
import sys

import pytest

from machine import stages

FIRST_RELEASE = "ec844df"


@pytest.mark.by_hand
@pytest.mark.parametrize("suite", ["bookworm", "trixie"])
def test_the_life_of_an_install_on_two_pis(suite, can_build, tmp_path):
    root = stages.install(suite, "not-a-pi") / "root"

    # Its network has only loopback.
    assert subprocess.run(["unshare", "--net", stages.HERE / "two-pis", root, tmp_path]).returncode == 0


@pytest.mark.by_hand
def test_a_failed_upgrade_leaves_the_first_release_a_journal_that_it_can_open(can_build, tmp_path):
    first = tmp_path / "first"
    first.mkdir()
    archive = subprocess.check_output(["git", "archive", FIRST_RELEASE], cwd=stages.CHECKOUT)
    subprocess.run(["tar", "--extract", "--directory", first], input=archive, check=True)
    # The container has no network, and that release has libraries which this one has dropped.
    pip = [sys.executable, "-m", "pip", "wheel", "--quiet", "--constraint", stages.CHECKOUT / "constraints.txt"]
    subprocess.run([*pip, "--wheel-dir", "wheels", ".[pi]"], cwd=first, check=True)
    root = stages.install("bookworm", "pi") / "root"

    command = ["unshare", "--net", stages.HERE / "from-first-release", root, tmp_path, first]
    assert subprocess.run(command).returncode == 0
