"""The header picture and the wires' descriptions."""

from xml.etree import ElementTree

from gpiozero.pins.pi import PiBoardInfo
from msgspec.structs import replace

from battlekeep_hub.table.drawings.header import header_svg
from battlekeep_hub.table.pins import GPIO_AT, GROUNDS, POWER
from battlekeep_hub.table.reader import read_table
from battlekeep_hub.table.wires import wire_of

BUILT_IN = read_table(b"", "")
LOOSE = read_table(
    b"""
    [nodes.castle.inputs]
    eye = { sensor = "range", xshut_pin = 4, guards = "blue" }
    gate = { sensor = "switch", pin = 17, figures = "blue-gate" }
    off = { sensor = "tilt", pin = 5, enabled = false, figures = "blue-walker-1" }
    later = { sensor = "tilt", enabled = false, figures = "blue-walker-2" }
    [nodes.castle.outputs]
    lamp = { pin = 21, on = "hit" }
    """,
    "",
)


def labels(table):
    """The words beside each numbered pin, found by where they are drawn."""
    texts = [
        (float(text.get("x")), float(text.get("y")), text.text)
        for text in ElementTree.fromstring(header_svg(table, "castle")).findall(".//{*}text")
    ]
    pins = {int(words): (x, y) for x, y, words in texts if words.isdigit()}
    middle = (pins[1][0] + pins[2][0]) / 2
    return {
        pin: {words for x, y, words in texts if abs(y - pin_y) < 16 and (x - pin_x) * (pin_x - middle) > 0}
        for pin, (pin_x, pin_y) in pins.items()
    }


def test_the_header_agrees_with_gpiozeros():
    ours = {place: f"GPIO{gpio}" for place, gpio in GPIO_AT.items()} | dict.fromkeys(GROUNDS, "GND")
    ours |= {place: {"3.3 V": "3V3", "5 V": "5V"}[volts] for place, volts in POWER.items()}
    zero_2_w = PiBoardInfo.from_revision(0x902120)

    assert ours == {place: pin.name for place, pin in zero_2_w.headers["J8"].pins.items()}


def test_a_wire_is_described_by_its_pin_its_cable_or_colour_and_its_ground():
    assert wire_of(BUILT_IN, "castle", "tower-2") == {
        "header_pin": 29,
        "ground_pin": 9,
        "text": "GPIO5, header pin 29; keep cable, wire 2 (orange); ground on wire 8, to pin 9",
    }
    assert wire_of(LOOSE, "castle", "gate")["text"] == "GPIO17, header pin 11, purple wire; ground on pin 9"
    assert wire_of(BUILT_IN, "castle", "castle-guard")["header_pin"] is None
    assert wire_of(LOOSE, "castle", "later")["text"] == "No pin yet"


def test_each_input_is_drawn_beside_its_pin():
    drawn = labels(BUILT_IN)

    for name, spec in BUILT_IN.nodes["castle"].items():
        if spec.pin:
            beside = drawn[wire_of(BUILT_IN, "castle", name)["header_pin"]]
            assert beside == {name, f"GPIO{spec.pin}", f"{spec.cable} cable, wire {spec.wire}"}
    assert all("castle-guard" in drawn[place] for place in (1, 3, 5, 6))
    assert drawn[9] == {"GND", "ground", "keep cable"}
    assert "pull-ups" in drawn[17]
    assert drawn[2] == drawn[4] == {"5 V"}


def test_an_xshut_wire_and_an_output_are_drawn_and_a_disabled_input_is_not():
    drawn = labels(LOOSE)

    assert drawn[7] == {"GPIO4", "eye", "XSHUT, yellow"}
    assert drawn[40] == {"GPIO21", "lamp", "output; ground on pin 39"}
    assert drawn[29] == {"GPIO5"}


def test_names_stay_text_and_the_page_needs_no_inline_style():
    table = replace(LOOSE, nodes={"<a&b>": {"<i>": LOOSE.nodes["castle"]["gate"]}}, outputs={"<a&b>": {}})
    picture = header_svg(table, "<a&b>")

    assert {"<a&b>", "<i>"} <= set(ElementTree.fromstring(picture).itertext())
    assert "style" not in picture
