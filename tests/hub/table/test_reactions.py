"""Outputs, webhooks, external nodes and the power button in the table file."""

import pytest

from battlekeep_common.protocol.wiring import OutputSpec
from battlekeep_common.system.errors import BadInput
from battlekeep_hub.table.doubts import doubts
from battlekeep_hub.table.file import TableFile
from battlekeep_hub.table.model import Webhook
from battlekeep_hub.table.reader import read_table

GATE = (
    '[nodes.castle.inputs]\ngate = { sensor = "switch", pin = 11, cable = "wall", wire = 7, figures = "blue-gate" }\n'
)
EVERYTHING = f"""{GATE}
off = {{ sensor = "switch", pin = 21, set_level = "high", button = "power" }}
[nodes.castle.outputs]
beacon = {{ pin = "BOARD13", on = "Hit", side = "BLUE", ms = "250" }}
[nodes.pico]
external = true
inputs.a = {{ sensor = "switch", figures = "red-shield-1" }}
inputs.b = {{ sensor = "switch", pin = "GP28", figures = "red-shield-2" }}
inputs.c = {{ sensor = "switch", pin = "GP28", figures = "red-shield-3" }}
[webhooks]
strip = {{ on = "win", side = "team-2", url = "http://127.0.0.1:9/Secret", body = '{{"Secret": 3}}' }}
"""


def read(text):
    return read_table(text.encode(), "table.toml")


def refusal(text):
    with pytest.raises(BadInput) as refused:
        read(text)
    return str(refused.value)


def output(fields):
    return f"{GATE}[nodes.castle.outputs]\nlamp = {{ {fields} }}"


def webhook(fields):
    return f'[webhooks]\nstrip = {{ on = "win", {fields} }}'


def test_they_are_read():
    table = read(EVERYTHING)

    assert table.outputs == {"castle": {"beacon": OutputSpec(pin=27, on="hit", side="blue", ms=250)}, "pico": {}}
    assert table.webhooks == {
        "strip": Webhook(on="win", side="team-2", url="http://127.0.0.1:9/Secret", body='{"Secret": 3}')
    }
    assert table.external == {"pico"}
    assert [spec.pin for spec in table.nodes["pico"].values()] == [None] * 3
    assert table.resolved()["nodes"]["pico"]["external"] is True
    assert table.resolved()["nodes"]["castle"]["outputs"]["beacon"]["pin"] == 27
    assert "Secret" not in f"{table} {table.for_games()}"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        *((output(f'pin = {pin}, on = "hit"'), "while a Pi boots. Give it a free pin: 9, 10, 12.") for pin in (0, 8)),
        (output('pin = 11, on = "hit"'), "nodes.castle.outputs.lamp and castle.gate both use GPIO11"),
        (output('pin = 9, on = "hit"') + '\nb = { pin = 9, on = "win" }', "outputs.b and nodes.castle.outputs.lamp"),
        *((output(f'pin = 9, on = "hit", ms = {ms}'), "from 1 to 10000") for ms in (0, 10001, 1.5)),
        (output('on = "hit"'), "lamp has no pin"),
        (output("pin = 9"), "lamp does not say when"),
        (output('pin = 9, on = "wins"'), 'Did you mean "win"?'),
        (output('pin = 9, event = "win"'), 'Did you mean "on"?'),
        (output('pin = 9, on = "win", side = "green"'), 'lamp.side cannot be "green"'),
        (output('pin = 9, on = "general", side = "p1"'), "Use one of: red, blue."),
        *((output(f'pin = 9, on = "{on}", side = "team-1"'), 'cannot be "team-1"') for on in ("hit", "turn")),
        *((output(f'pin = 9, on = "{on}", side = "red"'), "Remove its side") for on in ("start", "question", "undo")),
        ('[outputs]\nlamp = { pin = 9, on = "hit" }', "[nodes.castle.outputs]"),
        ('[nodes.a]\nexternal = true\noutputs.b = { pin = 9, on = "hit" }', "cannot work its outputs"),
        ('[nodes.a]\nexternal = "yes"', "Use true or false"),
        (GATE + 'off = { sensor = "switch", pin = 21, button = "power" }', 'set_level = "high"'),
        (GATE + 'off = { sensor = "tilt", pin = 21, set_level = "high", button = "power" }', 'sensor = "switch"'),
    ],
)
def test_a_mistake_is_named_with_its_remedy(text, said):
    assert said in refusal(text)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        *((webhook(f'url = "{url}"'), "begins with http://") for url in ("ftp://secret", "file:///secret", "secret")),
        *(
            (webhook(f'url = "http://{rest}/secret"'), "wrong host or port")
            for rest in ("", "a:secret", "a:99999", "a:0", "[secret", "a..b")
        ),
        (webhook('url = "http://a/secret word"'), "has a space"),
        (webhook('url = "http://a/secret\\r\\nb"'), "has a space"),
        *((webhook(f"url = \"http://a\", body = '{body}'"), "not valid JSON") for body in ("{secret: 1}", "", "NaN")),
        (webhook('url = "http://a", body = { secret = 1 }'), "between single quotes"),
        (webhook('uri = "http://secret"'), 'Did you mean "url"?'),
        (webhook('side = "http://secret", url = "http://a"'), "side cannot be"),
        (webhook('side = "red"'), "does not say where"),
        ('[webhooks]\na = "a/secret"', "must be a table"),
        ('[webhooks]\n"http://secret" = { on = "win" }', "a URL where a name belongs"),
        ('webhooks = "http://secret"', "must be a table"),
        ('[webhooks]\na = { url = "a/secret", on = "win"', "Line 2 is not valid TOML. Close its {"),
        ("[webhooks.a]\n\na/secret", "Line 3 is not valid TOML"),
        ('[webhooks.a]\nurl = "a/secret"\nurl = "a/secret"', "Line 3 gives a key"),
        *(
            (text, "Put the address in quotes")
            for url in ("http://secret/a", "http://10.0.0.5:80/secret#a", "secret.local/a")
            for text in (webhook(f"url = {url}"), f"[webhooks.a]\nURL = {url}")
        ),
        (webhook('url = "http://a", body = {"secret": 1}'), "Put the JSON between single quotes"),
        (webhook('url: "http://secret"'), "not a colon"),
        ("[nodes.a]\nb = http://secret", "Line 2"),
    ],
)
def test_a_mistake_in_a_webhook_is_named_without_its_secret(text, said):
    assert said in refusal(text)
    assert "secret" not in refusal(text)


@pytest.mark.parametrize(
    "text",
    [
        "[referee]\nput_back_ms = 0\nsame_ball_ms = 100\ndouble_miss_ms = 50",
        GATE + 'a = { sensor = "switch", enabled = false, button = "roll" }\nb = { sensor = "range", weapon = "red" }',
        EVERYTHING,
    ],
)
def test_what_may_well_be_meant_is_not_doubted(text):
    assert list(doubts(read(text))) == []


@pytest.mark.parametrize(
    "change",
    [
        {"node": "castle", "input": "gate", "set": {"pin": 21, "set_level": "high"}},
        {"node": "pico", "input": "d", "set": {"sensor": "tilt", "figures": ["red-walker-1"]}},
        {"node": "pico", "input": "a", "set": {"enabled": False}},
        {"node": "pico", "input": "gate", "from": "castle", "set": {}},
        {"board": {"spaces": 20, "woods": [7, 11]}},
    ],
)
def test_the_tablets_changes_keep_them(tmp_path, change):
    (tmp_path / "table.toml").write_text(EVERYTHING)
    before = read(EVERYTHING)
    TableFile(tmp_path, None).change(change)
    after = TableFile(tmp_path, None).table
    (gate,) = (inputs["gate"] for inputs in after.nodes.values() if "gate" in inputs)

    assert after != before
    assert (after.outputs, after.webhooks, after.external) == (before.outputs, before.webhooks, before.external)
    assert (gate.cable, gate.wire, after.nodes["castle"]["off"].button) == ("wall", 7, "power")


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"node": "castle", "input": "gate", "set": {"pin": 27}}, "outputs.beacon and castle.gate both use GPIO27"),
        ({"node": "castle", "input": "off", "set": {"set_level": "low"}}, "is a power button"),
        ({"webhooks": {"strip": {"url": "http://127.0.0.1:9"}}}, "unknown key"),
    ],
)
def test_the_tablet_cannot_take_an_outputs_pin_turn_a_power_button_or_set_a_webhook(tmp_path, change, said):
    (tmp_path / "table.toml").write_text(EVERYTHING)

    with pytest.raises(BadInput, match=said):
        TableFile(tmp_path, None).change(change)
    assert (tmp_path / "table.toml").read_text() == EVERYTHING
