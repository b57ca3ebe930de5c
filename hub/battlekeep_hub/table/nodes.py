"""Reads a node from the table file, and checks that its inputs and outputs can all be wired to it."""

from typing import NamedTuple

from battlekeep_common.protocol.messages import MAX_PAYLOAD_BYTES, encode
from battlekeep_common.protocol.wiring import FREE_PINS
from battlekeep_common.system.errors import BadInput
from battlekeep_hub.games.playset.pieces import Playset
from battlekeep_hub.table.cables import check_cables
from battlekeep_hub.table.inputs import read_input
from battlekeep_hub.table.model import Inputs, Outputs, node_config
from battlekeep_hub.table.pins import I2C_PINS, SERIAL_PINS, range_sensors, used_pins
from battlekeep_hub.table.reactions import read_output
from battlekeep_hub.table.values import flag, named_section, section

# Stands in for the digest when a config message is measured.
_LONGEST_DIGEST = "0" * 128
# GPIO0 to GPIO8 are pulled high while a Pi boots, and so are the serial port's pins. An output there would switch on.
_LOWEST_OUTPUT_PIN = 9


class Node(NamedTuple):
    inputs: Inputs
    outputs: Outputs
    is_external: bool
    has_only_outputs: bool
    shelved: tuple[str, ...]
    mistakes: tuple[str, ...] = ()


def read_node(value: object, name: str, playset: Playset) -> Node:
    where = f"nodes.{name}"
    hint = f"A node has inputs, under the heading [{where}.inputs], and may have [{where}.outputs] or external = true."
    typed = section(value, where, ("inputs", "outputs", "external"), lambda _: hint)
    is_external = flag(typed.get("external", False), f"{where}.external")
    inputs = named_section(typed.get("inputs", {}), f"{where}.inputs", "input")
    outputs = named_section(typed.get("outputs", {}), f"{where}.outputs", "output")
    if is_external and outputs:
        raise BadInput(
            f"{where} is external, so the hub cannot work its outputs. "
            "Move them to a Pi, or have the board listen to the news."
        )
    specs = {key: read_input(item, name, key, is_external, playset) for key, item in inputs.items()}
    node = Node(
        {key: spec for key, spec in specs.items() if spec},
        {key: read_output(item, name, key) for key, item in outputs.items()},
        is_external,
        has_only_outputs=bool(outputs) and "inputs" not in typed,
        shelved=tuple(key for key, spec in specs.items() if spec is None),
    )
    check_cables(node.inputs, name)
    if not is_external:
        _check_input_pins(node, name)
        _check_output_pins(node, name)
        _check_bus(node, name)
        _check_size(node, name)
    return _without_serial_outputs(node, name)


def _without_serial_outputs(node: Node, where: str) -> Node:
    """Users have files with an output on GPIO14 or 15. Such a file still opens, but that output is never driven."""
    mistakes = tuple(
        f"nodes.{where}.outputs.{name} cannot use GPIO{spec.pin}, because the serial port holds it high "
        f"while a Pi boots. Give it {_free_pins(node, _LOWEST_OUTPUT_PIN)}."
        for name, spec in node.outputs.items()
        if spec.pin in SERIAL_PINS
    )
    outputs = {name: spec for name, spec in node.outputs.items() if spec.pin not in SERIAL_PINS}
    return node._replace(outputs=outputs, mistakes=mistakes)


def _check_input_pins(node: Node, where: str) -> None:
    for name, spec in node.inputs.items():
        if spec.enabled and spec.sensor != "range" and spec.pin is None:
            raise BadInput(
                f"{where}.{name} has no pin. Switch it off with enabled = false, or give it {_free_pins(node)}."
            )
    holders: dict[int, str] = {}
    for pin, name in used_pins(node.inputs):
        if pin in holders:
            raise BadInput(
                f"{where}.{name} and {where}.{holders[pin]} both use GPIO{pin}. Give one of them {_free_pins(node)}."
            )
        holders[pin] = name


def _check_output_pins(node: Node, where: str) -> None:
    holders = {pin: f"{where}.{name}" for pin, name in used_pins(node.inputs)}
    free = _free_pins(node, _LOWEST_OUTPUT_PIN)
    for name, spec in node.outputs.items():
        output = f"nodes.{where}.outputs.{name}"
        if spec.pin < _LOWEST_OUTPUT_PIN:
            raise BadInput(
                f"{output} cannot use GPIO{spec.pin}, because GPIO0 to GPIO8 are pulled high while a Pi boots. "
                f"Give it {free}."
            )
        if spec.pin in holders:
            raise BadInput(f"{output} and {holders[spec.pin]} both use GPIO{spec.pin}. Give one of them {free}.")
        holders[spec.pin] = output


def _check_bus(node: Node, where: str) -> None:
    ranged = range_sensors(node.inputs)
    for pin, name in used_pins(node.inputs):
        if ranged and pin in I2C_PINS:
            raise BadInput(
                f"{where}.{name} uses GPIO{pin}, which the range sensor {where}.{ranged[0]} needs for I2C. "
                f"Give it {_free_pins(node)}."
            )
    lacking = [f"{where}.{name}" for name in ranged if node.inputs[name].xshut_pin is None]
    if len(ranged) > 1 and lacking:
        raise BadInput(
            f"{where} has {len(ranged)} range sensors, so each needs an xshut_pin to tell it from the others. "
            f"Give {' and '.join(lacking[:3])} {_free_pins(node)}."
        )


def _check_size(node: Node, where: str) -> None:
    size = len(encode({"digest": _LONGEST_DIGEST, "watch": False} | node_config(node.inputs, node.outputs)))
    if size > MAX_PAYLOAD_BYTES:
        raise BadInput(
            f"{where} has {len(node.inputs)} inputs, which take {size} bytes to send to it, and the limit is 16 KiB. "
            "Remove those that are switched off, or move some to another node."
        )


def _free_pins(node: Node, lowest: int = 0) -> str:
    held = {pin for pin, _ in used_pins(node.inputs)} | {spec.pin for spec in node.outputs.values()}
    free = [str(pin) for pin in FREE_PINS if pin >= lowest and pin not in held]
    return f"a free pin: {', '.join(free[:3])}" if free else "a pin on another node, since this one is full"
