"""Whatever is typed or posted, the answer is a table or one line that says what is wrong."""

from pathlib import Path

import pytest
import tomlkit
from hypothesis import given
from hypothesis import strategies as st

from battlekeep_common.system.errors import BadInput
from battlekeep_hub.table.changes import change_table_file
from battlekeep_hub.table.inputs import INPUT_KEYS
from battlekeep_hub.table.reader import read_table
from battlekeep_hub.table.syntax import comments

FORMAT_1 = (Path(__file__).parents[2] / "fixtures" / "table-format-1.toml").read_bytes()

words = st.sampled_from(["switch", "tilt", "range", "blue", "roll", "high", "near", "blue-gate", "GPIO4", "BOARD1"])
scalars = words | st.integers(-1, 30) | st.integers() | st.floats() | st.booleans() | st.text(max_size=8)
keys = st.sampled_from(
    ["name", "board", "dice", "nodes", "inputs", "spaces", "woods", "faces", "figures", "side", "at"]
) | st.text(max_size=4)


def nested(leaves):
    return st.recursive(leaves, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner), max_leaves=5)


def fields(leaves):
    return st.dictionaries(st.sampled_from(INPUT_KEYS), nested(leaves), max_size=3)


toml_values = scalars | st.dates() | st.times()
one_input = st.builds(lambda odd: {"sensor": "switch", "pin": 4, "weapon": "red"} | odd, fields(toml_values))
documents = st.dictionaries(keys, nested(toml_values), max_size=3) | one_input.map(
    lambda spec: {"nodes": {"castle": {"inputs": {"gate": spec}}}}
)
json_values = nested(scalars | st.none())
nodes = st.sampled_from(["castle", "Siege", "new"])
names = st.sampled_from(["gate", "tower-1", "blue-walker-2", "shield-1", "miss-button", "new"])
teachings = st.fixed_dictionaries({"pin": st.integers(4, 12)}, optional={"enabled": st.booleans() | st.none()})
changes = st.one_of(
    st.fixed_dictionaries({"node": nodes, "input": names, "set": teachings}, optional={"from": nodes}),
    st.fixed_dictionaries({"node": nodes, "input": names, "set": fields(scalars | st.none())}),
    st.fixed_dictionaries({"node": nodes, "input": names, "remove": st.just(True)}),
    st.dictionaries(st.sampled_from(["node", "input", "set", "from", "remove", "board", "dice"]), json_values),
    json_values.map(lambda odd: {"playset": odd}),
    json_values,
)


def read_or_refuse(raw):
    try:
        outcome = read_table(raw, "table.toml").name
    except BadInput as refusal:
        outcome = str(refusal)
    assert outcome.isprintable()
    assert 0 < len(outcome) < 1000


@given(st.binary() | st.text().map(str.encode))
def test_any_bytes(raw):
    read_or_refuse(raw)


@given(st.integers(0, len(FORMAT_1)), st.integers(0, 5), st.text("\"'[]{}=,.#\\\n a1", max_size=3))
def test_any_slip_of_the_finger(at, lost, typed):
    read_or_refuse(FORMAT_1[:at] + typed.encode() + FORMAT_1[at + lost :])


@given(documents)
def test_any_toml(document):
    read_or_refuse(tomlkit.dumps(document).encode())


@given(st.sampled_from([FORMAT_1, FORMAT_1.upper(), b"# Nothing yet"]), st.lists(changes, max_size=4))
@pytest.mark.slow
def test_any_changes_keep_the_comments_and_every_other_inputs_meaning(raw, asked):
    for change in asked:
        before = read_table(raw, "")
        try:
            written, after = change_table_file(raw, "table.toml", change)
        except BadInput:
            continue
        assert set(comments(raw.decode())) <= set(comments(written.decode()))
        for node, inputs in before.nodes.items():
            for name in inputs.keys() - {change.get("input")}:
                was, now = inputs[name].resolved(), after.nodes[node][name].resolved()
                assert was | {"pin": 0, "enabled": 0} == now | {"pin": 0, "enabled": 0}
        raw = written
