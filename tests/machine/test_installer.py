"""Upgrading, going back, a second Pi and uninstalling. So many installs would be too slow in the emulator."""

import subprocess

import pytest

from machine import stages


@pytest.mark.by_hand
@pytest.mark.parametrize("suite", ["bookworm", "trixie"])
def test_the_life_of_an_install_on_two_pis(suite, can_build, tmp_path):
    root = stages.install(suite, "not-a-pi") / "root"

    # Its network has only loopback.
    assert subprocess.run(["unshare", "--net", stages.HERE / "two-pis", root, tmp_path]).returncode == 0
