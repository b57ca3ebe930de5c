"""A table file that is allowed, but probably does not give the wiring that its writer expects."""

import pytest

from battlekeep_hub.table.file import TableFile
from battlekeep_hub.table.reader import ready_table

LAMP = '[nodes.castle.outputs]\nlamp = { pin = 27, on = "hit" }\n'
GATE = {"sensor": "switch", "pin": 4, "figures": ["blue-gate"]}


@pytest.mark.parametrize(("text", "warning"), [("", "name no file"), (LAMP, "outputs but no inputs")])
def test_the_tablet_and_the_log_warn_until_the_file_has_an_input(hub, tmp_path, caplog, text, warning):
    (tmp_path / "mine.toml").write_text(text)
    hub.restart(table_path=tmp_path / "mine.toml")
    assert warning in hub.problems()["table"]
    assert warning in caplog.text

    assert hub.post("/api/table", {"node": "castle", "input": "gate", "set": GATE})[0] == 200
    assert "table" not in hub.problems()


def test_the_remedy_for_scoring_by_tap_ends_the_warning_and_changes_nothing_else(tmp_path):
    (tmp_path / "table.toml").write_text(LAMP)
    warned = TableFile(tmp_path, None)
    assert "add the line [nodes.castle.inputs] at the end" in warned.mistake
    assert (warned.table.nodes, warned.has_no_wiring) == ({"castle": {}}, False)

    (tmp_path / "table.toml").write_text(LAMP + "[nodes.castle.inputs]")
    meant = TableFile(tmp_path, None)
    assert (meant.table.resolved(), meant.mistake) == (warned.table.resolved(), None)


@pytest.mark.parametrize(
    "text",
    [
        "[nodes]",
        "[nodes.castle]",
        'name = "attic"',
        LAMP.upper() + "[NODES.CASTLE.INPUTS]",
        LAMP + '[nodes.castle.inputs]\n[nodes.siege.inputs]\na = { sensor = "switch", pin = 4, figures = "blue-gate" }',
    ],
)
def test_what_may_well_be_meant_gets_no_warning(tmp_path, text):
    (tmp_path / "mine.toml").write_text(text)
    assert TableFile(None, tmp_path / "mine.toml").warnings() == []


@pytest.mark.parametrize(
    ("outputs", "said"),
    [
        (LAMP.replace("castle", "castel"), 'nodes.castel has outputs but no inputs. Did you mean "castle"?'),
        *((LAMP.replace("27", pin), f"outputs.lamp cannot use GPIO{pin}, because the serial") for pin in ("14", "15")),
    ],
)
def test_check_refuses_a_mistaken_output_and_a_hub_names_it_and_runs_on_the_rest(hub, battlekeep, outputs, said):
    path = hub.data / "table.toml"
    path.write_text(ready_table("one-pi").decode() + outputs)
    checked = battlekeep("check", path)
    assert (checked.returncode, said in checked.stderr) == (2, True)

    hub.restart()
    table = hub.server.hub.table_file.table
    assert (len(table.nodes["castle"]), table.outputs["castle"]) == (15, {})
    assert said in hub.problems()["table"]


def test_check_warns_of_outputs_under_any_other_name_that_has_no_inputs(tmp_path):
    (tmp_path / "table.toml").write_text(ready_table("one-pi").decode() + LAMP.replace("castle", "pi"))
    file = TableFile(tmp_path, None)

    assert file.mistake is None
    assert "nodes.pi has outputs but no inputs. The inputs are on castle." in file.warnings()[0]
