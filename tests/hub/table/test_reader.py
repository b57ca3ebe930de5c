"""The table file as people type it."""

import codecs
from pathlib import Path

import pytest
from msgspec.structs import asdict

from battlekeep_common.protocol.messages import Config, decode, encode
from battlekeep_common.system.errors import BadInput
from battlekeep_hub.games.playset.pieces import FIGURES, TARGETS
from battlekeep_hub.games.sensors.times import Times
from battlekeep_hub.table.doubts import doubts
from battlekeep_hub.table.reader import REFEREE_KEYS, read_table, ready_table

FORMAT_1 = (Path(__file__).parents[2] / "fixtures" / "table-format-1.toml").read_text()


def read(text):
    return read_table(text.encode(), "table.toml")


def castle(*lines):
    return "\n".join(["[nodes.castle.inputs]", *lines])


def gate(fields):
    return castle(f"gate = {{ {fields} }}")


def switch(name, pin, more=""):
    return f'{name} = {{ sensor = "switch", pin = {pin}, figures = "blue-gate"{more} }}'


def guard(name, more=""):
    return f'{name} = {{ sensor = "range", guards = "blue"{more} }}'


def test_a_file_of_format_1_opens_whole():
    def spec(sensor, set_level, hold_ms, *figures, enabled=True, **more):
        usual = {"sensor": sensor, "set_level": set_level, "hold_ms": hold_ms, "enabled": enabled}
        return usual | {"figures": list(figures)} | more

    assert read(FORMAT_1).resolved() == {
        "name": "kitchen",
        "board": {"spaces": 19, "woods": [8, 12]},
        "dice": {"faces": [1, 2, 3, 4, 5, 6]},
        "referee": asdict(Times()),
        "nodes": {
            "castle": {
                "inputs": {
                    "tower-1": spec("switch", "low", 10, "blue-tower-1", pin=4),
                    "keep-ledge": spec("switch", "low", 10, "blue-ledge-1", "blue-ledge-2", pin=7),
                    "gate": spec("switch", "high", 1.5, "blue-gate", pin=11),
                    "blue-walker-1": spec("tilt", "low", 250, "blue-walker-1", pin=12),
                    "blue-walker-2": spec("tilt", "low", 250, "blue-walker-2", enabled=False),
                    "castle-guard": spec("range", "far", 0, near_mm=250, guards="blue"),
                    "crossbow": spec("switch", "high", 1, pin=20, weapon="blue"),
                    "dice-button": spec("switch", "high", 10, pin=21, button="roll"),
                }
            },
            "siege": {
                "inputs": {
                    "siege-guard": spec("range", "far", 0, near_mm=300, xshut_pin=5, guards="red"),
                    "miss-button": spec("switch", "high", 10, pin=21, button="miss"),
                    "shield-1": spec("range", "near", 0, "red-shield-1", near_mm=60, xshut_pin=6),
                }
            },
        },
    }


def test_an_empty_file_is_the_built_in_table_which_senses_every_figure():
    table = read("")

    assert table == read_table(ready_table("two-pis"), "")
    assert not table.board_counted
    for node, army in (("castle", "blue"), ("siege", "red")):
        sensed = [figure for spec in table.nodes[node].values() for figure in spec.figures]
        assert sorted(sensed) == sorted(figure for figure in FIGURES if figure.startswith(army))
        assert table.nodes[node][f"{node}-guard"].guards == army


def test_one_pi_has_the_15_targets_on_the_pins_that_they_keep_with_two():
    one = read_table(ready_table("one-pi"), "")
    two = read("").nodes

    assert not one.board_counted
    assert {name: spec.figures for name, spec in one.nodes["castle"].items()} == TARGETS
    assert one.nodes == {"castle": {name: (two["castle"] | two["siege"])[name] for name in TARGETS}}


@pytest.mark.parametrize("name", ["one-pi", "two-pis"])
def test_the_examples_in_a_ready_file_work_once_uncommented(name):
    text = ready_table(name).decode()
    for start in ("[board]", "spaces", "woods", "crossbow", "dice-button"):
        text = text.replace(f"# {start}", start)

    assert read(text).board_counted
    assert read(text).nodes["castle"]["crossbow"].weapon == "blue"


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("bom", "encoding"),
    [(codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le"), (codecs.BOM_UTF16_BE, "utf-16-be"),
     (b"", "utf-16-le"), (b"", "cp1252")],
)  # fmt: skip
def test_any_editor_saves_the_same_table(bom, encoding, ending):
    text = f"# Zoë’s table\n{FORMAT_1}".replace("\n", ending)

    assert read_table(bom + text.encode(encoding), "") == read(FORMAT_1)


@pytest.mark.parametrize("case", [str.upper, str.title, str.swapcase])
def test_letter_case_makes_no_difference(case):
    assert read(case(FORMAT_1)) == read(FORMAT_1)


@pytest.mark.parametrize(
    "pin", ["17", "17.0", '"17"', '"GPIO17"', '" gpio 17 "', '"BCM17"', '"BOARD11"', '"board-11"', '"J8:11"']
)
def test_every_spelling_of_a_pin(pin):
    assert read(castle(switch("gate", pin))).nodes["castle"]["gate"].pin == 17


def test_no_break_spaces_from_a_web_page_make_no_difference():
    assert read(FORMAT_1.replace(" ", "\xa0")) == read(FORMAT_1)


def test_hyphens_underscores_and_quoted_numbers_make_no_difference():
    loose = gate('sensor = "switch", pin = 4, hold-ms = "5", figures = "Blue_Gate", enabled = "True"')

    assert read(loose) == read(castle(switch("gate", 4, ", hold_ms = 5")))


def test_a_disabled_input_needs_no_pin_and_holds_none():
    off = ", enabled = false"
    text = castle(switch("a", 4), switch("b", 4, off), switch("c", 2, off), guard("d"), guard("e", off))

    assert len(read(text + '\nf = { sensor = "tilt", button = "miss", enabled = false }').nodes["castle"]) == 6


def test_what_is_allowed():
    assert read(castle(switch("gate", 2))).nodes["castle"]["gate"].pin == 2
    assert read("[nodes.hub]").nodes == {"hub": {}}
    assert read("[nodes]").nodes == {}
    assert read("#" * 256 * 1024) == read("")


def test_any_wiring_that_is_accepted_fits_in_a_config_message():
    def wiring(count):
        return castle(*(switch(f"input-{n}", 4, ", enabled = false") for n in range(count)))

    with pytest.raises(BadInput, match=r"castle has 150 inputs.*16 KiB.*another node"):
        read(wiring(150))
    inputs = read(wiring(140)).resolved()["nodes"]["castle"]["inputs"]
    assert len(decode(encode({"digest": "5be0", "inputs": inputs, "watch": False}), Config).inputs) == 140


@pytest.mark.parametrize("key", REFEREE_KEYS)
def test_each_of_the_referees_times_can_be_set(key):
    typed = key.upper().replace("_", "-")

    assert read(f'[Referee]\n{typed} = "1234"').referee == Times(**{key: 1234})


# Every time that the manual has ever named.
RELEASED_TIMES = """same_ball same_shot still_rolling lull after_a_hand being_moved bump slipping put_back slow_put_back
    back_after_a_win stays_set spring_back lifted nearby before_a_bump double_roll double_miss stale"""


@pytest.mark.parametrize("key", [f"{name}_ms" for name in RELEASED_TIMES.split()])
def test_a_released_time_still_opens_and_is_either_used_or_said_to_do_nothing(key):
    table = read(f"[referee]\n{key} = 123456")

    if key in REFEREE_KEYS:
        assert (getattr(table.referee, key), list(doubts(table))) == (123456, [])
    else:
        assert table.referee == Times()
        assert f"referee.{key} does nothing" in next(doubts(table))


MISTAKES = [
    ("[referee]\nlul_ms = 1", 'unknown key, "lul_ms"'),
    ("[referee]\nsame_ball = 1500", 'Did you mean "same_ball_ms"?'),
    ("[referee]\nsame_ball_ms = 1.5", "same_ball_ms, in milliseconds, cannot be 1.5. Give a whole number"),
    ("[referee]\nbump_ms = -1", "Give a number from 0 to 3600000"),
    ("[referee]\nbump_ms = 2s", "without its unit"),
    ("[board]\nbump_ms = 1", "under the heading [referee]"),
    ("referee = 1500", "[referee] must be a table"),
    (castle(switch("tower-1", 4), switch("gate", '"BOARD7"')),
     "castle.gate and castle.tower-1 both use GPIO4. Give one of them a free pin: 5, 6, 7."),
    (castle(switch("gate", 4), guard("eye", ", xshut_pin = 4")), "castle.eye and castle.gate both use GPIO4"),
    (castle(*(switch(f"s{n}", n) for n in range(28)), switch("more", 4)), "another node, since this one is full"),
    (castle(switch("gate", 2), guard("eye")), "GPIO2, which the range sensor castle.eye needs for I2C. Give it a free"),
    (castle(guard("a", ", xshut_pin = 4"), guard("b")), "needs an xshut_pin to tell it from the others. Give castle.b"),
    (castle(switch("gate", 40)), 'GPIO0 to GPIO27. If you mean header pin 40, write "BOARD40".'),
    (castle(switch("gate", 99)), "there is no GPIO99"),
    (castle(switch("gate", '"BOARD41"')), "there is no header pin 41"),
    (castle(switch("gate", '"BOARD2"')), 'header pin 2 is 5 V power, not a GPIO. Try "BOARD7".'),
    (castle(switch("gate", '"BOARD17"')), "header pin 17 is 3.3 V power, not a GPIO. If you mean GPIO17, write 17."),
    (castle(switch("gate", '"BOARD39"')), "header pin 39 is ground"),
    (castle(switch("gate", "true")), "castle.gate.pin cannot be true. Give a GPIO number"),
    (castle(switch("gate", -4)), "castle.gate.pin cannot be -4"),
    (castle(switch("gate", 4.5)), "castle.gate.pin cannot be 4.5"),
    (castle(switch("gate", '"pin 7"')), 'or a place on the header, as "BOARD11"'),
    (gate('sensor = "switch", figures = "blue-gate"'), "castle.gate has no pin. Switch it off with enabled = false"),
    (gate('pin = 4, figures = "blue-gate"'), 'Add sensor = "switch"'),
    (gate('sensor = "swich"'), 'castle.gate.sensor cannot be "swich". Did you mean "switch"?'),
    (gate('sensor = "switch", pin = 4'), 'what it stands for. Add figures = ["blue-gate"].'),
    (castle('x = { sensor = "range", figures = [] }'), "Add one of figures, guards, weapon or button."),
    (castle(switch("gate", 4, ', weapon = "red"')), "has figures and weapon, but an input stands for one thing"),
    (gate('sensor = "switch", figure = "blue-gate"'), 'unknown key, "figure". Did you mean "figures"?'),
    (gate('sensor = "switch", gpio = 4'), 'Did you mean "pin"?'),
    (gate('sensor = "tilt", figures = "blue-genral"'), 'Did you mean "blue-general"?'),
    (gate('sensor = "tilt", figures = "keep-doors"'), 'is a target, not a figure. Write figures = ["blue-general"].'),
    (gate('sensor = "tilt", figures = ["blue-gate", "Blue-Gate"]'), 'has "blue-gate" twice'),
    (gate('sensor = "tilt", figures = ["blue-gate", "red-general"]'), "figures of both armies"),
    (gate('sensor = "tilt", figures = "blue-ledge-1, blue-ledge-2"'), 'figures = ["blue-ledge-1", "blue-ledge-2"]'),
    (castle(guard("eye", ", pin = 4")), "castle.eye is a range sensor, which has no pin"),
    (castle(guard("eye", ', set_level = "low"')), "Use one of: far, near."),
    (castle(guard("eye", ", near_mm = 9000")), "Give a number from 1 to 2000."),
    (castle(switch("gate", 4, ", near_mm = 9")), "is a switch sensor, which has no near_mm. Remove it."),
    (castle(switch("gate", 4, ", hold_ms = nan")), "hold_ms cannot be nan"),
    (castle(switch("gate", 4, ", enabled = 0")), "Use true or false."),
    (castle(switch("gate", 4, ", PIN = 5")), 'has both "pin" and "PIN", which mean the same'),
    (castle(switch("gate", 4), switch("Gate", 5)), 'has both "gate" and "Gate"'),
    ("[nodes.castle]\n[nodes.Castle]", 'has both "castle" and "Castle"'),
    ("[nodes.castle]\n" + switch("gate", 4), "under the heading [nodes.castle.inputs]"),
    ('[nodes."a/b"]', "'a/b' cannot name this node"),
    ('name = "#"', "cannot name this table"),
    ("[[nodes]]", "nodes must be a table, not a list of 1"),
    ("[node.castle]", 'Did you mean "nodes"?'),
    ("spaces = 19", "It belongs under the heading [board]."),
    ('[dice]\nname = "den"', "It belongs at the top of the file"),
    ("[board]\nspaces = 9", "The Woods (7 to 11) must lie on the path (1 to 9)."),
    ("[board]\nwoods = [11, 7]", "write [7, 11]"),
    ("[board]\nwoods = [7, 8, 9]", "Give the Woods' first and last space"),
    ("[board]\nspaces = 17.5", "Give a whole number"),
    ("[dice]\nfaces = 6", "List one die's faces"),
    ("[dice]\nfaces = []", "A die needs 1 to 20 faces"),
    ("\n\nname = “den”", 'Line 3, "name = “den”", is not valid TOML. It has curly quotes.'),
    ('name\u200b= "den"', "perhaps an invisible one"),
    ("name = den", "Put words in quotes"),
    (castle(switch("gate", "GPIO4")), "Put words in quotes"),
    (castle(switch("gate", "04")), "without a leading 0"),
    ("[referee]\nput_back_ms = 20,000", "nothing between its digits"),
    ("[referee]\nlull_ms = 1,000,000  # a long tea", "nothing between its digits"),
    (castle(switch("gate", 4, ",")), "Remove the comma"),
    (castle(switch("gate", 4, ", enabled = no")), "Write true or false"),
    (castle(switch("gate", 4, ", hold_ms = 5ms")), "without its unit"),
    (gate('sensor = "switch" pin = 4'), "Put a comma"),
    (castle("gate = {", "pin = 4 }"), "on the same line"),
    ('name = "den', "Close its quotes"),
    ("[board]\nwoods = [7, 11\n\n[dice]", 'Line 2, "woods = [7, 11", is not valid TOML. Close its ['),
    ('name: "den"', "not a colon"),
    ("```toml", "came with an example that was copied"),
    ("// mine", "Begin a comment with #"),
    ("{\\rtf1\\ansi", "Save it as plain text"),
    ("[board]\n[board]", 'Line 2, "[board]", gives a key or a heading for the second time'),
    ("#" * (256 * 1024 + 1), "over 256 KiB"),
    ("a." * 100_000 + "a = 1", "too many dots"),
    ("a = " + "[" * 100_000, "nests too deeply"),
    ("name = " + "9" * 5000, "thousands of digits"),
    ("name = 0x" + "f" * 5000, "so large a number"),
    ('"\\' * 100_000, "Line 1"),
]  # fmt: skip


@pytest.mark.parametrize(("text", "said"), MISTAKES, ids=[said[:40] for _, said in MISTAKES])
def test_a_mistake_is_named_with_its_remedy(text, said):
    with pytest.raises(BadInput) as refusal:
        read(text)

    assert str(refusal.value).startswith("table.toml: ")
    assert said in str(refusal.value)
