"""A playset of one's own: in the table file, and from the tablet."""

import itertools
import math
from pathlib import Path
from xml.etree import ElementTree

import msgspec
import pytest

from battlekeep_common.system.errors import BadInput
from battlekeep_hub.games.playset.pieces import CASTLE_COMBAT, Figure, Playset
from battlekeep_hub.table.drawings import DRAWINGS
from battlekeep_hub.table.file import TableFile
from battlekeep_hub.table.listing import describe
from battlekeep_hub.table.reader import read_table, ready_table

HARBOUR = ready_table("brick-harbour").decode()
TWO = '[playset.figures]\ncaptain = { side = "red", leader = true }\nadmiral = { side = "blue" }\n'
MAST = {"sensor": "switch", "pin": 4, "figures": ["captain"]}


def read(text):
    return read_table(text.encode(), "table.toml")


def posted(text):
    """That file's playset, as the page has it from the state."""
    return {"playset": msgspec.json.decode(msgspec.json.encode(read(text).playset))}


def crowd(count):
    lines = (f'{side}-{n} = {{ side = "{side}" }}' for side in ("red", "blue") for n in range(count))
    return "[playset.figures]\n" + "\n".join(lines)


def test_the_ready_one_is_read_and_given_to_games():
    table = read(HARBOUR)

    assert (table.playset.name, table.playset.sides) == ("Brick harbour", {"red": "Pirates", "blue": "Navy"})
    assert table.playset.figures["captain"] == Figure("red", "Captain", leader=True, at=(0.12, 0.45))
    assert table.playset.figures["gunner"] == Figure("blue", "gunner", at=(0.74, 0.72), part_of="jetty")
    assert (table.playset.walkers, table.playset.built_in) == ({"deckhand", "marine"}, False)
    assert msgspec.convert(table.for_games()["playset"], Playset) == table.playset


def test_a_stored_file_with_a_playset_opens_whole():
    table = read((Path(__file__).parents[2] / "fixtures" / "table-with-playset.toml").read_text("utf-8"))

    assert table.playset == Playset(
        "Höhle",
        {"red": "Trolls", "blue": "Elves"},
        {
            "chief": Figure("red", "the Chief", leader=True, at=(0.1, 0.5)),
            "scout": Figure("blue", "scout", walks=True, at=(0.75, 0.42), part_of="bridge"),
        },
    )
    assert (list(table.nodes["castle"]), table.shelved) == (["throne"], {("castle", "gate")})


def test_the_built_in_set_is_the_default_and_its_sides_can_be_named():
    assert (read("").playset, "playset" in read("").for_games()) == (CASTLE_COMBAT, False)

    table = read('[playset]\nsides.red = "Goblins"')
    assert table.playset == msgspec.structs.replace(CASTLE_COMBAT, sides={"red": "Goblins", "blue": "Blue"})
    assert (table.nodes, table.for_games()["playset"]["sides"]["red"]) == (read("").nodes, "Goblins")


def test_free_places_are_apart_and_on_their_sides_half():
    figures = read(crowd(30)).playset.figures.values()

    assert all((each.at[0] < 0.5) == (each.side == "red") for each in figures)
    assert min(math.dist(one.at, other.at) for one, other in itertools.combinations(figures, 2)) > 0.08

    usual = read(TWO).playset.figures["captain"].at
    taken = read(TWO + f'cook = {{ side = "red", at = {list(usual)} }}').playset.figures
    assert math.dist(taken["captain"].at, taken["cook"].at) > 0.15


def test_an_id_may_be_typed_loosely_or_be_a_built_in_targets_name():
    text = TWO + 'Powder_Monkey = { SIDE = "Red" }\ngate = { side = "red" }\n[nodes.castle.inputs]\n'
    table = read(text + 'a = { sensor = "switch", pin = 4, figures = ["powder monkey", "gate"] }')

    assert table.nodes["castle"]["a"].figures == ("powder-monkey", "gate")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (crowd(31), "has 31 red figures. Give each side 1 to 30."),
        (TWO.replace("blue", "red"), "has 0 blue figures"),
        (TWO + 'mate = { side = "red", leader = true }', "two red leaders, captain and mate"),
        (TWO + "mate = {}", "playset.figures.mate has no side"),
        (TWO + 'mate = { side = "Pirates" }', "Use one of: red, blue."),
        (TWO + 'mate = { army = "red" }', 'Did you mean "side"?'),
        (TWO + 'mate = { side = "red", at = [15, 40] }', "cannot be 15. Give a number from 0 to 1."),
        (TWO + 'mate = { side = "red", at = [0,15, 0,4] }', "Give two fractions"),
        (TWO + 'mate = { side = "red", walks = "yes" }', "Use true or false"),
        *((TWO + f'mate = {{ side = "red", name = "{name}" }}', "1 to 40") for name in (" ", "x" * 41, "\\u001b[2J")),
        (TWO + 'Captain = { side = "red" }', "which mean the same"),
        (TWO + '"<b>" = { side = "red" }', "cannot name this figure"),
        ('[playset]\ncaptain = { side = "red" }', "belongs under the heading [playset.figures]"),
        ('[playset]\nsides = { green = "Elves" }', 'unknown key, "green"'),
        ('[playset]\nsides = { red = "Navy", blue = "navy" }', "calls both sides"),
        (HARBOUR.replace('["captain"]', '["captian"]'), 'has no figure "captian". Did you mean "captain"?'),
        (HARBOUR.replace('["captain"]', '["captain", "admiral"]'), "figures of both armies"),
        (ready_table("one-pi").decode() + TWO, 'castle.tower-1.figures: the playset has no figure "blue-tower-1"'),
    ],
    ids=lambda value: value[-30:],
)
def test_a_mistake_is_named_with_its_remedy(text, said):
    with pytest.raises(BadInput) as refusal:
        read(text)

    assert said in str(refusal.value)


def test_check_lists_it_and_its_wiring_can_be_drawn():
    table = read(HARBOUR.replace("pin = 4,", 'pin = 4, cable = "ship", wire = 1,'))
    listed = "\n".join(describe(table))

    assert "Pirates (red): captain (leader), lookout, cook, deckhand (walks)" in listed
    assert listed.endswith("for want of a sensor: cook, deckhand, drummer, marine")
    for draw in DRAWINGS.values():
        assert "ship" in "".join(ElementTree.fromstring(draw(table, "castle")).itertext())


@pytest.mark.parametrize("text", [None, 'name = "den"\n', ready_table("one-pi").decode(), HARBOUR], ids=lambda _: "")
def test_the_tablet_saves_a_playset_and_going_back_loses_no_input(tmp_path, text):
    if text:
        (tmp_path / "table.toml").write_text(text)
    file = TableFile(tmp_path, None)
    before, way_back = file.table, posted(HARBOUR) if text == HARBOUR else {"playset": None}

    file.change(posted(crowd(30)))
    assert TableFile(tmp_path, None).table.playset == file.table.playset == read(crowd(30)).playset
    assert not any(spec.figures for inputs in file.table.nodes.values() for spec in inputs.values())
    assert (file.table.nodes.keys(), file.warnings()) == (before.nodes.keys(), [])

    file.change(way_back)
    assert TableFile(tmp_path, None).table == before


@pytest.mark.parametrize("text", ["", ready_table("two-pis").decode()], ids=["no nodes", "nodes"])
def test_each_playset_keeps_its_own_inputs_even_on_one_pin(tmp_path, text):
    (tmp_path / "table.toml").write_text(f"{text}\n[referee]\nbump_ms = 900\n")
    file = TableFile(tmp_path, None)
    file.change({"node": "castle", "input": "gate", "set": {"enabled": False}} if text else {"dice": {"faces": [1]}})
    castle = file.table.nodes["castle"]
    file.change(posted(TWO))
    file.change({"node": "castle", "input": "mast", "set": MAST})
    with pytest.raises(BadInput, match="shelved for another playset"):
        file.change({"node": "castle", "input": "gate", "set": MAST})

    file.change({"playset": None})
    assert file.table.nodes["castle"] == castle
    file.change(posted(TWO))
    assert list(file.table.nodes["castle"]) == ["castle-guard", "mast"]


def test_an_input_whose_pin_was_taken_comes_back_switched_off(tmp_path):
    file = TableFile(tmp_path, None)
    file.change(posted(TWO))
    file.change({"node": "castle", "input": "roll", "set": {"sensor": "switch", "pin": 4, "button": "roll"}})
    file.change({"playset": None})

    assert [name for name, spec in file.table.nodes["castle"].items() if not spec.enabled] == ["tower-1"]


@pytest.mark.parametrize("name", ['"}\\ <b>#', "海賊", "קפטן", "Käpt’n 🏴\u200d☠️"])
def test_a_name_stays_text_through_the_file(tmp_path, name):
    figures = {f"f{n}": {"side": "red" if n % 2 else "blue", "name": f"\u202e{name}"} for n in range(10)}
    TableFile(tmp_path, None).change({"playset": {"name": name, "figures": figures}})
    playset = TableFile(tmp_path, None).table.playset

    assert {playset.name, *(each.name for each in playset.figures.values())} == {name}


def test_a_hub_takes_a_playset_and_refuses_a_bad_one(hub):
    assert hub.post("/api/table", {"playset": {"figures": {"captain": {"side": "red"}}}})[0] == 400
    assert hub.post("/api/table", posted(HARBOUR))[0] == 200
    hub.restart()

    assert hub.server.hub.table_file.table.playset == read(HARBOUR).playset
    assert list(hub.get("/api/sensors")["nodes"]["castle"]["inputs"]) == ["castle-guard"]
