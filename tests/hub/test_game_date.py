"""A game's date comes from the tablet, since a Pi with no internet has an old one."""

import json
import sqlite3
from contextlib import closing

import pytest


@pytest.mark.parametrize("kind", ["castle-combat", "lucha-wars"])
def test_a_game_starts_at_the_senders_time_and_keeps_the_senders_day(hub, kind):
    hub.new_game(kind, now="2031-05-06T19:30:00.250-08:00")

    assert hub.get("/api/games/1")["started"] == "2031-05-07T03:30:00Z"
    with closing(sqlite3.connect(hub.data / "journal.sqlite3")) as db:
        assert json.loads(db.execute("SELECT setup FROM games").fetchone()[0])["day"] == "2031-05-06"


def test_a_bad_time_is_refused(hub):
    for now in ("", "today", "2027-01-02", "2027-01-02T19:30:00", "0001-01-01T00:00:00+01:00", 20270102, True, {}):
        status, answer = hub.post("/api/games", {"kind": "castle-combat", "now": now})
        assert (status, "`now` must be" in answer["error"]["message"]) == (400, True), now
    assert hub.game() is None
