"""The last good table file, which stands in for one that is mistyped, emptied or missing. And who may read them."""

import pytest

from battlekeep_common.protocol.messages import Event
from battlekeep_common.system.errors import BadInput
from battlekeep_hub.table.file import LAST_GOOD, TableFile
from battlekeep_hub.table.reader import ready_table

GOOD = ready_table("two-pis").decode().replace('"table"', '"kitchen"')
LINES = GOOD.splitlines(keepends=True)
MISTYPED = GOOD.replace('"blue-gate"', '"blue-gaet"')
TEACH = {"node": "castle", "input": "gate", "set": {"hold_ms": 40}}


class Folder:
    def __init__(self, data):
        self.data, self.path = data, data / "table.toml"

    def start(self, text):
        """A hub starts with this in its table file."""
        self.path.unlink(missing_ok=True) if text is None else self.path.write_text(text)
        file = TableFile(self.data, None, fall_back=True)
        file.keep_last_good()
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
        (GOOD[:900] + "\0" * 500, "is not valid TOML"),
    ],
    ids=["mistyped", "emptied", "only a comment", "deleted", "zeroed"],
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
    assert (mended.table, mended.mistake) == (used.good, None)


def test_with_no_last_good_wiring_none_is_guessed(new):
    file = new.start(MISTYPED)
    assert file.table.nodes == {}
    assert "score by tap" in file.mistake


def test_a_first_file_with_a_mistake_leaves_the_built_in_wiring_in_use(new):
    built_in = new.start(None).table
    assert new.start(MISTYPED).table == built_in
    assert "empty" in new.start("").mistake
    assert new.start(None).mistake is None


def test_a_bad_file_that_is_named_stays_an_error(used):
    used.path.write_text(MISTYPED)
    with pytest.raises(BadInput, match="blue-gaet"):
        TableFile(used.data, used.path, fall_back=True)


def test_an_edit_by_hand_or_from_the_tablet_becomes_the_last_good_file(used):
    edited = used.start("".join(LINES[:-1]))
    assert edited.mistake is None
    assert used.start(MISTYPED).table == edited.table != used.good

    used.start(GOOD).change(TEACH)
    assert used.start(MISTYPED).table.nodes["castle"]["gate"].hold_ms == 40


def test_the_copy_that_an_earlier_release_made_is_used(used):
    seal = "\n# Battlekeep's copy of the last good table file. Edit table.toml, not this. ,5d1f00aa 0c3e77b1\n"
    (used.data / LAST_GOOD).write_text(GOOD + seal)
    assert used.start(MISTYPED).table == used.good


@pytest.mark.parametrize("text", [GOOD, MISTYPED], ids=["good", "bad"])
def test_a_hub_makes_the_file_and_every_copy_private(hub, text):
    hub.stop()
    (hub.data / "before-restore-1").mkdir()
    names = ["table.toml", LAST_GOOD, "table.toml.old", "table.before-5d1f.toml", "before-restore-1/table.toml"]
    for name in names:
        (hub.data / name).write_text(text if name == "table.toml" else GOOD)
        (hub.data / name).chmod(0o644)
    hub.start()

    assert {name: (hub.data / name).stat().st_mode & 0o777 for name in names} == dict.fromkeys(names, 0o600)


@pytest.mark.parametrize(("more", "mode"), [("", 0o644), ('[webhooks]\na = { on = "win", url = "http://x" }', 0o600)])
def test_a_file_that_is_named_is_made_private_if_it_has_a_webhook(tmp_path, more, mode):
    path = tmp_path / "mine.toml"
    path.write_text(GOOD + more)
    path.chmod(0o644)
    TableFile(None, path).keep_last_good()

    assert path.stat().st_mode & 0o777 == mode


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
    assert (TableFile(used.data, None).table.name, file.mistake) == ("kitchen", None)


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
    (hub.data / LAST_GOOD).unlink()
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
