"""One node of the table file: its inputs, and whether they can all be wired to one Pi."""

from battlekeep_common.protocol.messages import MAX_PAYLOAD_BYTES, encode
from battlekeep_common.protocol.wiring import FREE_PINS
from battlekeep_common.system.errors import BadInput
from battlekeep_hub.table.inputs import read_input
from battlekeep_hub.table.model import Inputs
from battlekeep_hub.table.pins import I2C_PINS, claims, range_sensors
from battlekeep_hub.table.values import named, section

_LONGEST_DIGEST = "0" * 128


def read_node(value: object, node: str) -> Inputs:
    heading = f"A node has only inputs, under the heading [nodes.{node}.inputs]."
    typed = section(value, f"nodes.{node}", ("inputs",), lambda _: heading).get("inputs", {})
    inputs = {
        name: read_input(item, node, name) for name, item in named(typed, f"nodes.{node}.inputs", "input").items()
    }
    _check_pins(inputs, node)
    _check_bus(inputs, node)
    _check_size(inputs, node)
    return inputs


def _check_pins(inputs: Inputs, node: str) -> None:
    for name, spec in inputs.items():
        if spec.enabled and spec.sensor != "range" and spec.pin is None:
            raise BadInput(f"{node}.{name} has no pin. Switch it off with enabled = false, or give it {_free(inputs)}.")
    holders: dict[int, str] = {}
    for pin, name in claims(inputs):
        if pin in holders:
            raise BadInput(
                f"{node}.{name} and {node}.{holders[pin]} both use GPIO{pin}. Give one of them {_free(inputs)}."
            )
        holders[pin] = name


def _check_bus(inputs: Inputs, node: str) -> None:
    ranged = range_sensors(inputs)
    for pin, name in claims(inputs):
        if ranged and pin in I2C_PINS:
            raise BadInput(
                f"{node}.{name} uses GPIO{pin}, which the range sensor {node}.{ranged[0]} needs for I2C. "
                f"Give it {_free(inputs)}."
            )
    lacking = [f"{node}.{name}" for name in ranged if inputs[name].xshut_pin is None]
    if len(ranged) > 1 and lacking:
        raise BadInput(
            f"{node} has {len(ranged)} range sensors, so each needs an xshut_pin to tell it from the others. "
            f"Give {' and '.join(lacking[:3])} {_free(inputs)}."
        )


def _check_size(inputs: Inputs, node: str) -> None:
    resolved = {name: spec.resolved() for name, spec in inputs.items()}
    size = len(encode({"digest": _LONGEST_DIGEST, "inputs": resolved, "watch": False}))
    if size > MAX_PAYLOAD_BYTES:
        raise BadInput(
            f"{node} has {len(inputs)} inputs, which take {size} bytes to send to it, and the limit is 16 KiB. "
            "Remove those that are switched off, or move some to another node."
        )


def _free(inputs: Inputs) -> str:
    held = {pin for pin, _ in claims(inputs)}
    free = [str(pin) for pin in FREE_PINS if pin not in held]
    return f"a free pin: {', '.join(free[:3])}" if free else "a pin on another node, since this one is full"
