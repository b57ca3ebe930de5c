"""What a node is sent of the table file."""

import json
from pathlib import Path

from battlekeep_common.protocol.messages import Config, Status, decode
from battlekeep_common.protocol.wiring import OutputSpec
from battlekeep_hub.access.unpaired import UnpairedNodes
from battlekeep_hub.nodes.roster import Roster
from battlekeep_hub.table.reader import read_table

GATE = '[nodes.castle.inputs]\ngate = { sensor = "switch", pin = 11, figures = "blue-gate" }\n'


def config_for(text, data: Path, node="castle"):
    roster = Roster(read_table(text.encode(), "table.toml"), UnpairedNodes(data))
    roster.record_status(node, Status(True, "boot", config=None), 0)
    return roster.config_due(node)


def test_a_node_hears_nothing_of_cables_or_webhooks(tmp_path):
    more = GATE.replace("pin =", 'cable = "wall", wire = 4, pin =') + '[webhooks]\na = { on = "win", url = "http://x" }'

    assert config_for(more, tmp_path) == config_for(GATE, tmp_path)
    assert json.loads(config_for(GATE, tmp_path)).keys() == {"digest", "inputs", "watch"}


def test_outputs_are_sent_and_change_the_digest(tmp_path):
    plain, short, long = (
        decode(config_for(GATE + outputs, tmp_path), Config)
        for outputs in ["", *(f'[nodes.castle.outputs]\nlamp = {{ pin = 27, on = "hit", ms = {n} }}' for n in (5, 9))]
    )

    assert short.outputs == {"lamp": OutputSpec(pin=27, on="hit", ms=5)}
    assert len({plain.digest, short.digest, long.digest}) == 3


def test_an_external_node_is_sent_no_config(tmp_path):
    text = '[nodes.pico]\nexternal = true\ninputs.gate = { sensor = "switch", figures = "blue-gate" }'

    assert config_for(text, tmp_path, "pico") is None
