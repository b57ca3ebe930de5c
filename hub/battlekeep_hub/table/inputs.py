"""Reads a node's inputs from the table file, and checks that they can all be wired to one Pi."""

import re
from typing import Any

import msgspec

from battlekeep_common.protocol.messages import MAX_PAYLOAD_BYTES, encode
from battlekeep_common.protocol.wiring import FREE_PINS, InputSpec
from battlekeep_common.system.errors import BadInput
from battlekeep_hub.games.playset.pieces import ARMIES, FIGURES, TARGETS, WALKERS
from battlekeep_hub.table.model import Inputs
from battlekeep_hub.table.pins import I2C_PINS, gpio, range_sensors, used_pins
from battlekeep_hub.table.values import flag, named_section, normalise_word, number, section, shown, whole_number, word

_LONGEST_DIGEST = "0" * 128


def read_node(value: object, node: str) -> Inputs:
    heading = f"A node has only inputs, under the heading [nodes.{node}.inputs]."
    typed = section(value, f"nodes.{node}", ("inputs",), lambda _: heading).get("inputs", {})
    inputs = {
        name: read_input(item, node, name)
        for name, item in named_section(typed, f"nodes.{node}.inputs", "input").items()
    }
    _check_pins(inputs, node)
    _check_bus(inputs, node)
    _check_size(inputs, node)
    return inputs


def _check_pins(inputs: Inputs, node: str) -> None:
    for name, spec in inputs.items():
        if spec.enabled and spec.sensor != "range" and spec.pin is None:
            raise BadInput(
                f"{node}.{name} has no pin. Switch it off with enabled = false, or give it {_free_pins(inputs)}."
            )
    holders: dict[int, str] = {}
    for pin, name in used_pins(inputs):
        if pin in holders:
            raise BadInput(
                f"{node}.{name} and {node}.{holders[pin]} both use GPIO{pin}. Give one of them {_free_pins(inputs)}."
            )
        holders[pin] = name


def _check_bus(inputs: Inputs, node: str) -> None:
    ranged = range_sensors(inputs)
    for pin, name in used_pins(inputs):
        if ranged and pin in I2C_PINS:
            raise BadInput(
                f"{node}.{name} uses GPIO{pin}, which the range sensor {node}.{ranged[0]} needs for I2C. "
                f"Give it {_free_pins(inputs)}."
            )
    lacking = [f"{node}.{name}" for name in ranged if inputs[name].xshut_pin is None]
    if len(ranged) > 1 and lacking:
        raise BadInput(
            f"{node} has {len(ranged)} range sensors, so each needs an xshut_pin to tell it from the others. "
            f"Give {' and '.join(lacking[:3])} {_free_pins(inputs)}."
        )


def _check_size(inputs: Inputs, node: str) -> None:
    resolved = {name: spec.resolved() for name, spec in inputs.items()}
    size = len(encode({"digest": _LONGEST_DIGEST, "inputs": resolved, "watch": False}))
    if size > MAX_PAYLOAD_BYTES:
        raise BadInput(
            f"{node} has {len(inputs)} inputs, which take {size} bytes to send to it, and the limit is 16 KiB. "
            "Remove those that are switched off, or move some to another node."
        )


def _free_pins(inputs: Inputs) -> str:
    held = {pin for pin, _ in used_pins(inputs)}
    free = [str(pin) for pin in FREE_PINS if pin not in held]
    return f"a free pin: {', '.join(free[:3])}" if free else "a pin on another node, since this one is full"


INPUT_KEYS = InputSpec.__struct_fields__
SENSORS = ("switch", "tilt", "range")
ROLES = ("figures", "guards", "weapon", "button")
MAX_HOLD_MS = 60_000
# The VL53L0X sees 2 m at the very best.
MAX_NEAR_MM = 2000

_KEY_HINTS = {
    key: f'Did you mean "{meant}"?'
    for meant, keys in {
        "sensor": ("type", "kind"),
        "pin": ("gpio", "bcm"),
        "hold_ms": ("debounce", "debounce_ms", "bounce_time"),
        "near_mm": ("distance", "threshold"),
    }.items()
    for key in keys
} | {"disabled": "To switch it off, write enabled = false."}


def read_input(value: object, node: str, name: str) -> InputSpec:
    where = f"{node}.{name}"
    typed = section(value, where, INPUT_KEYS, _KEY_HINTS.get)
    if "sensor" not in typed:
        raise BadInput(f'{where} does not say what it is. Add sensor = "switch", "tilt" or "range".')
    sensor = word(typed["sensor"], f"{where}.sensor", SENSORS)
    for key in ("pin",) if sensor == "range" else ("near_mm", "xshut_pin"):
        if key in typed:
            remedy = "It is wired to I2C: remove it, or write xshut_pin." if sensor == "range" else "Remove it."
            raise BadInput(f"{where} is a {sensor} sensor, which has no {key}. {remedy}")
    fields = {key: _read_field(key, item, f"{where}.{key}", sensor) for key, item in typed.items()}
    spec = msgspec.convert(fields, InputSpec)
    _check_role(spec, where, name)
    return spec.with_defaults()


def _read_field(key: str, value: object, where: str, sensor: str) -> Any:
    match key:
        case "pin" | "xshut_pin":
            return gpio(value, where)
        case "set_level":
            return word(value, where, ("far", "near") if sensor == "range" else ("low", "high"))
        case "hold_ms":
            return number(value, where, 0, MAX_HOLD_MS)
        case "near_mm":
            return whole_number(value, where, 1, MAX_NEAR_MM)
        case "enabled":
            return flag(value, where)
        case "figures":
            return _figures(value, where)
        case "guards" | "weapon":
            return word(value, where, ARMIES)
        case "button":
            return word(value, where, ("roll", "miss"))
    return sensor


def _figures(value: object, where: str) -> list[str]:
    figures: list[str] = []
    for typed in value if isinstance(value, list) else [value]:
        if isinstance(typed, str) and len(parts := tuple(re.findall(r"[^,\s]+", typed))) > 1 and "," in typed:
            raise BadInput(f"{where} has several figures in one pair of quotes. Write {_figures_line(parts[:3])}.")
        if isinstance(typed, str) and (thrown := TARGETS.get(normalise_word(typed))):
            raise BadInput(f"{where}: {shown(typed)} is a target, not a figure. Write {_figures_line(thrown)}.")
        if (figure := word(typed, where, FIGURES)) in figures:
            raise BadInput(f'{where} has "{figure}" twice. Remove one, or name the other figure.')
        figures.append(figure)
    if len({figure.partition("-")[0] for figure in figures}) > 1:
        raise BadInput(f"{where} has figures of both armies. Give each army's figures an input of their own.")
    return figures


def _check_role(spec: InputSpec, where: str, name: str) -> None:
    roles = [role for role in ROLES if getattr(spec, role)]
    if len(roles) > 1:
        raise BadInput(f"{where} has {' and '.join(roles)}, but an input stands for one thing. Keep one of them.")
    if not roles:
        usual = TARGETS.get(name) or ((name,) if name in WALKERS else ())
        remedy = _figures_line(usual) if usual else "one of figures, guards, weapon or button"
        raise BadInput(f"{where} does not say what it stands for. Add {remedy}.")


def _figures_line(figures: tuple[str, ...]) -> str:
    return f"figures = [{', '.join(map(shown, figures))}]"
