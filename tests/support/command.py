"""Runs the `battlekeep` command in this process, which saves starting Python for each call."""

import signal
import subprocess
import sys

import pytest

from battlekeep.cli import main


@pytest.fixture
def battlekeep(capsys, monkeypatch):
    """`battlekeep("check", path)` returns what `support.processes.run` would. For commands that end by themselves."""

    def run(*arguments, **environment):
        capsys.readouterr()
        with monkeypatch.context() as patch:
            patch.setattr(sys, "argv", ["battlekeep", *map(str, arguments)])
            patch.setattr(signal, "signal", lambda *_: None)
            for name, value in environment.items():
                patch.setenv(name, value)
            with pytest.raises(SystemExit) as ended:
                main()
        return subprocess.CompletedProcess(arguments, ended.value.code or 0, *capsys.readouterr())

    return run
