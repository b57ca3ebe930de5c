"""The parts list, the guide and the drawings agree with the ready table files."""

import csv
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from battlekeep_hub.table.cables import cables_of
from battlekeep_hub.table.drawings import DRAWINGS
from battlekeep_hub.table.reader import read_table, ready_table
from battlekeep_hub.table.wires import PULL_UP_OHMS, SERIES_OHMS

ROOT = Path(__file__).parents[2]
PARTS = list(csv.DictReader((ROOT / "hardware" / "parts.csv").read_text(encoding="utf-8").splitlines()))
GUIDE = (ROOT / "docs" / "building.md").read_text(encoding="utf-8")

needs_openscad = pytest.mark.skipif(not shutil.which("openscad"), reason="OpenSCAD is not installed")


@pytest.mark.parametrize("step", ["one-pi", "all-on-one-pi", "two-pis"])
def test_the_parts_list_has_what_the_table_file_needs_at_the_cost_that_the_guide_gives(step):
    column = f"count_{step.replace('-', '_')}"
    bought = {part["part_number"]: int(part[column]) for part in PARTS}
    table = read_table(ready_table(step), step)
    nodes = table.nodes
    sensors = Counter(spec.sensor for inputs in nodes.values() for spec in inputs.values())
    cost = sum(int(part[column]) * float(part["estimated_usd_each"]) for part in PARTS)

    assert bought["SC0721"] == len(nodes)
    assert bought["D2F-01FL-D3"] == sensors["switch"]
    assert bought["SW-520D"] == 3 * sensors["tilt"]
    assert bought["3317"] == sensors["range"]
    assert bought["CFR-25JB-52-2K2"] == bought["CFR-25JB-52-470R"] == sensors["switch"] + sensors["tilt"]
    (boards,) = (int(part[column]) for part in PARTS if part["part"].startswith("Stripboard"))
    assert boards == sum(DRAWINGS["stripboard"](table, node).count('class="link"') for node in nodes)
    (breakouts,) = (int(part[column]) for part in PARTS if part["part"].startswith("RJ45"))
    assert breakouts == 2 * sum(len(cables_of(inputs)) for inputs in nodes.values())
    assert int(re.search(rf"/{step}\.toml\) \| \$(\d+)", GUIDE)[1]) == pytest.approx(cost, abs=5)


def test_the_guides_sums_are_of_the_resistors_that_are_drawn():
    assert f"3.3 V ÷ {PULL_UP_OHMS / 1000:g} kΩ = {3300 / PULL_UP_OHMS:.1f} mA" in GUIDE
    assert f"3.3 V ÷ {SERIES_OHMS} Ω = {3300 / SERIES_OHMS:.0f} mA" in GUIDE


def test_the_guide_shows_every_drawing():
    shown = set(re.findall(r"hardware/drawings/([\w.-]+)", GUIDE))

    assert shown == {path.name for path in (ROOT / "hardware" / "drawings").glob("*.svg")}


def test_the_guides_example_is_a_table_file():
    (example,) = re.findall(r"```toml\n(.*?)```", GUIDE, re.DOTALL)

    assert read_table(example.encode(), "building.md").nodes["castle"]["dice-button"].button == "roll"


@needs_openscad
@pytest.mark.parametrize(
    ("model", "measurement", "said"),
    [
        ("switch-bracket", "gap=12", "needs a gap of 13 mm"),
        ("tilt-base", "space=20", "more than a space"),
        ("range-stand", "beam_height=10", "does not fit so low"),
    ],
)
def test_a_mount_refuses_measurements_that_leave_no_room(tmp_path, model, measurement, said):
    command = ["openscad", "-D", measurement, "-o", tmp_path / "part.stl", ROOT / "hardware/mounts" / f"{model}.scad"]
    result = subprocess.run(command, capture_output=True, text=True)

    assert result.returncode != 0
    assert said in result.stderr


@needs_openscad
@pytest.mark.long
def test_the_check_names_each_stale_drawing_and_no_other(tmp_path):
    copy = shutil.copytree(ROOT / "hardware", tmp_path / "hardware")
    model, header = copy / "mounts/switch-bracket.scad", copy / "drawings/header-one-pi-castle.svg"
    model.write_bytes(model.read_bytes().replace(b"wall = 2.4;", b"wall = 2.5;"))
    header.write_bytes(header.read_bytes().replace(b"tower-1", b"tower-9"))
    (copy / "drawings/circuit-tilt.svg").rename(copy / "drawings/old.svg")
    result = subprocess.run([sys.executable, copy / "draw.py", "--check"], capture_output=True, text=True)

    assert result.returncode == 1
    assert "Stale: circuit-tilt.svg, header-one-pi-castle.svg, mount-switch-bracket.svg, old.svg." in result.stderr
