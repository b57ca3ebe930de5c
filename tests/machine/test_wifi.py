"""The table's own Wi-Fi, with the real NetworkManager on the kernel's simulated radios. See guest/radios."""

import shlex

import pytest

from battlekeep.own_wifi import host
from machine.pi import ready_table

RADIOS = "/opt/machine/radios"
ON_SIEGE = f"{RADIOS} siege"
JOIN = "ssh -o StrictHostKeyChecking=accept-new parent@192.168.1.20 battlekeep-setup join siege 192.168.1.20 | bash"
NETPLAN_FILE = "/etc/netplan/50-cloud-init.yaml"
IMAGERS_WIFI = """
network:
  version: 2
  renderer: NetworkManager
  wifis:
    wlan0:
      dhcp4: true
      access-points: {"Our: house": {password: correct-horse}}
"""
SAVE_CONNECTIONS = "bash -ec 'source common.sh; source release.sh; source wifi.sh; save_netplan_connections'"
BROKERS_CLIENTS = "ss -Htn state established '( sport = :1883 )'"


def wait_for_wifi(pi, profile, on="", seconds=180):
    command = f"{on} nmcli --get-values NAME connection show --active || true"
    pi.until(lambda: profile in pi.run(command).splitlines(), f"{on or 'castle'} to be on {profile}", seconds, 5)


def wait_for_siege(pi, hubs_address):
    def is_there():
        return (
            f"{hubs_address}:1883" in pi.run(BROKERS_CLIENTS).replace("]", "")
            and pi.state()["nodes"]["siege"]["online"]
        )

    pi.until(is_there, f"the second Pi's node to reach the hub at {hubs_address}", 180, step_s=5)


def join_with_tablet(pi):
    """Returns what the tablet's Wi-Fi says of the network."""
    name, password = pi.wifi()
    pi.write("/run/tablet.conf", f'network={{\nssid="{name}"\npsk="{password}"\n}}\n')
    return pi.run(f"{RADIOS} tablet")


def open_scoreboard(pi):
    """By the card's link. Its stream then stays open, as on a tablet."""
    link = f"http://10.42.0.1:8080/pair?token={pi.token}"
    page = pi.run(f"{RADIOS} at tablet busybox wget -q -O - {shlex.quote(link)}")
    pi.run(f"{RADIOS} start tablet-stream tablet busybox wget -q -O /run/stream http://10.42.0.1:8080/api/stream")
    pi.until(lambda: '"game"' in pi.run("cat /run/stream || true"), "the tablet's first state")
    return page


def leave_with_tablet(pi):
    pi.run("systemctl stop tablet-stream; systemctl stop tablet-wifi")


@pytest.mark.by_hand
def test_after_a_power_cut_a_tablet_plays_on_the_tables_own_wifi_and_then_the_table_goes_home(own_machine):
    pi = own_machine
    # An idle node would slow the machine's clock, and this waits for minutes.
    pi.run(f"systemctl stop battlekeep-node; HIDDEN=1 {RADIOS} begin")
    wait_for_wifi(pi, "battlekeep")

    assert {"key_mgmt=WPA2-PSK", "pairwise_cipher=CCMP"} <= set(join_with_tablet(pi).split())
    assert "<title>Battlekeep" in open_scoreboard(pi)

    pi.run(f"HIDDEN=1 {RADIOS} router")
    pi.sleep(host.FIRST_LOOK_AFTER_S + 20)
    log = pi.run("journalctl --unit battlekeep-wifi")
    assert "own Wi-Fi is on" in log
    assert "Looking for a known network" not in log

    leave_with_tablet(pi)
    wait_for_wifi(pi, "home", seconds=host.AFTER_USE_S + 90)
    assert '"game"' in pi.run(f"{RADIOS} at router busybox wget -q -O - http://192.168.1.20:8080/api/state")
    assert pi.wifi()[1] not in pi.run("journalctl; ps -eww -o args; systemctl show 'battlekeep-*'")


@pytest.mark.by_hand
def test_a_second_pi_follows_the_hub_to_its_own_wifi_and_home_and_is_switched_off_with_it(roomy_machine):
    pi = roomy_machine
    pi.use_table(ready_table("two-pis"))
    pi.run(f"systemctl stop battlekeep-node; {RADIOS} begin; {RADIOS} router; {RADIOS} boot_siege")
    pi.start_ssh()
    wait_for_wifi(pi, "home")
    wait_for_wifi(pi, "home", ON_SIEGE)
    said = pi.run(f"{ON_SIEGE} as-on-a-pi runuser --login parent --command {shlex.quote(JOIN)}")
    assert "This Pi is the node siege" in said
    wait_for_siege(pi, "192.168.1.20")

    pi.run("systemctl stop router-wifi router-dhcp")
    wait_for_wifi(pi, "battlekeep", seconds=host.ROUTER_RESTART_S + 90)
    wait_for_siege(pi, "10.42.0.1")

    pi.run(f"{RADIOS} router")
    wait_for_wifi(pi, "home", seconds=host.FIRST_LOOK_AFTER_S + 90)
    wait_for_siege(pi, "192.168.1.20")
    assert pi.wifi()[1] not in said + pi.run(f"journalctl; {ON_SIEGE} journalctl")

    # The second Pi is inside the first, which must stay on to see it go.
    pi.run("systemctl stop battlekeep-switch-off.path")
    assert pi.post("/api/power", {"type": "off"})[0] == 200
    pi.until(lambda: pi.run("systemctl show --value --property ActiveState siege") != "active\n", "siege to stop", 120)
    assert "Switches the Pi off" in pi.run("journalctl --directory /run/siege/root/var/log/journal")


@pytest.mark.by_hand
def test_the_home_wifi_outlasts_a_power_cut_that_empties_netplans_file(own_machine):
    pi = own_machine
    pi.write(NETPLAN_FILE, IMAGERS_WIFI)
    pi.run(f"chmod 600 {NETPLAN_FILE}; netplan generate; cd /opt/battlekeep/current/systemd/lib; {SAVE_CONNECTIONS}")
    pi.run(f"systemctl stop battlekeep-node; KNOWS_HOME=no {RADIOS} begin; {RADIOS} router")
    wait_for_wifi(pi, "netplan-wlan0-Our\\: house")

    pi.run(f": >{NETPLAN_FILE}; sync {NETPLAN_FILE}")
    pi.cut_power()
    pi.boot()
    pi.run(f"systemctl stop battlekeep-node; KNOWS_HOME=no {RADIOS} begin; {RADIOS} router")

    wait_for_wifi(pi, "saved-wlan0-Our\\: house")
    assert '"game"' in pi.run(f"{RADIOS} at router busybox wget -q -O - http://192.168.1.20:8080/api/state")
