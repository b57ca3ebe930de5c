"""A game's log is streamed or paged, and slow readers hold up nobody."""

import http.client
import json
import socket
import sqlite3
from contextlib import ExitStack, closing

import pytest

from battlekeep_dashboard import downloads
from battlekeep_hub.journal.archive import open_archive
from battlekeep_hub.journal.export import as_json, in_pieces
from support.long_game import repeat_last_entries
from support.waiting import until


def lengthen(hub, entries):
    hub.red_to_fire()
    hub.act(type="pause", id="a"), hub.act(type="resume", id="b")
    hub.stop()
    repeat_last_entries(hub.data / "journal.sqlite3", 2, entries + 1)
    hub.start()


def pages(hub, path):
    page = hub.get(path)
    yield page
    while page["next"] is not None:
        yield (page := hub.get(f"{path}&before={page['next']}"))


def test_the_pages_of_a_reopened_game_are_its_whole_log_newest_first(hub):
    lengthen(hub, 1000)
    hub.red_to_fire()
    hub.history(type="reopen", game=1)
    hub.act(type="miss")
    whole = hub.get("/api/games/1")
    assert len(whole["log"]) > 1000
    assert hub.get("/api/export")["games"][0] == whole

    for limit, expected in ((101, 101), (10**9, 500)):
        found = list(pages(hub, f"/api/games/1?limit={limit}"))
        assert [row for page in found for row in page["log"]] == whole["log"][::-1]
        assert len(found[0]["log"]) == expected
        assert found[0] | {"log": 0} == whole | {"log": 0, "next": found[0]["log"][-1]["id"]}


@pytest.mark.parametrize(("path", "status"), [("1?limit=0", 400), ("1?before=x", 400), ("2?limit=5", 404), ("2", 404)])
def test_bad_requests(hub, path, status):
    hub.red_to_fire()
    assert hub.fetch(f"/api/games/{path}")[0] == status


def test_an_export_that_waits_holds_no_checkpoint_up_and_survives_changes(hub):
    lengthen(hub, 2000)
    hub.red_to_fire(), hub.red_to_fire(), hub.red_to_fire()
    journal = hub.data / "journal.sqlite3"
    with open_archive(journal) as archive:
        pieces = in_pieces(archive, as_json(archive))
        first = next(pieces)
        hub.history(type="delete", game=2)
        hub.history(type="reopen", game=3)
        with closing(sqlite3.connect(journal, timeout=20)) as db:
            assert db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0] == 0
        games = json.loads(first + b"".join(pieces))["games"]
    assert [(game["id"], len(game["log"]) > 2000) for game in games] == [(1, True), (3, False), (4, False)]


@pytest.mark.slow
def test_stalled_readers_take_only_their_own_places(hub, monkeypatch):
    monkeypatch.setattr(downloads, "MAX_DOWNLOADS", 2)
    listen = socket.create_server

    def with_small_buffers(*arguments, **named):
        """Otherwise the kernel would take the whole log at once."""
        (listener := listen(*arguments, **named)).setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
        return listener

    monkeypatch.setattr(socket, "create_server", with_small_buffers)
    lengthen(hub, 20_000)
    with ExitStack() as stack:
        for _ in range(2):
            reader = stack.enter_context(closing(http.client.HTTPConnection("127.0.0.1", hub.settings.port)))
            reader.request("GET", "/api/games/1", headers={"Authorization": f"Bearer {hub.token}"})
            assert stack.enter_context(reader.getresponse()).status == 200
        status, headers, _ = hub.fetch("/api/export")
        assert (status, headers["Retry-After"]) == (429, "5")
        assert hub.act(type="miss")["game"]["points"] == 4
        assert len(hub.get("/api/games/1?limit=500")["log"]) == 500
    until(lambda: hub.fetch("/api/export")[0] == 200)
