"""Cables in the table file, in the ready tables, and in their drawings."""

from xml.etree import ElementTree

import pytest

from battlekeep_common.protocol.wiring import HEADER_PINS
from battlekeep_common.system.errors import BadInput
from battlekeep_hub.games.playset.pieces import FIGURES
from battlekeep_hub.table.cables import cables_of
from battlekeep_hub.table.doubts import doubts
from battlekeep_hub.table.drawings import cables_svg, labels_svg
from battlekeep_hub.table.listing import describe
from battlekeep_hub.table.reader import read_table, ready_table

READY = {name: read_table(ready_table(name), name) for name in ("one-pi", "all-on-one-pi", "two-pis")}


def read(*inputs):
    lines = (f'in{n} = {{ sensor = "switch", pin = {n}, figures = "blue-gate", {x} }}' for n, x in enumerate(inputs, 4))
    return read_table("\n".join(["[nodes.castle.inputs]", *lines]).encode(), "table.toml")


@pytest.mark.parametrize("wire", ["3", "3.0", '"3"', '"white-green"', '"Green/White"', '"white green"'])
def test_a_wire_is_its_number_or_its_colour(wire):
    spec = read(f'cable = "Castle Wall", wire = {wire}').nodes["castle"]["in4"]

    assert (spec.cable, spec.wire) == ("castle-wall", 3)


@pytest.mark.parametrize(
    ("inputs", "said"),
    [
        (["wire = 1"], "castle.in4 has a wire, but no cable"),
        (['cable = "a", wire = 8'], "Wire 8 is the cable's ground"),
        (['cable = "a", wire = "brown"'], "Wire 8 is the cable's ground"),
        *(([f'cable = "a", wire = {wire}'], "from 1 to 7") for wire in ("0", "-1", "9", "1.5", "true", '"red"')),
        (["cable = true"], "castle.in4.cable cannot be true"),
        (['cable = "a/b"'], "castle.in4.cable: 'a/b' cannot name this cable"),
        (['cable = "a", wire = 2'] * 2, "both use wire 2 of the cable a. Give one of them a free wire: 1, 3, 4"),
        ([f'cable = "a", wire = {n % 7 + 1}' for n in range(8)], "another cable, since this one is full"),
    ],
)
def test_a_wrong_cable_or_wire_is_refused(inputs, said):
    with pytest.raises(BadInput) as refusal:
        read(*inputs)

    assert said in str(refusal.value)


def test_cables_that_could_be_swapped_unseen_get_a_note():
    assert "a and b use the same wires" in "".join(describe(read('cable = "a", wire = 1', 'cable = "b", wire = 1')))


@pytest.mark.parametrize("name", READY)
def test_a_ready_table_has_every_contact_on_a_wire_and_no_two_cables_alike(name):
    nodes = READY[name].nodes.values()
    cables = [carried for inputs in nodes for carried in cables_of(inputs).values()]

    assert all(spec.wire for inputs in nodes for spec in inputs.values() if spec.sensor != "range")
    assert len({frozenset(spec.wire for spec in carried.values()) for carried in cables}) == len(cables)
    assert list(doubts(READY[name])) == []


def test_all_on_one_pi_adds_the_walkers_and_leaves_room_for_its_guard_and_power_button():
    (inputs,) = READY["all-on-one-pi"].nodes.values()
    extras = ready_table("all-on-one-pi").replace(b"# castle-guard", b"guard").replace(b"# power-button", b"power")

    assert len(inputs) == 25
    assert sorted(figure for spec in inputs.values() for figure in spec.figures) == sorted(FIGURES)
    assert READY["one-pi"].nodes["castle"].items() <= inputs.items()
    assert len(read_table(extras, "").nodes["castle"]) == 27


def test_each_input_is_drawn_in_line_with_its_pin_and_its_terminals():
    table = READY["all-on-one-pi"]
    drawn = ElementTree.fromstring(cables_svg(table, "castle")).findall("{*}g")

    for cable, carried in zip(drawn, cables_of(table.nodes["castle"]).values(), strict=True):
        rows = {}
        for text in sorted(cable.findall("{*}text"), key=lambda text: float(text.get("x"))):
            rows.setdefault(text.get("y"), []).append(text.text)
        for name, spec in carried.items():
            assert [f"GPIO{spec.pin}, pin {HEADER_PINS[spec.pin]}", *[str(spec.wire)] * 2, name] in rows.values()


def test_each_plug_and_socket_has_a_label_with_the_warning_and_they_fit_on_letter_paper():
    sheet = ElementTree.fromstring(labels_svg(READY["all-on-one-pi"], "castle"))
    words = [text.text for text in sheet.findall("{*}text")]

    assert words.count("keep") == words.count("red-walkers") == 4
    assert words.count("Never join it to a router:") == 20
    assert (sheet.get("width"), sheet.get("height")) == ("190mm", "202mm")


@pytest.mark.parametrize("drawing", ["header", "cables", "labels"])
def test_the_hub_draws_its_own_table(hub, drawing):
    assert hub.post("/api/table", {"node": "castle", "input": "gate", "set": {"cable": "drawbridge"}})[0] == 200

    status, _, picture = hub.fetch(f"/api/nodes/castle/{drawing}.svg")

    assert status == 200
    assert "drawbridge" in "".join(ElementTree.fromstring(picture).itertext())
    assert hub.fetch(f"/api/nodes/shed/{drawing}.svg")[0] == 404


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("blue-walkers", ["blue-walkers"]),
        ("the-grey-one-behind-the-sofa", ["the-grey-one-", "behind-the-sofa"]),
        ("a-drawbridgeandwall", ["a-drawbri", "dgeandwall"]),
    ],
)
def test_a_long_name_takes_two_lines_of_its_label(name, lines):
    sheet = ElementTree.fromstring(labels_svg(read(f'cable = "{name}"'), "castle"))

    assert [text.text for text in sheet.findall("{*}text")][3 : 4 + len(lines)] == [*lines, "Socket at the Pi"]
