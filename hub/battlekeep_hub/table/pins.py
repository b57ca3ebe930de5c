"""The Pi's 40-pin header, and a pin as people write it."""

import re

from battlekeep_common.protocol.wiring import FREE_PINS, HEADER_PINS
from battlekeep_common.system.errors import BadInput
from battlekeep_hub.table.model import Inputs
from battlekeep_hub.table.values import shown

GPIO_AT = {place: gpio for gpio, place in HEADER_PINS.items()}
GROUNDS = (6, 9, 14, 20, 25, 30, 34, 39)
POWER = {1: "3.3 V", 17: "3.3 V", 2: "5 V", 4: "5 V"}
I2C_PINS = {2: "SDA", 3: "SCL"}
SERIAL_PINS = (14, 15)
# The GPIOs that have another job, and when each can still be used as an input.
SHARED_PINS = {
    **dict.fromkeys((0, 1), "no HAT is fitted"),
    **dict.fromkeys(I2C_PINS, "nothing uses I2C"),
    **dict.fromkeys(SERIAL_PINS, "the serial port is off"),
}

# The prefixes are gpiozero's, which also calls the header J8.
_PIN = re.compile(r"(?:(gpio|bcm|board|j8:)[ _-]?)?([0-9]{1,4})")


def gpio(value: object, where: str) -> int:
    """The GPIO number of `17`, `"GPIO17"` or `"BOARD11"`."""
    typed = value if isinstance(value, str) else shown(value).removesuffix(".0")
    if not (match := _PIN.fullmatch(typed.strip().lower())):
        raise BadInput(
            f'{where} cannot be {shown(value)}. Give a GPIO number, as 17 or "GPIO17", '
            'or a place on the header, as "BOARD11".'
        )
    number = int(match[2])
    if match[1] in ("board", "j8:"):
        return _gpio_at(number, where)
    if number in HEADER_PINS:
        return number
    remedy = f'If you mean header pin {number}, write "BOARD{number}".' if number in GPIO_AT else "Use one of those."
    raise BadInput(f"{where}: there is no GPIO{number} on the header, which has GPIO0 to GPIO27. {remedy}")


def _gpio_at(place: int, where: str) -> int:
    if place in GPIO_AT:
        return GPIO_AT[place]
    if not 1 <= place <= 40:
        raise BadInput(f'{where}: there is no header pin {place}. Use "BOARD1" to "BOARD40".')
    use = f"{POWER[place]} power" if place in POWER else "ground"
    nearest = min((HEADER_PINS[pin] for pin in FREE_PINS), key=lambda other: abs(other - place))
    remedy = f"If you mean GPIO{place}, write {place}." if place in FREE_PINS else f'Try "BOARD{nearest}".'
    raise BadInput(f"{where}: header pin {place} is {use}, not a GPIO. {remedy}")


def used_pins(inputs: Inputs) -> list[tuple[int, str]]:
    """Each GPIO in use, with its input's name. An input that is switched off uses none."""
    return [
        (pin, name)
        for name, spec in inputs.items()
        for pin in (spec.pin, spec.xshut_pin)
        if spec.enabled and pin is not None
    ]


def range_sensors(inputs: Inputs) -> list[str]:
    return [name for name, spec in inputs.items() if spec.enabled and spec.sensor == "range"]
