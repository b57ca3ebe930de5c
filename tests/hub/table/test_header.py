"""The header picture and the wires' descriptions."""

from xml.etree import ElementTree

from gpiozero.pins.pi import PiBoardInfo

from battlekeep_common.protocol.wiring import InputSpec
from battlekeep_hub.table.header import header_svg
from battlekeep_hub.table.pins import GPIO_AT, GROUNDS, POWER
from battlekeep_hub.table.reader import read_table
from battlekeep_hub.table.wires import wire_of

CASTLE = read_table(b"", "").nodes["castle"]


def labels(inputs):
    """The words beside each numbered pin, found by where they are drawn."""
    texts = [
        (float(text.get("x")), float(text.get("y")), text.text)
        for text in ElementTree.fromstring(header_svg("castle", inputs)).findall(".//{*}text")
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


def test_a_wire_is_described_by_its_pin_colour_and_ground():
    assert wire_of(CASTLE, "tower-1") == {
        "header_pin": 7,
        "ground_pin": 9,
        "text": "GPIO4, header pin 7, yellow wire; ground on pin 9",
    }
    assert wire_of(CASTLE, "castle-guard")["header_pin"] is None
    assert wire_of({"off": InputSpec(sensor="tilt", enabled=False)}, "off")["text"] == "No pin yet"


def test_each_input_is_drawn_beside_its_pin():
    drawn = labels(CASTLE)

    for name, spec in CASTLE.items():
        if spec.pin:
            assert {name, f"GPIO{spec.pin}"} <= drawn[wire_of(CASTLE, name)["header_pin"]]
    assert all("castle-guard" in drawn[place] for place in (1, 3, 5, 6))
    assert drawn[9] == {"GND", "ground", "black, for pins 7, 11"}
    assert drawn[2] == drawn[4] == {"5 V"}


def test_an_xshut_wire_is_drawn_and_a_disabled_input_is_not():
    drawn = labels(
        {"eye": InputSpec(sensor="range", xshut_pin=4), "off": InputSpec(sensor="tilt", pin=5, enabled=False)}
    )

    assert drawn[7] == {"GPIO4", "eye", "XSHUT, yellow"}
    assert drawn[29] == {"GPIO5"}


def test_names_stay_text_and_the_page_needs_no_inline_style():
    picture = header_svg("<a&b>", {"<i>": InputSpec(sensor="switch", pin=4)})

    assert {"<a&b>", "<i>"} <= set(ElementTree.fromstring(picture).itertext())
    assert "style" not in picture
