"""Which table file is in use, and changes to it from the tablet."""

import errno
import os
import subprocess
import sys

import pytest

from battlekeep_common.system.errors import BadInput
from battlekeep_hub.table.file import TableFile
from battlekeep_hub.table.reader import read_table, ready_table

STYLES = {
    "one line each": """# Ours
[nodes.castle.inputs]
gate = { sensor = "switch", pin = 11, figures = ["blue-gate"] }  # by the moat
tower-1 = { sensor = "switch", pin = 4, figures = ["blue-tower-1"] }
""",
    "headings, split and shouted": """# Ours
[NODES.Castle.INPUTS.Gate]
SENSOR = "Switch"
Pin = "BOARD23"  # by the moat
Figures = "Blue-Gate"
ENABLED = True

[Dice]

[NODES.Castle.INPUTS."Tower-1"]
SENSOR = 'switch'
PIN = "gpio4"
FIGURES = ["BLUE-TOWER-1"]
""",
    "dotted": """# Ours
[nodes.castle.inputs]
gate.sensor = "switch"
tower-1.sensor = "switch"
gate.pin = 11  # by the moat
tower-1.pin = 4
gate.figures = "blue-gate"
tower-1.figures = "blue-tower-1"
""",
    "dotted from the top": """# Ours
nodes.castle.inputs.gate = { sensor = "switch", pin = 11, figures = ["blue-gate"] }  # by the moat
dice.faces = [1, 1, 1, 2, 2, 3]
nodes.castle.inputs.tower-1 = { sensor = "switch", pin = 4, figures = ["blue-tower-1"] }
""",
    "all on one line": """# Ours
nodes = {castle.inputs = {gate = {sensor = "switch", pin = 11, figures = "blue-gate"}, \
tower-1 = {sensor = "switch", pin = 4, figures = "blue-tower-1"}}}  # by the moat""",
}
BUTTON = {"sensor": "switch", "button": "roll"}


def opened(folder, text):
    (folder / "table.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return TableFile(folder, None)


def pins(file, node="castle"):
    return {name: spec.pin if spec.enabled else ("off", spec.pin) for name, spec in file.table.nodes[node].items()}


def teach(file, name, node="castle", **fields):
    file.change({"node": node, "input": name, "set": fields})


@pytest.fixture(params=STYLES)
def ours(request, tmp_path):
    """A file in each style. Whatever the test changes, it is saved, with its comments."""
    file = opened(tmp_path, STYLES[request.param])
    yield file
    assert TableFile(tmp_path, None).table == file.table
    assert file.path.read_text().count("# Ours") == file.path.read_text().count("# by the moat") == 1


def test_a_named_file_wins_over_the_data_folders_which_wins_over_the_built_in(tmp_path):
    assert TableFile(tmp_path, None).path is None
    assert opened(tmp_path, 'name = "den"').table.name == "den"
    (tmp_path / "other.toml").write_text('name = "attic"')
    assert TableFile(tmp_path, tmp_path / "other.toml").table.name == "attic"
    with pytest.raises(BadInput, match=r"lost\.toml: No such file"):
        TableFile(tmp_path, tmp_path / "lost.toml")


def test_reading_never_imports_tomlkit():
    code = "import sys, battlekeep_hub.table.file as f; f.TableFile(None, None); print('tomlkit' in sys.modules)"

    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_the_first_change_copies_the_built_in_file_and_touches_one_line(tmp_path):
    file = TableFile(tmp_path, None)
    teach(file, "gate", pin=22, hold_ms=3)

    assert file.path == tmp_path / "table.toml"
    assert file.path.read_bytes() == ready_table("two-pis").replace(
        b'pin = 11, cable = "wall", wire = 7, figures = ["blue-gate"] }',
        b'pin = 22, cable = "wall", wire = 7, figures = ["blue-gate"], hold_ms = 3 }',
    )


def test_a_new_input_goes_below_its_nodes_last(tmp_path):
    file = TableFile(tmp_path, None)
    teach(file, "roll", pin=21, **BUTTON)

    assert 'guards = "blue" }\nroll = { sensor = "switch", pin = 21, button = "roll" }\n#' in file.path.read_text()


def test_a_free_pin(ours):
    teach(ours, "GATE", pin="BOARD15")

    assert pins(ours) == {"gate": 22, "tower-1": 4}


@pytest.mark.parametrize("style", ["one line each", "headings, split and shouted", "dotted", "dotted from the top"])
def test_a_new_pin_changes_one_line_and_its_comment_stays_there(tmp_path, style):
    file = opened(tmp_path, STYLES[style].replace("True", "true"))
    before = file.path.read_text()
    teach(file, "gate", pin=22)

    assert file.path.read_text() == before.replace('"BOARD23"', "22").replace("11", "22")


def test_a_pin_that_is_taken_is_swapped(ours):
    teach(ours, "gate", pin=4)

    assert pins(ours) == {"gate": 4, "tower-1": 11}


def test_an_input_with_no_pin_to_swap_switches_the_other_off(ours):
    teach(ours, "roll", pin=4, **BUTTON)
    assert pins(ours) == {"gate": 11, "tower-1": ("off", None), "roll": 4}

    teach(ours, "tower-1", pin=11, enabled=True)
    assert pins(ours) == {"gate": ("off", None), "tower-1": 11, "roll": 4}


def test_an_input_that_stays_off_takes_nobodys_pin(ours):
    teach(ours, "gate", enabled="False", pin=4)
    assert pins(ours) == {"gate": ("off", 4), "tower-1": 4}

    with pytest.raises(BadInput, match="both use GPIO4"):
        teach(ours, "gate", enabled=True)

    teach(ours, "gate", enabled=None, pin=4)
    assert pins(ours) == {"gate": 4, "tower-1": ("off", None)}


def test_null_removes_a_key(ours):
    teach(ours, "gate", hold_ms=3)
    assert ours.table.nodes["castle"]["gate"].hold_ms == 3

    teach(ours, "gate", hold_ms=None, set_level=None)
    assert ours.table.nodes["castle"]["gate"].hold_ms == 10


def test_an_input_moves_to_another_node_with_its_settings(ours):
    teach(ours, "roll", "siege", pin=5, **BUTTON)
    ours.change({"node": "siege", "input": "gate", "from": "castle", "set": {"pin": 5}})

    assert pins(ours) == {"tower-1": 4}
    assert pins(ours, "siege") == {"roll": ("off", None), "gate": 5}
    assert ours.table.nodes["siege"]["gate"].figures == ("blue-gate",)


def test_a_node_outlives_its_last_input(ours):
    for name in ("gate", "tower-1"):
        ours.change({"node": "castle", "input": name, "remove": True})

    assert ours.table.nodes == {"castle": {}}


def test_the_board_and_the_dice(ours):
    ours.change({"board": {"spaces": 19, "woods": [8, 12]}})
    ours.change({"dice": {"faces": [1, 2]}})

    assert (ours.table.board.woods, ours.table.dice.faces, ours.table.board_counted) == ((8, 12), (1, 2), True)


def test_a_file_with_no_nodes_gets_the_built_in_ones_only_when_one_changes(tmp_path):
    file = opened(tmp_path, 'name = "den" # ours')
    built_in = pins(file), pins(file, "siege")
    file.change({"dice": {"faces": [1, 2]}})
    assert "nodes" not in file.path.read_text()

    teach(file, "gate", pin=22)
    assert (pins(file), pins(file, "siege")) == (built_in[0] | {"gate": 22}, built_in[1])
    assert file.path.read_text().startswith('name = "den" # ours\n')


def test_an_edit_made_by_hand_since_the_start_is_kept(tmp_path):
    file = TableFile(tmp_path, None)
    opened(tmp_path, STYLES["one line each"].replace("pin = 4", "pin = 27"))
    teach(file, "gate", pin=22)

    assert pins(file) == {"gate": 22, "tower-1": 27}


def test_a_half_finished_edit_is_not_overwritten(tmp_path):
    file = opened(tmp_path, "")
    file.path.write_text("name = ")

    with pytest.raises(BadInput, match=r"table\.toml: Line 1"):
        teach(file, "gate", pin=22)
    assert file.path.read_text() == "name = "


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_windows_file_keeps_its_words_and_line_endings(tmp_path, encoding):
    text = f"# Zoë’s\n{STYLES['one line each']}".replace("\n", "\r\n")
    file = opened(tmp_path, text.encode(encoding))
    teach(file, "gate", pin=22)

    assert file.path.read_bytes() == text.replace("11", "22").encode()


def test_a_linked_file_stays_linked_and_is_saved_private(tmp_path):
    real = tmp_path / "real.toml"
    real.touch()
    real.chmod(0o664)
    (tmp_path / "table.toml").symlink_to(real)
    teach(TableFile(tmp_path, None), "gate", pin=22)

    assert read_table(real.read_bytes(), "").nodes["castle"]["gate"].pin == 22
    assert real.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({}, 'A change gives "board"'),
        ({"node": "castle", "input": "gate"}, 'A change gives "board"'),
        ({"node": "castle", "input": "gate", "set": {}, "remove": True}, 'A change gives "board"'),
        ({"node": 3, "input": "gate", "set": {}}, "The node cannot be 3"),
        ({"node": "castle", "input": "moat", "remove": True}, "no input castle.moat"),
        ({"node": "castle", "input": "moat", "from": "siege", "set": {}}, "no input siege.moat"),
        ({"node": "castle", "input": "gate", "set": {"pin": 99}}, "no GPIO99"),
        ({"node": "castle", "input": "gate", "set": {"pin": None}}, "has no pin"),
        ({"node": "castle", "input": "gate", "set": {"pinn": 5}}, 'Did you mean "pin"'),
        ({"board": {"spaces": 5}}, "must lie on the path"),
        ({"board": {"spaces": 99, "woods": [7, 11]}}, "^Spaces on the path cannot be 99"),
        ({"board": {"spaces": 17, "woods": [0, 11]}}, "^First space of the Woods cannot be 0"),
        ({"board": {"spaces": 17, "woods": [7, 99]}}, "^Last space of the Woods cannot be 99"),
        ({"board": {"spaces": 17, "woods": [11, 7]}}, "^The Woods run backwards"),
        ({"board": {"spaces": 9, "woods": [7, 11]}}, r"^The Woods \(7 to 11\) must lie on the path"),
    ],
)
def test_a_refused_change_changes_nothing(tmp_path, change, said):
    file = TableFile(tmp_path, None)

    with pytest.raises(BadInput, match=said):
        file.change(change)
    assert (file.path, file.table, os.listdir(tmp_path)) == (None, read_table(b"", ""), [])


def test_a_full_disk_changes_nothing(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    file = opened(tmp_path, STYLES["one line each"])
    monkeypatch.setattr(os, "fsync", full)

    with pytest.raises(OSError, match="No space"):
        teach(file, "gate", pin=22)
    assert pins(file)["gate"] == 11
    assert file.path.read_text() == STYLES["one line each"]
