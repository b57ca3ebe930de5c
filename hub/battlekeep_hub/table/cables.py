"""The cables that unplug. Each is a network cable: seven wires for signals, and one for their ground."""

import re

from battlekeep_common.protocol.names import plain_name
from battlekeep_common.system.errors import BadInput
from battlekeep_hub.table.model import Inputs
from battlekeep_hub.table.values import normalise_word, shown

# By the number on a breakout's terminal. The colours are those of a cable wired to T568B, as most are.
WIRE_COLOURS = {
    1: "white-orange", 2: "orange", 3: "white-green", 4: "blue",
    5: "white-blue", 6: "green", 7: "white-brown", 8: "brown",
}  # fmt: skip
GROUND_WIRE = 8
SIGNAL_WIRES = range(1, GROUND_WIRE)


def read_cable(value: object, where: str) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise BadInput(f'{where} cannot be {shown(value)}. Give a name in quotes, such as "keep".')
    try:
        return plain_name(normalise_word(value if isinstance(value, str) else shown(value)), "cable")
    except BadInput as error:
        raise BadInput(f"{where}: {error}") from None


def read_wire(value: object, where: str) -> int:
    """The number of `3`, `"3"`, `"white-green"` or `"Green/White"`."""
    typed = value.lower() if isinstance(value, str) else shown(value).removesuffix(".0")
    words = sorted(re.split(r"(?<=\w)[\s_/-]+", typed.strip()))
    wire = next((n for n, colour in WIRE_COLOURS.items() if words in ([str(n)], sorted(colour.split("-")))), None)
    if wire is None or wire == GROUND_WIRE:
        why = f"Wire {GROUND_WIRE} is the cable's ground. " if wire else ""
        raise BadInput(f"{where} cannot be {shown(value)}. {why}Give the number on its terminal, from 1 to 7.")
    return wire


def cables_of(inputs: Inputs) -> dict[str, Inputs]:
    """Each cable of one node, with the inputs that are on it and switched on."""
    cables: dict[str, Inputs] = {}
    for name, spec in inputs.items():
        if spec.enabled and spec.cable:
            cables.setdefault(spec.cable, {})[name] = spec
    return cables


def check_cables(inputs: Inputs, node: str) -> None:
    for cable, carried in cables_of(inputs).items():
        holders: dict[int, str] = {}
        for name, spec in carried.items():
            if spec.wire and holders.setdefault(spec.wire, name) != name:
                free = [str(n) for n in SIGNAL_WIRES if all(other.wire != n for other in carried.values())]
                remedy = f"a free wire: {', '.join(free)}" if free else "another cable, since this one is full"
                raise BadInput(
                    f"{node}.{name} and {node}.{holders[spec.wire]} both use wire {spec.wire} of the cable {cable}. "
                    f"Give one of them {remedy}."
                )
