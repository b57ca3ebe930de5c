"""Runs the checks that apply to a machine."""

from collections.abc import Iterator
from pathlib import Path

from battlekeep.doctor.board import check_groups, check_model, check_name, check_power
from battlekeep.doctor.broker import check_broker
from battlekeep.doctor.finding import Finding
from battlekeep.doctor.machine import Machine
from battlekeep.doctor.sensors import check_i2c, check_pins
from battlekeep.doctor.shared_pins import check_shared_pins
from battlekeep.doctor.storage import check_data, saved_wiring
from battlekeep_common.protocol.broker_url import BrokerUrl
from battlekeep_common.system.errors import BadInput
from battlekeep_firmware.sensing.plan import plan_of
from battlekeep_hub.table.file import TableFile


def examine(
    machine: Machine, data: Path, table_path: Path | None, broker: BrokerUrl | None, node: str | None, pins: str
) -> Iterator[Finding]:
    # A second Pi has no table file, so prefer the node's saved wiring unless a node and a file are both named.
    saved = None if node and table_path else saved_wiring(data, node)
    inputs, outputs = (saved.inputs, saved.outputs or {}) if saved else (None, {})
    table_name, is_external = "table", False
    try:
        file = TableFile(data, table_path)
        table_name, nodes = file.table.name, file.table.nodes
        yield Finding("ok", "Table", f"{file.path or 'The built-in table'} has: {', '.join(nodes) or 'no nodes'}.")
        yield from (Finding("FAIL", "Table", mistake) for mistake in file.table.mistakes)
        if not file.table.mistakes:
            yield from (Finding("note", "Table", warning) for warning in file.warnings())
        if node and not saved and node in nodes:
            inputs, outputs, is_external = nodes[node], file.table.outputs[node], node in file.table.external
        elif node and not saved:
            yield Finding(
                "FAIL", "Table", f"It has no node named {node}, and no hub has sent that node a wiring. Check the name."
            )
    except BadInput as error:
        yield Finding("FAIL", "Table", str(error))
    except OSError as error:
        yield Finding("FAIL", "Table", f"{error.filename} cannot be read ({error.strerror}). Run as its owner.")

    if machine.is_pi:
        yield from check_model(machine)
        yield from check_power(machine)
        if machine.has_only_a_hub and not node:
            yield Finding("skip", "Pins", "No node is installed here, and a hub needs no pins, groups or I²C.")
        elif pins == "mock":
            yield Finding("skip", "Pins", "Mock pins need no pin library, groups or I²C.")
        elif is_external:
            yield Finding("skip", "Pins", f"{node} is a board with firmware of its own, so it uses no pin of this Pi.")
        else:
            plan = None if inputs is None else plan_of(inputs)
            used = None if plan is None else plan.pins | {output.pin for output in outputs.values()}
            yield from check_groups(machine)
            yield from check_pins(machine, pins)
            yield from check_shared_pins(machine, used)
            yield from check_i2c(machine, plan)
    else:
        yield Finding(
            "skip",
            "Machine",
            "Not a Raspberry Pi, so pins, groups, I²C and power do not apply. `battlekeep demo`, `battlekeep hub` and "
            "`battlekeep node --pins mock` need none of them.",
        )
    yield from check_name(machine)
    yield from check_data(data)
    yield from check_broker(broker, data, table_name, node)
