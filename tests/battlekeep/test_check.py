"""`battlekeep check`, as a user runs it."""

import json

import pytest

INPUTS = "[nodes.castle.inputs]\n"
GATE = INPUTS + 'gate = { sensor = "switch", pin = "BOARD8", figures = "blue-gate" }\n'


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


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        (f'{INPUTS}a = {{ sensor = "switch", pin = 20, button = "roll" }}', "castle.a will read backwards"),
        (f'{INPUTS}a = {{ sensor = "switch", pin = 20, weapon = "red" }}', 'Give it set_level = "high".'),
        ("[referee]\nput_back_ms = 30", "If you mean 30 s, write 30000."),
        ("[referee]\nlull_ms = 60000", "referee.lull_ms does nothing"),
        ("# Ours", "is empty, so the built-in wiring is used. Fill it in, or delete it."),
        ('[nodes.castle.outputs]\nlamp = { pin = 27, on = "hit" }', "outputs but no inputs"),
    ],
)
def test_a_likely_slip_is_a_warning_and_status_0(check, tmp_path, text, warning):
    (tmp_path / "table.toml").write_text(text)
    result = check("--json")

    assert result.returncode == 0
    assert json.loads(result.stdout)["name"] == "table"
    assert result.stderr.startswith("Warning: ")
    assert warning in result.stderr


def test_an_empty_file_that_is_named_means_the_built_in_table_with_a_warning(check, tmp_path):
    (tmp_path / "mine.toml").touch()
    result = check("--table", "mine.toml", "--json")

    assert (result.returncode, result.stdout) == (0, check("--json").stdout)
    assert result.stderr.endswith("Fill it in, or name no file.\n")


def test_it_lists_outputs_webhooks_and_boards_but_no_url(check, tmp_path):
    (tmp_path / "table.toml").write_text(
        f"""{GATE}
        [nodes.castle.outputs]
        beacon = {{ pin = 27, on = "hit", side = "blue" }}
        [nodes.pico]
        external = true
        inputs.roll = {{ sensor = "switch", button = "roll" }}
        [webhooks]
        strip = {{ on = "win", url = "http://secret.example/secret" }}
        """
    )
    result = check()

    assert "beacon  output  500 ms on hit, side blue  GPIO27, header pin 13" in result.stdout
    assert "Node pico, a board with firmware of its own" in result.stdout
    assert "strip  on win" in result.stdout
    assert "secret" not in result.stdout
    assert result.stderr == ""


def test_a_mistake_is_one_line_and_status_2(check, tmp_path):
    (tmp_path / "mine.toml").write_text(GATE.replace("BOARD8", "BOARD9"))
    result = check("mine.toml", "--json")

    assert (result.returncode, result.stdout) == (2, "")
    assert (
        result.stderr == "mine.toml: castle.gate.pin: header pin 9 is ground, not a GPIO. If you mean GPIO9, write 9.\n"
    )
