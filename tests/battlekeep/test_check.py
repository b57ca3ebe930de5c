"""`battlekeep check`, as a user runs it."""

import json
import subprocess
import sys

GATE = '[nodes.castle.inputs]\ngate = { sensor = "switch", pin = "BOARD8", figures = "blue-gate" }\n'


def check(folder, *arguments):
    command = [sys.executable, "-m", "battlekeep", "check", "--data", folder, *arguments]
    return subprocess.run(command, capture_output=True, text=True, cwd=folder)


def test_json_has_the_defaults_filled_in(tmp_path):
    (tmp_path / "mine.toml").write_text(GATE)
    table = json.loads(check(tmp_path, "mine.toml", "--json").stdout)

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


def test_with_no_file_it_lists_the_wiring_that_the_hub_would_use(tmp_path):
    assert check(tmp_path).stdout.startswith("The built-in table is fine.")

    (tmp_path / "table.toml").write_text(GATE)
    said = check(tmp_path).stdout
    assert "gate  switch  blue-gate  GPIO14, header pin 8" in said
    assert "works only while the serial port is off" in said
    assert "Scored by tap, for want of a sensor: blue-tower-1, " in said


def test_a_mistake_is_one_line_and_status_2(tmp_path):
    (tmp_path / "mine.toml").write_text(GATE.replace("BOARD8", "BOARD9"))
    result = check(tmp_path, "mine.toml", "--json")

    assert (result.returncode, result.stdout) == (2, "")
    assert (
        result.stderr == "mine.toml: castle.gate.pin: header pin 9 is ground, not a GPIO. If you mean GPIO9, write 9.\n"
    )
