"""Reads one input from the table file."""

import re
from typing import Any

import msgspec

from battlekeep_common.protocol.wiring import InputSpec
from battlekeep_common.system.errors import BadInput
from battlekeep_hub.games.playset.pieces import ARMIES, TARGETS, Playset
from battlekeep_hub.table.cables import read_cable, read_wire
from battlekeep_hub.table.pins import gpio
from battlekeep_hub.table.values import did_you_mean, flag, normalise_word, number, section, shown, whole_number, word

INPUT_KEYS = (*InputSpec.__struct_fields__, "shelved")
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


def read_input(value: object, node: str, name: str, is_external: bool, playset: Playset) -> InputSpec | None:
    """None if it is shelved."""
    where = f"{node}.{name}"
    typed = section(value, where, INPUT_KEYS, _KEY_HINTS.get)
    if flag(typed.pop("shelved", False), f"{where}.shelved"):
        return None
    if is_external:
        # Such a board numbers its pins in its own way, so one given here is only a note for the reader.
        typed = {key: item for key, item in typed.items() if key not in ("pin", "xshut_pin")}
    if "sensor" not in typed:
        raise BadInput(f'{where} does not say what it is. Add sensor = "switch", "tilt" or "range".')
    sensor = word(typed["sensor"], f"{where}.sensor", SENSORS)
    for key in ("pin",) if sensor == "range" else ("near_mm", "xshut_pin"):
        if key in typed:
            remedy = "It is wired to I2C: remove it, or write xshut_pin." if sensor == "range" else "Remove it."
            raise BadInput(f"{where} is a {sensor} sensor, which has no {key}. {remedy}")
    fields = {key: _read_field(key, item, f"{where}.{key}", sensor, playset) for key, item in typed.items()}
    spec = msgspec.convert(fields, InputSpec)
    _check_role(spec, where, name, playset)
    if spec.wire and sensor == "range":
        raise BadInput(f"{where} is a range sensor, which has a lead of its own with four wires. Remove its wire.")
    if spec.wire and not spec.cable:
        raise BadInput(f'{where} has a wire, but no cable. Add the name of one, as cable = "keep".')
    if spec.button == "power" and (sensor, spec.set_level) != ("switch", "high"):
        raise BadInput(
            f'{where} is a power button, so it needs sensor = "switch" and set_level = "high". '
            "Otherwise a loose wire would read as a press."
        )
    return spec.with_defaults()


def fits(typed: dict[str, Any], playset: Playset) -> bool:
    """Whether the playset has all of this input's figures, on one side."""
    try:
        _figures(typed.get("figures", []), "", playset)
    except BadInput:
        return False
    return True


def _read_field(key: str, value: object, where: str, sensor: str, playset: Playset) -> Any:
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
            return _figures(value, where, playset)
        case "guards" | "weapon":
            return word(value, where, ARMIES)
        case "button":
            return word(value, where, ("roll", "miss", "power"))
        case "cable":
            return read_cable(value, where)
        case "wire":
            return read_wire(value, where)
    return sensor


def _figures(value: object, where: str, playset: Playset) -> list[str]:
    figures: list[str] = []
    for typed in value if isinstance(value, list) else [value]:
        if isinstance(typed, str) and len(parts := tuple(re.findall(r"[^,\s]+", typed))) > 1 and "," in typed:
            raise BadInput(f"{where} has several figures in one pair of quotes. Write {_figures_line(parts[:3])}.")
        if isinstance(typed, str) and playset.built_in and (thrown := TARGETS.get(normalise_word(typed))):
            raise BadInput(f"{where}: {shown(typed)} is a target, not a figure. Write {_figures_line(thrown)}.")
        if isinstance(typed, str) and not playset.built_in and normalise_word(typed) not in playset.figures:
            remedy = did_you_mean(normalise_word(typed), playset.figures)
            raise BadInput(
                f"{where}: the playset has no figure {shown(typed)}. {remedy} "
                "To keep the input for another playset, give it shelved = true."
            )
        if (figure := word(typed, where, playset.figures)) in figures:
            raise BadInput(f'{where} has "{figure}" twice. Remove one, or name the other figure.')
        figures.append(figure)
    if len({playset.army_of[figure] for figure in figures}) > 1:
        raise BadInput(f"{where} has figures of both armies. Give each army's figures an input of their own.")
    return figures


def _check_role(spec: InputSpec, where: str, name: str, playset: Playset) -> None:
    roles = [role for role in ROLES if getattr(spec, role)]
    if len(roles) > 1:
        raise BadInput(f"{where} has {' and '.join(roles)}, but an input stands for one thing. Keep one of them.")
    if not roles:
        usual = (name,) if name in playset.figures else TARGETS.get(name) if playset.built_in else None
        remedy = _figures_line(usual) if usual else "one of figures, guards, weapon or button"
        raise BadInput(f"{where} does not say what it stands for. Add {remedy}.")


def _figures_line(figures: tuple[str, ...]) -> str:
    return f"figures = [{', '.join(map(shown, figures))}]"
