"""When the journal is copied: for a day's first play and for a win, and never for a sensor that flaps."""

import json
from contextlib import closing
from datetime import date

import pytest

from battlekeep_common.protocol.messages import Event
from battlekeep_hub.journal import backups
from battlekeep_hub.journal.schema import open_untouched
from support.still_hub import StillHub
from support.waiting import until


@pytest.fixture(autouse=True)
def _no_rest_between_backups(monkeypatch):
    monkeypatch.setattr(backups, "MIN_INTERVAL_S", 0)


class Evening:
    """Each `with` is one run of the hub, whose stop waits for any backup that is due."""

    def __init__(self, data):
        self.data, self.seq, self.day = data, 0, date(2030, 1, 1)

    def hub(self):
        hub = StillHub(self.data)
        hub._store.backups._today = lambda: self.day
        return hub

    def flap(self, hub):
        for kind in ("hit", "set") * 5:
            self.seq += 1
            hub._queue_message("castle", Event("boot", self.seq, "castle-guard", kind))
        hub._loop.call(lambda: None)

    def copies(self):
        return max((int(path.name.split("-")[1]) for path in self.data.glob("backups/journal-*")), default=0)


@pytest.fixture
def evening(tmp_path):
    evening = Evening(tmp_path)
    with evening.hub() as hub:
        hub.new_game({"kind": "castle-combat"})
        hub.act({"type": "start"})
        hub.act({"type": "roll", "army": "red", "dice": [2, 3]})
        evening.flap(hub)
    assert evening.copies() == 1
    return evening


def finish(hub):
    assert json.loads(hub.act({"type": "finish"}))["game"]["phase"] == "over"


def test_one_win_has_one_backup_whatever_follows(evening):
    with evening.hub() as hub:
        finish(hub)
        until(lambda: evening.copies() == 2)
        evening.flap(hub)
    evening.day = date(2030, 1, 2)
    with evening.hub() as hub:
        evening.flap(hub)
    assert evening.copies() == 2


def test_a_win_that_is_taken_back_and_won_again_has_another(evening):
    with evening.hub() as hub:
        finish(hub)
        until(lambda: evening.copies() == 2)
        hub.act({"type": "undo"})
        finish(hub)
    assert evening.copies() == 3


def test_a_win_whose_backup_a_power_cut_prevented_gets_it_later(evening):
    with evening.hub() as hub:
        hub._store.backups.played = lambda *_, **__: None
        finish(hub)
    with evening.hub() as hub:
        evening.flap(hub)
    assert evening.copies() == 2


def test_a_backup_that_was_emptied_is_made_again_and_never_restored(evening):
    evening.day = date(2030, 1, 2)
    with evening.hub() as hub:
        hub.act({"type": "miss"})
    for name in ("backups/journal-2-2030-01-02.sqlite3", "journal.sqlite3"):
        (evening.data / name).write_bytes(b"")
    with evening.hub() as hub:
        assert "The backup of 2030-01-01" in hub.texts()[0]
        hub.new_game({"kind": "castle-combat"})
    assert evening.copies() == 2


def games_in_copies(evening):
    def games(path):
        with closing(open_untouched(path)) as db:
            return [game for (game,) in db.execute("SELECT id FROM games")]

    return [games(path) for path in sorted(evening.data.glob("backups/journal-*.sqlite3"))]


@pytest.mark.parametrize("is_stopped_first", [False, True])
def test_after_a_deletion_no_copy_has_the_game_and_older_copies_stay(evening, is_stopped_first, monkeypatch):
    for day in (2, 3):
        evening.day = date(2030, 1, day)
        with evening.hub() as hub:
            hub.new_game({"kind": "castle-combat"})
            until(lambda day=day: evening.copies() == day)
    monkeypatch.setattr(backups, "MIN_INTERVAL_S", 600)

    with evening.hub() as hub:
        if is_stopped_first:
            hub._store.backups.history_changed = lambda: None
        hub.change_history({"type": "delete", "game": 2})
        until(lambda: is_stopped_first or evening.copies() == 4)
    with evening.hub():
        until(lambda: len(list(evening.data.glob("backups/journal-*.sqlite3"))) == 2)

    assert games_in_copies(evening) == [[1], [1, 3]]


def test_each_rename_has_a_copy_at_once(evening, monkeypatch):
    monkeypatch.setattr(backups, "MIN_INTERVAL_S", 600)
    with evening.hub() as hub:
        for copies, change in enumerate([{"type": "rename", "from": "Red", "to": "Mia"}, {"type": "undo"}], 2):
            hub.change_history(change)
            until(lambda copies=copies: evening.copies() == copies)
