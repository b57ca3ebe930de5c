"""`battlekeep check`, as a user runs it."""

import json

import pytest

GATE = '[nodes.castle.inputs]\ngate = { sensor = "switch", pin = "BOARD8", figures = "blue-gate" }\n'


@pytest.fixture
def check(battlekeep, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: battlekeep("check", "--data", tmp_path, *arguments)


def test_json_has_the_defaults_filled_in(check, tmp_path):
    (tmp_path / "mine.toml").write_text(GATE)
    table = json.loads(check("mine.toml", "--json").stdout)

    assert table["board"] == {"spaces": 17, "woods": [7, 11]}
    assert table["nodes"]["castle"]["inputs"] == {
        "gate": {
            "sensor": "switch",
            "pin": 14,
            "set_level": "low",
            "hold_ms": 10,
            "enabled": True,
            "figures": ["blue-gate"],
        }
    }


def test_with_no_file_it_lists_the_wiring_that_the_hub_would_use(check, tmp_path):
    assert check().stdout.startswith("The built-in table is fine.")

    (tmp_path / "table.toml").write_text(GATE)
    said = check().stdout
    assert "gate  switch  blue-gate  GPIO14, header pin 8" in said
    assert "works only while the serial port is off" in said
    assert "Scored by tap, for want of a sensor: blue-tower-1, " in said


def test_it_lists_the_referees_times_that_are_not_the_usual_ones(check, tmp_path):
    assert "Referee: the usual times\n" in check().stdout

    (tmp_path / "table.toml").write_text("[referee]\nsame_ball_ms = 900")
    assert "Referee: same_ball_ms = 900 (usually 1500)\n" in check().stdout
    assert json.loads(check("--json").stdout)["referee"]["same_ball_ms"] == 900


def test_a_mistake_is_one_line_and_status_2(check, tmp_path):
    (tmp_path / "mine.toml").write_text(GATE.replace("BOARD8", "BOARD9"))
    result = check("mine.toml", "--json")

    assert (result.returncode, result.stdout) == (2, "")
    assert (
        result.stderr == "mine.toml: castle.gate.pin: header pin 9 is ground, not a GPIO. If you mean GPIO9, write 9.\n"
    )
