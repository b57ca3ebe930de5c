"""The installer beside a Pi's own updates: the real apt-get, with its files in a temporary folder and no sources."""

import os
import subprocess
from pathlib import Path

import pytest

from support.tools import program

SCRIPTS = Path(__file__).parents[2] / "systemd"


@pytest.fixture
def apt(tmp_path):
    program("apt-get")
    for folder in ("etc/apt/apt.conf.d", "var/lib/apt/lists/partial", "var/cache/apt/archives/partial", "var/lib/dpkg"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "var/lib/dpkg/status").touch()
    (tmp_path / "apt.conf").write_text(f'Dir "{tmp_path}";\nDir::State::status "{tmp_path}/var/lib/dpkg/status";\n')

    def start(command):
        return subprocess.Popen(
            ["bash", "-euc", f"source lib/common.sh; source lib/system.sh; apt_when_free {command}"],
            cwd=SCRIPTS,
            env=os.environ | {"APT_CONFIG": str(tmp_path / "apt.conf")},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    return start


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "lock"), [("update", "var/lib/apt/lists/lock"), ("install", "var/lib/dpkg/lock-frontend")]
)
def test_it_waits_for_another_update_and_says_so(apt, tmp_path, command, lock):
    with (tmp_path / lock).open("w") as held:
        os.lockf(held.fileno(), os.F_LOCK, 0)
        installer = apt(command)
        assert "busy with other updates" in installer.stdout.readline()
        assert installer.poll() is None

    said, _ = installer.communicate(timeout=60)
    assert installer.returncode == 0, said


def test_any_other_error_is_shown_at_once(apt):
    installer = apt("install no-such-package")

    said, _ = installer.communicate(timeout=60)
    assert installer.returncode == 100
    assert "no-such-package" in said
    assert "busy" not in said
