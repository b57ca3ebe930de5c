"""A Raspberry Pi's own pins, through the library that was asked for and no other."""

import contextlib
import importlib
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Literal

from battlekeep_common.protocol.wiring import InputSpec
from battlekeep_common.system.errors import CannotRun
from battlekeep_firmware.hardware import lgpio_factory, vl53l0x
from battlekeep_firmware.hardware.base import Hardware, RangeSensor, no_permission

HEADER_LABELS = ("pinctrl-bcm2835", "pinctrl-bcm2711", "pinctrl-rp1")
OR_MOCK = "With no Pi, use `--pins mock`."
LONGEST_DELAY_S = 30.0


class PiHardware(Hardware):
    # A pull-up of 50 kΩ takes some milliseconds to charge a capacitor across the switch.
    settle_s = 0.02

    def __init__(self, factory: Any, description: str) -> None:
        super().__init__(factory, description)
        self._bus: Any = None
        self._clock_offset_s = 0.0

    def open_range(self, name: str, spec: InputSpec, alone: bool) -> RangeSensor:
        if self._bus is None:
            self._bus = vl53l0x.open_bus()
        return vl53l0x.Vl53l0x(self._bus, spec.xshut_pin, alone)

    def edge_time(self, ticks: float) -> float:
        # lgpio does not promise which clock stamps an edge. If it is another clock, shift its times to ours.
        now = time.monotonic()
        if not 0 <= now - (ticks + self._clock_offset_s) < LONGEST_DELAY_S:
            self._clock_offset_s = 0.0 if 0 <= now - ticks < LONGEST_DELAY_S else now - ticks
        return ticks + self._clock_offset_s


def open_lgpio(root: Path = Path("/")) -> PiHardware:
    chip, label = header_chip(import_lgpio(), root)
    factory = _open_checked(lambda: lgpio_factory.open_factory(chip), "lgpio")
    if factory.chip != chip:
        factory.close()
        raise CannotRun(
            f"This gpiozero opens gpiochip{factory.chip} when asked for gpiochip{chip}. "
            "Run `pip install --upgrade 'gpiozero>=2.0.1.post3'`."
        )
    return PiHardware(factory, f"lgpio on gpiochip{chip} ({label})")


def open_rpigpio() -> PiHardware:
    factory_class, library = import_rpigpio()
    return PiHardware(_open_checked(factory_class, library), library)


def import_rpigpio() -> tuple[Any, Literal["RPi.GPIO", "rpi-lgpio"]]:
    """gpiozero's factory class for the module `RPi.GPIO`, and which of two libraries has provided that module."""
    try:
        with _folder_for_lgpio_pipe():
            rpigpio = importlib.import_module("gpiozero.pins.rpigpio")
    except ImportError:
        raise CannotRun(f"RPi.GPIO is not installed. On a Pi, run {_apt('python3-rpi-lgpio')}. {OR_MOCK}") from None
    except RuntimeError as error:
        raise CannotRun(f"RPi.GPIO does not run here ({error}). On a Pi, use `--pins lgpio`. {OR_MOCK}") from None
    # rpi-lgpio copies the original's name and version number, but only it imports lgpio.
    return rpigpio.RPiGPIOFactory, "rpi-lgpio" if hasattr(rpigpio.GPIO, "lgpio") else "RPi.GPIO"


def import_lgpio() -> Any:
    try:
        with _folder_for_lgpio_pipe():
            import lgpio
    except ImportError:
        raise CannotRun(f"lgpio is not installed. On a Pi, run {_apt('python3-lgpio')}. {OR_MOCK}") from None
    return lgpio


def _apt(package: str) -> str:
    return f"`sudo apt install {package}` and make the venv with `--system-site-packages`"


@contextlib.contextmanager
def _folder_for_lgpio_pipe() -> Iterator[None]:
    """Importing lgpio makes a pipe in the working folder, which may be read-only or hold a running node's pipe."""
    before = os.getcwd()
    try:
        # /dev/shm stays writable when the SD card does not.
        with tempfile.TemporaryDirectory(dir="/dev/shm" if os.access("/dev/shm", os.W_OK) else None) as scratch:
            os.chdir(scratch)
            try:
                yield
            finally:
                # Under `sudo -u`, the folder that we started in may be closed to us.
                os.chdir(before if os.access(before, os.X_OK) else os.sep)
    except OSError as error:
        raise CannotRun(f"lgpio cannot make its pipe ({error.strerror}). Set TMPDIR to a writable folder.") from None


def header_chip(lgpio: Any, root: Path) -> tuple[int, str]:
    """The number and label of the chip behind the 40-pin header. The number differs between models and kernels."""
    numbers = (path.name.removeprefix("gpiochip") for path in (root / "dev").glob("gpiochip*"))
    locked = False
    for number in sorted(int(number) for number in numbers if number.isdigit()):
        locked |= not os.access(root / f"dev/gpiochip{number}", os.R_OK | os.W_OK)
        with contextlib.suppress(lgpio.error):
            handle = lgpio.gpiochip_open(number)
            try:
                _, _, _, label = lgpio.gpio_get_chip_info(handle)
            finally:
                lgpio.gpiochip_close(handle)
            if label in HEADER_LABELS:
                return number, label
    if locked:
        raise no_permission("/dev/gpiochip*", "gpio")
    raise CannotRun(f"No GPIO chip here is a Raspberry Pi's header. {OR_MOCK}")


def _open_checked(make: Callable[[], Any], library: str) -> Any:
    factory = None
    try:
        factory = make()
        # Fail now if the board is unknown. gpiozero would only look it up when the first pin is opened.
        _ = factory.board_info
    except Exception as error:
        if factory is not None:
            factory.close()
        raise CannotRun(f"{library} cannot use the pins ({error}). Run `battlekeep doctor`. {OR_MOCK}") from None
    return factory
