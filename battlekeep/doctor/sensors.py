"""What sensing needs: the pin library and its chip, and the I²C bus."""

import re
from collections.abc import Iterator
from importlib.metadata import version
from importlib.util import find_spec

from battlekeep.doctor.finding import Finding
from battlekeep.doctor.machine import Machine
from battlekeep_common.system.errors import CannotRun
from battlekeep_firmware.hardware import pi, vl53l0x
from battlekeep_firmware.sensing.plan import SensingPlan

RPIGPIO_EDGES_BREAK_AT = (6, 6)
REPLACE_RPIGPIO = (
    "Use `--pins lgpio`, or replace it with rpi-lgpio: `pip uninstall RPi.GPIO` if pip installed it, then "
    "`sudo apt install python3-rpi-lgpio`."
)


def check_pins(machine: Machine, library: str) -> Iterator[Finding]:
    try:
        yield Finding("ok", "Pins", f"{_library(machine, library)}, with gpiozero {version('gpiozero')}.")
    except CannotRun as error:
        yield Finding("FAIL", "Pins", str(error))


def _library(machine: Machine, library: str) -> str:
    if library == "rpigpio":
        _, library = pi.import_rpigpio()
    if library != "RPi.GPIO":
        chip, label = pi.header_chip(pi.import_lgpio(), machine.root)
        return f"{library} on gpiochip{chip} ({label})"
    kernel = tuple(map(int, re.findall(r"\d+", machine.read("proc/sys/kernel/osrelease"))[:2]))
    if machine.is_pi_5:
        raise CannotRun(f"The original RPi.GPIO does not run on a Pi 5. {REPLACE_RPIGPIO}")
    if kernel >= RPIGPIO_EDGES_BREAK_AT:
        raise CannotRun(f"The original RPi.GPIO sees no edges on kernel 6.6 and later. {REPLACE_RPIGPIO}")
    return library


def check_i2c(machine: Machine, plan: SensingPlan | None) -> Iterator[Finding]:
    """`plan` is None if this Pi's wiring is unknown. A missing bus or driver is then only a note."""
    ranges = {name: spec for name, spec in plan.inputs.items() if spec.sensor == "range"} if plan else {}
    try:
        if not machine.find("dev/i2c-1"):
            raise CannotRun(vl53l0x.I2C_IS_OFF)
        if find_spec("adafruit_vl53l0x") is None:
            raise CannotRun(vl53l0x.NO_DRIVER)
        answers = vl53l0x.open_bus().scan()
    except CannotRun as error:
        yield Finding("FAIL", "I²C", str(error)) if ranges else Finding("note", "I²C", f"For range sensors: {error}")
        return
    yield Finding("ok", "I²C", f"Bus 1 is on. It answers at: {', '.join(f'{at:#04x}' for at in answers) or 'nothing'}.")
    for name, spec in ranges.items():
        # Until a node has started them, all the sensors are at the factory address.
        places = (vl53l0x.address_of(spec.xshut_pin, len(ranges) == 1), vl53l0x.FACTORY_ADDRESS)
        if found := next((address for address in places if address in answers), None):
            yield Finding("ok", "I²C", f"Something answers at {found:#04x}, where {name} should be.")
        else:
            # It may not be built yet. Only the hub knows whether it has ever worked, and the tablet says so if it has.
            yield Finding(
                "note",
                "I²C",
                f"{name} does not answer. If you have built it, check its wires: 3.3 V (header pin 1), SDA (3), "
                "SCL (5) and ground (6).",
            )
