"""The VL53L0X, through Adafruit's driver. The driver's buffer is shared, so one thread must read all sensors."""

import contextlib
import math
from typing import Any

from battlekeep_common.system.errors import CannotRun
from battlekeep_firmware.hardware.base import no_permission

FACTORY_ADDRESS = 0x29
# A sensor with no XSHUT pin cannot be switched off, so it moves here when others need the factory address to start.
ASIDE_ADDRESS = 0x2A
FIRST_XSHUT_ADDRESS = 0x30
NO_TARGET_MM = 8190
# Adafruit's driver never reads the status that comes with each reading, though empty air can read as a few
# millimetres. The meanings are those of ST's own API. Any other status means that there is no target.
RANGE_STATUS_REGISTER = 0x14
GOOD_STATUS = 11
VERY_NEAR_STATUSES = (8, 10)
HARDWARE_FAULT_STATUSES = (1, 2, 3)
IO_TIMEOUT_S = 0.25
DRIVER_ERRORS = (OSError, RuntimeError, ValueError)
NO_DRIVER = "The range sensor's driver is not installed. Run `pip install adafruit-circuitpython-vl53l0x`."
I2C_IS_OFF = "I²C is switched off. Run `sudo raspi-config nonint do_i2c 0`."


def address_of(xshut_pin: int | None, alone: bool) -> int:
    """Where a running sensor answers. It follows from the pin, so that no two sensors can be given the same."""
    if xshut_pin is not None:
        return FIRST_XSHUT_ADDRESS + xshut_pin
    return FACTORY_ADDRESS if alone else ASIDE_ADDRESS


def open_bus() -> Any:
    """I²C bus 1, without `import board`, which wants a GPIO library of its own."""
    try:
        from adafruit_blinka.microcontroller.generic_linux.i2c import I2C
    except ImportError:
        raise CannotRun(NO_DRIVER) from None

    class Bus(I2C):  # type: ignore[misc]
        def try_lock(self) -> bool:
            return True

        def unlock(self) -> None:
            """No lock is needed, because only one thread uses the bus."""

    try:
        return Bus(1)
    except PermissionError:
        raise no_permission("/dev/i2c-1", "i2c") from None
    except RuntimeError:
        raise CannotRun(I2C_IS_OFF) from None


class Vl53l0x:
    def __init__(self, bus: Any, xshut_pin: int | None, alone: bool) -> None:
        try:
            from adafruit_vl53l0x import VL53L0X
        except ImportError:
            raise CannotRun(NO_DRIVER) from None

        # A sensor keeps its address until it loses power. One with no XSHUT pin may still have the last run's.
        moved = xshut_pin is None and _answers(bus, ASIDE_ADDRESS)
        found = ASIDE_ADDRESS if moved else FACTORY_ADDRESS
        self._driver = VL53L0X(bus, found, io_timeout_s=IO_TIMEOUT_S)
        self._bus, self._address = bus, address_of(xshut_pin, alone)
        if self._address != found:
            self._driver.set_address(self._address)
        self._driver.start_continuous()

    def read(self) -> float | None:
        if not self._driver.data_ready:
            return None
        # The status comes first, because `read_range` lets the sensor go on to its next reading.
        status = self._range_status()
        mm: int = self._driver.read_range()
        if status in HARDWARE_FAULT_STATUSES:
            raise CannotRun(
                f"The range sensor reports a hardware fault (status {status}). Check its 3.3 V wire, or replace it."
            )
        if status in VERY_NEAR_STATUSES:
            return 0
        return mm if status == GOOD_STATUS and mm < NO_TARGET_MM else math.inf

    def _range_status(self) -> int:
        register = bytearray(1)
        self._bus.writeto(self._address, bytes([RANGE_STATUS_REGISTER]))
        self._bus.readfrom_into(self._address, register)
        return (register[0] & 0x78) >> 3

    def close(self) -> None:
        with contextlib.suppress(*DRIVER_ERRORS):
            self._driver.stop_continuous()


def _answers(bus: Any, address: int) -> bool:
    try:
        bus.readfrom_into(address, bytearray(1))
    except OSError:
        return False
    return True
