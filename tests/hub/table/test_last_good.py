"""A table file that is mistyped, emptied, cut or put back, against one that a parent has edited."""

import re
from contextlib import suppress

import pytest

from battlekeep_common.protocol.messages import Event
from battlekeep_common.system.errors import BadInput
from battlekeep_hub.table import file as table_file
from battlekeep_hub.table import last_good
from battlekeep_hub.table.file import TableFile
from battlekeep_hub.table.reader import ready_table

GOOD = ready_table("two-pis").decode().replace('"table"', '"kitchen"')
ONE_PI = ready_table("one-pi").decode()
LINES = GOOD.splitlines(keepends=True)
MISTYPED = GOOD.replace('"blue-gate"', '"blue-gaet"')
TEACH = {"node": "castle", "input": "gate", "set": {"hold_ms": 40}}


class Folder:
    def __init__(self, data):
        self.data, self.path, self.told = data, data / "table.toml", []

    def start(self, text):
        """A hub starts with this in its table file."""
        self.path.unlink(missing_ok=True) if text is None else self.path.write_text(text)
        file = TableFile(self.data, None, fall_back=True)
        file.guard(lambda text: self.told.append(text) or True)
        return file


@pytest.fixture
def new(tmp_path):
    return Folder(tmp_path)


@pytest.fixture
def used(new):
    new.good = new.start(GOOD).table
    return new


@pytest.mark.parametrize(
    ("text", "mistake"),
    [
        (MISTYPED, "blue-gaet"),
        ("", "It is empty"),
        (LINES[0], "It is empty"),
        (None, "It is missing"),
        (GOOD[:900] + "\0" * 500, "zeros"),
        (GOOD.partition("[nodes")[0], "before its first node"),
    ],
    ids=["mistyped", "emptied", "only a comment", "deleted", "zeroed", "cut early"],
)
def test_the_hub_runs_on_the_last_good_wiring_and_check_refuses(used, battlekeep, text, mistake):
    for _ in range(2):
        file = used.start(text)
        assert file.table == used.good
        assert mistake in file.mistake
    assert str(used.data) not in file.mistake
    assert battlekeep("check", "--data", used.data).returncode == 2
    assert battlekeep("check", used.path).returncode == 2

    mended = used.start((used.data / "table.last-good.toml").read_text())
    assert (mended.table, mended.mistake, used.told) == (used.good, None, [])


def test_with_no_last_good_wiring_none_is_guessed(new):
    file = new.start(MISTYPED)
    assert file.table.nodes == {}
    assert "score by tap" in file.mistake


def test_a_first_file_with_a_mistake_leaves_the_built_in_wiring_in_use(new):
    built_in = new.start(None).table
    assert new.start(MISTYPED).table == built_in
    assert "empty" in new.start("").mistake
    assert (new.start(None).mistake, new.told) == (None, [])


def test_a_bad_file_that_is_named_stays_an_error(used):
    used.path.write_text(MISTYPED)
    with pytest.raises(BadInput, match="blue-gaet"):
        TableFile(used.data, used.path, fall_back=True)


@pytest.mark.parametrize("edited", [GOOD, GOOD.replace("# Blue's", "# Ben's")], ids=["as it was", "just edited"])
def test_a_cut_names_what_is_no_longer_watched_once_and_keeps_the_text(used, edited):
    for _ in range(2):
        used.start("".join(edited.splitlines(keepends=True)[:-3]))
    (told,) = used.told
    assert "No longer watched: red-walker-5, red-walker-6, siege-guard." in told
    (kept,) = used.data.glob("table.before-*")
    assert kept.name in told

    assert used.start(kept.read_text()).table == used.good
    assert used.told == [told]


@pytest.mark.parametrize(
    "text",
    [
        "".join(LINES[:-3] + LINES[-2:]),
        "".join([*LINES[:-1], "# ", LINES[-1]]),
        GOOD.replace("near_mm = 250", "near_mm = 200"),
        GOOD.replace("\n", "\r\n"),
        GOOD.rstrip(),
        ready_table("one-pi").decode(),
        "[board]\nspaces = 19",
    ],
    ids=["a line out", "commented out", "a number", "line ends", "no last newline", "one Pi", "built-in wiring"],
)
def test_an_edit_is_no_damage(used, text):
    assert (used.start(text).mistake, used.told) == (None, [])


@pytest.mark.parametrize(
    "edited",
    [ONE_PI.replace("\nshield-4", "\n# shield-4"), re.sub(r"\nshield-4.*", "", ONE_PI)],
    ids=["commented out", "deleted above the last comments"],
)
def test_an_input_that_is_taken_out_and_put_back_is_no_damage(new, edited):
    watched = [len(new.start(text).table.nodes["castle"]) for text in (ONE_PI, edited, edited, ONE_PI)]
    assert (watched, new.told) == ([15, 14, 14, 15], [])


@pytest.mark.parametrize("change", [{"set": {"enabled": False}}, {"remove": True}])
def test_an_older_copy_with_an_input_that_the_tablet_took_out_is_named(used, change):
    used.start(GOOD).change({"node": "castle", "input": "gate"} | change)
    used.start(GOOD)
    (told,) = used.told
    assert "older version. Changed: gate." in told


def test_an_older_copy_is_named_with_what_it_changes(used):
    used.start(GOOD).change(TEACH)
    used.start(GOOD)
    (told,) = used.told
    assert "older version. Changed: gate." in told


def test_a_loss_that_could_not_be_told_is_told_at_the_next_start(used):
    used.path.write_text("".join(LINES[:-1]))
    TableFile(used.data, None).guard(lambda _: False)
    used.start("".join(LINES[:-1]))
    assert len(used.told) == 1


@pytest.mark.parametrize("writes", range(4))
def test_a_power_cut_while_teaching_is_no_damage(used, monkeypatch, writes):
    class PowerCut(Exception):
        pass

    def write_whole(*arguments, left=iter(range(writes)), real=table_file.write_whole):  # noqa: B008
        if next(left, None) is None:
            raise PowerCut
        real(*arguments)

    file = used.start(GOOD)
    with monkeypatch.context() as patch, suppress(PowerCut):
        for module in (table_file, last_good):
            patch.setattr(module, "write_whole", write_whole)
        file.change({"node": "siege", "input": "siege-guard", "remove": True})

    after = used.start(used.path.read_text())
    assert (after.mistake, used.told) == (None, [])
    assert ("siege-guard" in after.table.nodes["siege"]) == (writes < 2)


def test_teaching_leaves_a_bad_file_alone_and_takes_up_a_mended_one(used):
    file = used.start(MISTYPED)
    with pytest.raises(BadInput, match="blue-gaet"):
        file.change(TEACH)
    assert used.path.read_text() == MISTYPED

    used.path.write_text(GOOD)
    file.change(TEACH)
    assert file.mistake is None


@pytest.mark.parametrize("text", ["", None])
def test_teaching_writes_an_emptied_file_again_from_the_last_good_one(used, text):
    file = used.start(text)
    file.change(TEACH)
    assert (TableFile(used.data, None).table.name, file.mistake, used.told) == ("kitchen", None, [])


def test_teaching_does_not_hide_a_cut_that_came_while_the_hub_ran(used):
    file = used.start(GOOD)
    used.path.write_text("".join(LINES[:-1]))
    file.change(TEACH)
    assert "siege-guard" in used.told[0]


def test_a_real_hub_scores_on_the_last_good_wiring_and_pair_still_works(hub, battlekeep):
    (hub.data / "table.toml").write_text(GOOD)
    hub.restart()
    (hub.data / "table.toml").write_text(MISTYPED)
    hub.restart()
    castle = hub.simple_node("castle")
    hub.red_to_fire()

    castle.hit("gate")

    assert hub.fallen() == {"blue-gate"}
    assert "blue-gaet" in hub.problems()["table"]
    assert battlekeep("pair", "castle", "--data", hub.data).returncode == 0


def test_with_no_last_good_wiring_a_hit_waits_until_the_file_is_mended(hub):
    hub.red_to_fire()
    hub.stop()
    (hub.data / last_good.FILE_NAME).unlink()
    (hub.data / "table.toml").write_text(MISTYPED)
    hub.start()

    hub.server.hub._queue_message("castle", Event("b", 1, "gate", "hit"))
    # This is answered only after whatever was queued before it.
    assert hub.get("/api/sensors")["events"] == []
    assert list(hub.problems()) == ["table"]

    (hub.data / "table.toml").write_text(GOOD)
    hub.restart()
    hub.simple_node("castle").hit("gate", boot="b", seq=1)
    assert hub.fallen() == {"blue-gate"}
