"""This Pi's network, as nmcli, iw, ip and ss show and change it. No password passes through here."""

import enum
import json
import os
import re
import subprocess
from dataclasses import dataclass

from battlekeep.own_wifi import BROKER_PORT, HUB_ADDRESS, PROFILE

DNS_PORT = 53
TLS_BROKER_PORT = 8883
JOIN_TIMEOUT_S = 30
COMMAND_TIMEOUT_S = 60


class NetworkError(Exception):
    """A command failed, or the Pi has no radio that it may use."""


class Place(enum.Enum):
    OWN_WIFI = enum.auto()
    KNOWN_NETWORK = enum.auto()
    """Any other Wi-Fi, or a cable."""
    NOWHERE = enum.auto()


@dataclass(frozen=True)
class Station:
    """A tablet, phone or node that has joined the table's own Wi-Fi."""

    mac: str
    uses_broker: bool = False
    uses_pi: bool = False
    """It has the scoreboard open, or SSH, or anything else but the broker."""


@dataclass(frozen=True)
class _Device:
    name: str
    kind: str
    state: str
    profile: str


class Network:
    def place(self) -> Place:
        connected = [one for one in _devices() if one.state.startswith("connected")]
        if any(one.profile == PROFILE for one in connected):
            return Place.OWN_WIFI
        return Place.KNOWN_NETWORK if connected else Place.NOWHERE

    def start_own_wifi(self) -> None:
        """The hub's Pi makes it, and another Pi joins it: their profiles differ."""
        _run("nmcli", "--wait", str(JOIN_TIMEOUT_S), "connection", "up", "id", PROFILE, "ifname", _radio())

    def stop_own_wifi(self) -> None:
        _run("nmcli", "connection", "down", "id", PROFILE)

    def sees_own_wifi(self) -> bool:
        return _setting("ssid", "id", PROFILE) in _scan()

    def join_known_wifi(self) -> None:
        """Try each known network that may be in range. NetworkManager itself gives up after a few failures."""
        in_range = _scan()
        for uuid, kind, automatic in _rows("--fields", "UUID,TYPE,AUTOCONNECT", "connection"):
            if (kind, automatic) != ("802-11-wireless", "yes"):
                continue
            # A scan need not name a hidden network, so the only sure test is to try it.
            may_be_here = _setting("ssid", "uuid", uuid) in in_range or _setting("hidden", "uuid", uuid) == "yes"
            if may_be_here and self.place() is Place.NOWHERE:
                _run("nmcli", "--wait", str(JOIN_TIMEOUT_S), "connection", "up", "uuid", uuid, check=False)

    def stations(self) -> list[Station]:
        radio = _radio()
        macs = re.findall(r"^Station (\S+)", _run("iw", "dev", radio, "station", "dump"), re.MULTILINE)
        neighbours = json.loads(_run("ip", "-json", "-4", "neighbour", "show", "dev", radio))
        mac_at = {one["dst"]: one.get("lladdr") for one in neighbours}
        ports: dict[str | None, set[int]] = {mac: set() for mac in macs}
        for (host, port), (peer, _) in _tcp_connections():
            if host == HUB_ADDRESS and mac_at.get(peer) in ports:
                ports[mac_at[peer]].add(port)
        return [Station(mac, BROKER_PORT in ports[mac], bool(ports[mac] - {BROKER_PORT, DNS_PORT})) for mac in macs]

    def reaches_broker(self) -> bool:
        return any(port in (BROKER_PORT, TLS_BROKER_PORT) for _, (_, port) in _tcp_connections())


def _devices() -> list[_Device]:
    rows = _rows("--fields", "DEVICE,TYPE,STATE,CONNECTION", "device")
    return [_Device(*row) for row in rows if row[1] in ("wifi", "ethernet")]


def _radio() -> str:
    radios = [one for one in _devices() if one.kind == "wifi" and one.state != "unmanaged"]
    if not radios:
        raise NetworkError("NetworkManager has no Wi-Fi radio, so the table's own Wi-Fi is off.")
    if not (usable := [one for one in radios if one.state != "unavailable"]):
        raise NetworkError(
            "The Wi-Fi radio is off. Raspberry Pi OS keeps it off until it knows your country: "
            "set that in `sudo raspi-config`, under Localisation Options."
        )
    return min(usable, key=lambda one: (one.profile != PROFILE, one.name)).name


def _scan() -> set[str]:
    return {
        row[0] for row in _rows("--fields", "SSID", "device", "wifi", "list", "ifname", _radio(), "--rescan", "yes")
    }


def _setting(name: str, *profile: str) -> str:
    return _run("nmcli", "--get-values", f"802-11-wireless.{name}", "connection", "show", *profile).removesuffix("\n")


def _tcp_connections() -> list[list[tuple[str, int]]]:
    """The near and the far end of each, as an address and a port."""
    lines = _run("ss", "--no-header", "--numeric", "--tcp", "state", "established").splitlines()
    ends = [[end.rpartition(":") for end in line.split()[2:4]] for line in lines]
    return [[(host.strip("[]").removeprefix("::ffff:"), int(port)) for host, _, port in pair] for pair in ends]


def _rows(*arguments: str) -> list[list[str]]:
    """nmcli's table. A colon or backslash inside a field keeps the backslash before it."""
    lines = _run("nmcli", "--terse", *arguments).splitlines()
    return [re.findall(r"((?:\\.|[^:\\])*):", f"{line}:") for line in lines]


def _run(*command: str, check: bool = True) -> str:
    try:
        done = subprocess.run(
            command,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env=os.environ | {"LC_ALL": "C.UTF-8"},
            timeout=COMMAND_TIMEOUT_S,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise NetworkError(f"Could not run {command[0]}: {error}") from None
    if check and done.returncode:
        raise NetworkError(f"`{' '.join(command)}` failed: {done.stderr.strip()}")
    return done.stdout
