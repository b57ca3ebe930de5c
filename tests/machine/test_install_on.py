"""systemd/install-on.sh, from this computer over SSH. pip is slow on an emulated processor."""

import os
import shlex
import subprocess

import pytest

from machine.pi import inputs_of, ready_table
from machine.players import Players
from machine.stages import CHECKOUT
from support.tools import program


def laptop_for(pi, folder):
    """An environment whose `ssh` reaches only that machine, with the parent's key."""
    (folder / "key").write_text(pi.run("cat /home/parent/.ssh/id_ed25519"))
    (folder / "key").chmod(0o600)
    (folder / "config").write_text(
        f"HostName 127.0.0.1\nPort {pi.ports[22]}\nIdentityFile {folder}/key\nIdentityAgent none\nBatchMode yes\n"
        f"UserKnownHostsFile {folder}/hosts\nStrictHostKeyChecking accept-new\n"
    )
    (folder / "ssh").write_text(f'#!/bin/sh\nexec {program("ssh")} -F {shlex.quote(str(folder))}/config "$@"\n')
    (folder / "ssh").chmod(0o755)
    return os.environ | {"PATH": f"{folder}:{os.environ['PATH']}"}


@pytest.mark.by_hand
def test_one_command_installs_a_blank_pi_and_another_restores_the_familys_games(own_machine, tmp_path_factory):
    pi, laptop = own_machine, tmp_path_factory.mktemp("laptop")
    players = Players(pi)
    players.roll("red", 3, 3)
    players.fire("gate")
    pi.run_as_parent("battlekeep backup old.backup && battlekeep-setup uninstall --purge && rm -r battlekeep")
    assert pi.run("find /etc /opt /usr/local /var/lib -name '*battlekeep*' ! -name battlekeep-node.service.d") == ""
    pi.start_ssh()
    table = laptop / "Tom's $(table).toml"
    table.write_text(ready_table("all-on-one-pi"))

    done = subprocess.run(
        ["bash", CHECKOUT / "systemd/install-on.sh", "parent@castle.local", "--table", table.name],
        cwd=laptop,
        env=laptop_for(pi, laptop),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )

    assert done.returncode == 0, done.stdout
    assert "Pins: lgpio on gpiochip1" in " ".join(done.stdout.split())
    assert "ssh -t parent@castle.local sudo reboot" in done.stdout
    assert pi.run("grep -c 'Accepted publickey' /run/sshd.log; find /tmp -name 'battlekeep.*'") == "1\n"
    pi.token, (_, wifi_password) = pi.run("cat /var/lib/battlekeep/token"), pi.wifi()
    card = laptop / "battlekeep-card.svg"
    assert card.read_text() == pi.run("cat /home/parent/battlekeep-card.svg")
    assert (wifi_password in card.read_text(), card.stat().st_mode & 0o777) == (True, 0o600)
    assert not any(secret in done.stdout + pi.run("journalctl") for secret in (pi.token, wifi_password))
    assert pi.game() is None
    assert pi.get("/api/sensors")["nodes"]["castle"]["inputs"].keys() == inputs_of(table.read_text()).keys()

    pi.run_as_parent("battlekeep restore old.backup")

    pi.wait_for_switches()
    players.check_score()
    players.fire("tower-1")


@pytest.mark.by_hand
def test_a_hub_alone_installs_though_sudo_wants_a_password_and_the_output_is_piped(own_machine, tmp_path_factory):
    pi, laptop = own_machine, tmp_path_factory.mktemp("laptop")
    pi.run_as_parent("battlekeep-setup uninstall --purge")
    pi.run("rm /etc/sudoers.d/parent; echo parent:drawbridge | chpasswd")
    pi.start_ssh()
    keyboard, terminal = os.openpty()

    with subprocess.Popen(
        ["bash", CHECKOUT / "systemd/install-on.sh", "parent@castle.local", "hub"],
        cwd=laptop,
        env=laptop_for(pi, laptop),
        stdin=terminal,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as installing:
        printed = b""
        while b"password for parent" not in printed and (more := installing.stdout.read1()):
            printed += more
        os.write(keyboard, b"drawbridge\n")
        log = (printed + installing.stdout.read()).decode()
    os.close(keyboard)
    os.close(terminal)

    assert installing.returncode == 0, log
    assert "Nothing to mend" in log
    assert not any(secret in log for secret in ("drawbridge", pi.run("cat /var/lib/battlekeep/token"), pi.wifi()[1]))
