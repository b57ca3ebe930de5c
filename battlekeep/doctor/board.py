"""The Pi itself: its model, its name, its power and this user's groups."""

import contextlib
import re
import subprocess
from collections.abc import Iterator

from battlekeep.doctor.finding import Finding
from battlekeep.doctor.machine import Machine

SERVICE_USER = "battlekeep"
UNDER_VOLTAGE_NOW = 1 << 0
UNDER_VOLTAGE_SINCE_BOOT = 1 << 16
BETTER_SUPPLY = "Use the official power supply and a short cable: a sagging one corrupts SD cards."


def check_model(machine: Machine) -> Iterator[Finding]:
    yield Finding("ok", "Machine", f"{machine.model}.")
    if machine.bits < 64:
        yield Finding(
            "note", "Machine", "This is a 32-bit system, for which some libraries have no wheel. Install 64-bit Pi OS."
        )


def check_groups(machine: Machine) -> Iterator[Finding]:
    """For the user who runs this command, and for the installed services' user if there is one."""
    users = {row[0]: row[2] for row in _rows(machine, "etc/passwd")}
    me = next((user for user, uid in users.items() if uid == str(machine.uid)), str(machine.uid))
    groups = {row[0]: row for row in _rows(machine, "etc/group")}
    if machine.uid == 0:
        yield Finding("ok", "Groups", "root needs none.")
    for user in sorted({me} - {"root", "0"} | {SERVICE_USER} & users.keys()):
        for name in ("gpio", "i2c"):
            if name not in groups:
                yield Finding("FAIL", "Groups", f"There is no group {name}. Use Raspberry Pi OS, which makes it.")
                continue
            listed = user in groups[name][3].split(",")
            if groups[name][2] in map(str, machine.gids) if user == me else listed:
                yield Finding("ok", "Groups", f"{user} is in {name}.")
            elif listed:
                yield Finding("FAIL", "Groups", f"{user} joined {name} after this login began. Log in again.")
            else:
                remedy = f"Run `sudo adduser {user} {name}`, and restart the Pi."
                yield Finding("FAIL", "Groups", f"{user} is not in {name}. {remedy}")


def check_name(machine: Machine) -> Iterator[Finding]:
    """Avahi shows the name that it announces in its process title, so this asks nothing of the network."""
    host = machine.read("proc/sys/kernel/hostname").partition(".")[0].lower()
    titles = "\n".join(machine.read(path) for path in machine.find("proc/[0-9]*/cmdline"))
    if not (match := re.search(r"^avahi-daemon: running \[(.+?)\]", titles, re.MULTILINE)):
        return
    if re.fullmatch(rf"{re.escape(host)}-\d+\.local", match[1].lower()):
        yield Finding(
            "FAIL",
            "Name",
            f"Avahi has renamed this machine to {match[1]}, so {host}.local no longer finds it. Run `sudo systemctl "
            f"restart avahi-daemon`. If the new name comes back, another machine is called {host}: rename that one.",
        )
    else:
        yield Finding("ok", "Name", f"Avahi announces this machine as {match[1]}.")


def check_power(machine: Machine) -> Iterator[Finding]:
    flags = _throttle_flags(machine)
    if flags is None:
        yield Finding("skip", "Power", "The voltage cannot be read. Try `sudo vcgencmd get_throttled`: 0x0 is good.")
    elif flags & UNDER_VOLTAGE_NOW:
        yield Finding("FAIL", "Power", f"Under-voltage now. {BETTER_SUPPLY}")
    elif flags & UNDER_VOLTAGE_SINCE_BOOT:
        yield Finding("FAIL", "Power", f"Under-voltage since the Pi started. {BETTER_SUPPLY}")
    else:
        yield Finding("ok", "Power", "No under-voltage.")


def _rows(machine: Machine, path: str) -> list[list[str]]:
    return [row for line in machine.read(path).splitlines() if len(row := line.split(":")) >= 4]


def _throttle_flags(machine: Machine) -> int | None:
    """The Pi's under-voltage flags. The kernel's alarm is tried last, because it forgets an earlier dip."""
    reports = [machine.read(path) for path in machine.find("sys/devices/platform/soc*/*firmware/get_throttled")]
    with contextlib.suppress(OSError, subprocess.SubprocessError):
        command = [str(machine.root / "usr/bin/vcgencmd"), "get_throttled"]
        reports.append(subprocess.run(command, capture_output=True, text=True, timeout=3, check=True).stdout)
    reports += (
        machine.read(name.with_name("in0_lcrit_alarm"))
        for name in machine.find("sys/class/hwmon/*/name")
        if machine.read(name) == "rpi_volt"
    )
    matches = (re.fullmatch(r"(?:throttled=)?(?:0x)?([0-9a-f]+)", report.strip()) for report in reports)
    return next((int(match[1], 16) for match in matches if match), None)
