"""Whether the Pi uses any of the table's pins for something else, now or from its next boot."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from battlekeep.doctor.finding import Finding
from battlekeep.doctor.machine import Machine

SERIAL_PINS, HAT_PINS = {14, 15}, {0, 1}
# Pins that the ready table `one-pi` may use. If this Pi's wiring is unknown, only these are worth a note.
USUAL_PINS = frozenset(range(4, 14))


class Holder(NamedTuple):
    state: str
    pins: set[int]
    remedy: str


def check_shared_pins(machine: Machine, used: frozenset[int] | None) -> Iterator[Finding]:
    """`used` is None if this Pi's wiring is unknown."""
    taken: set[int] = set()
    for holder in _holders(machine):
        if wanted := holder.pins & (USUAL_PINS if used is None else used):
            taken |= holder.pins
            text = f"{holder.state}, and holds {_named(wanted)}. Use other pins, or {holder.remedy} and reboot."
            yield Finding("note" if used is None else "FAIL", "Pins", text)
    if free := (used or frozenset()) & (SERIAL_PINS | HAT_PINS) - taken:
        yield Finding("ok", "Pins", f"Neither the serial port nor a HAT holds {_named(free)}.")
    if free & HAT_PINS and _setting(machine, "force_eeprom_read") != "0":
        remedy = "Add force_eeprom_read=0 to /boot/firmware/config.txt."
        yield Finding("note", "Pins", f"At each boot the Pi looks for a HAT on GPIO0 and GPIO1. {remedy}")


def _holders(machine: Machine) -> Iterator[Holder]:
    if machine.find("dev/spidev0.*"):
        yield Holder("SPI is on", {7, 8, 9, 10, 11}, _switch_off("do_spi"))
    if machine.find("sys/bus/w1/devices/w1_bus_master*"):
        yield Holder("1-Wire is on", {4}, _switch_off("do_onewire"))
    if machine.find("dev/i2c-1"):
        yield Holder("I²C is on", {2, 3}, _switch_off("do_i2c"))
    if _serial_port_is_on(machine):
        yield Holder("The serial port is on", SERIAL_PINS, _switch_off("do_serial_cons", "do_serial_hw"))
    if machine.find("proc/device-tree/hat"):
        yield Holder("A HAT is fitted", HAT_PINS, "take it off")
    if _setting(machine, "dtparam=i2c_vc") == "on":
        yield Holder("I²C bus 0 is on", HAT_PINS, "remove dtparam=i2c_vc=on from /boot/firmware/config.txt")


def _serial_port_is_on(machine: Machine) -> bool:
    if machine.is_pi_5:
        # On a Pi 5, serial0 is a separate debug socket. The header's port is ttyAMA0.
        return bool(machine.find("dev/ttyAMA0")) or _setting(machine, "dtparam=uart0") == "on"
    has_console = "console=serial0" in _boot_file(machine, "cmdline.txt")
    return bool(machine.find("dev/serial0")) or has_console or _setting(machine, "enable_uart") == "1"


def _setting(machine: Machine, name: str) -> str | None:
    """Its last value in config.txt, whichever model's [section] that is in."""
    values: list[str] = re.findall(rf"^{name}=(\w+)", _boot_file(machine, "config.txt"), re.MULTILINE)
    return values[-1] if values else None


def _boot_file(machine: Machine, name: str) -> str:
    return machine.read(f"boot/firmware/{name}") or machine.read(f"boot/{name}")


def _switch_off(*settings: str) -> str:
    return "run " + ", ".join(f"`sudo raspi-config nonint {setting} 1`" for setting in settings)


def _named(pins: set[int] | frozenset[int]) -> str:
    return ", ".join(f"GPIO{pin}" for pin in sorted(pins))
