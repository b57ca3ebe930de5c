"""The suite can be collected on Windows. We have no Windows here, so what it lacks is taken out of this Python."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

PYTEST_WITHOUT_UNIX = """
import os, signal, socket, sys
# These choose their own code by the platform, so they are imported while it is whole.
import asyncio, hypothesis, platformdirs, psutil, pytest

for name in "fcntl grp pty pwd resource syslog termios tty".split():
    sys.modules[name] = None
for module, names in (
    (os, "chown chroot fork getegid geteuid getgid getgroups getuid killpg mkfifo setsid statvfs O_NONBLOCK"),
    (signal, "SIGALRM SIGCONT SIGHUP SIGKILL SIGSTOP SIGUSR1 SIGUSR2"),
    (socket, "AF_UNIX"),
):
    for name in names.split():
        vars(module).pop(name, None)
sys.exit(pytest.main(sys.argv[1:]))
"""


@pytest.mark.long
def test_every_test_is_collected_and_those_that_need_fcntl_skip_with_the_reason(tmp_path):
    chosen = "test_a_sound_pi_has_nothing_to_mend or test_a_guard_is_hit_while_a_hand_is_near"
    flags = ["-q", "-p", "no:cacheprovider", "--basetemp", tmp_path, "-k", chosen]
    result = subprocess.run(
        [sys.executable, "-c", PYTEST_WITHOUT_UNIX, *flags],
        cwd=Path(__file__).parents[1],
        env=os.environ | {"CI": "", "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    assert result.returncode == 0, result.stdout + result.stderr
    assert "needs fcntl, which Windows lacks" in result.stdout
