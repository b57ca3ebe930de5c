"""The playset's photo over HTTP and in backups, and the table's playset in the state."""

import errno
import json
import os
from pathlib import Path

import pytest

from battlekeep_hub.picture import MAX_BYTES
from support.own_playset import figures, plain_jpeg

PATH = "/api/playset/picture"
GREEN, GREY = plain_jpeg("green"), plain_jpeg("grey")


def send(hub, method, body=None):
    status, _, answer = hub.request(method, PATH, body, {"Authorization": f"Bearer {hub.token}"})
    return status, json.loads(answer)


def test_a_picture_is_kept_until_it_is_replaced_or_removed(hub):
    assert (hub.state()["picture"], hub.fetch(PATH)[0]) == (None, 404)
    green = send(hub, "PUT", GREEN)[1]["picture"]
    hub.restart()
    status, headers, body = hub.fetch(PATH)
    assert (status, headers["Content-Type"], body, hub.state()["picture"]) == (200, "image/jpeg", GREEN, green)
    again = {"Authorization": f"Bearer {hub.token}", "If-None-Match": headers["ETag"]}
    assert hub.request("GET", PATH, headers=again)[0] == 304

    assert send(hub, "PUT", GREY)[1]["picture"] not in (None, green)
    assert hub.request("GET", PATH, headers=again)[2] == GREY

    assert [send(hub, "DELETE")[1]["picture"] for _ in range(2)] == [None, None]
    assert (hub.fetch(PATH)[0], (hub.data / "playset.jpg").exists()) == (404, False)


@pytest.mark.parametrize("method", ["GET", "PUT", "DELETE"])
def test_a_spectator_can_neither_see_nor_change_it(hub, method):
    send(hub, "PUT", GREEN)
    assert (hub.request(method, PATH, GREY if method == "PUT" else None)[0], hub.fetch(PATH)[2]) == (401, GREEN)


def test_a_browser_that_sends_no_origin_can_save_it_but_another_site_cannot(hub):
    cookie = {"Cookie": f"battlekeep-{hub.settings.port}={hub.token}", "Content-Type": "image/jpeg"}
    assert hub.request("PUT", PATH, GREEN, cookie)[0] == 200
    assert hub.request("PUT", PATH, GREY, cookie | {"Origin": "http://other.test"})[0] == 403


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [(b"", 400, "not a JPEG"), (b"\x89PNG\r\n\x1a\n", 400, "not a JPEG"), (GREY.ljust(MAX_BYTES + 1), 413, "2 MiB")],
    ids=["empty", "png", "too large"],
)
def test_a_bad_picture_is_refused_and_the_old_one_stays(hub, body, status, words):
    version = send(hub, "PUT", GREEN)[1]["picture"]
    refused, answer = send(hub, "PUT", body)
    assert (refused, words in answer["error"]["message"]) == (status, True)
    assert (hub.fetch(PATH)[2], hub.state()["picture"]) == (GREEN, version)


def test_only_the_picture_may_be_large(hub):
    assert send(hub, "PUT", GREEN.ljust(MAX_BYTES))[0] == 200
    status, answer = hub.post("/api/table", b"{}".ljust(16 * 1024 + 1))
    assert (status, "16 KiB" in answer["error"]["message"]) == (413, True)


def test_a_full_disk_leaves_the_old_picture(hub, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    version = send(hub, "PUT", GREEN)[1]["picture"]
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        status, answer = send(hub, "PUT", GREY)
    assert (status, "No space left" in answer["error"]["message"]) == (503, True)
    assert (hub.fetch(PATH)[2], hub.state()["picture"]) == (GREEN, version)


def test_a_backup_brings_back_its_picture_and_sets_the_later_one_aside(hub, battlekeep, tmp_path):
    hub.post("/api/table", {"playset": {"figures": figures(2)}})
    before = send(hub, "PUT", GREEN.ljust(MAX_BYTES))[1]
    (tmp_path / "saved").write_bytes(hub.fetch("/api/backup")[2])
    hub.post("/api/table", {"playset": None})
    send(hub, "PUT", GREY)
    hub.stop()

    assert battlekeep("restore", tmp_path / "saved", "--data", hub.data).returncode == 0

    after = hub.start().state()
    assert (after["playset"], after["picture"]) == (before["playset"], before["picture"])
    assert (hub.data / "before-restore-1/playset.jpg").read_bytes() == GREY


@pytest.mark.parametrize(("name", "kept"), [("backup-format-1.backup", False), ("journal-format-2.sqlite3", True)])
def test_the_picture_goes_or_stays_with_the_table_file(hub, battlekeep, tmp_path, name, kept):
    send(hub, "PUT", GREEN)
    hub.stop()
    (tmp_path / "saved").write_bytes((Path(__file__).parents[1] / "fixtures" / name).read_bytes())
    assert battlekeep("restore", tmp_path / "saved", "--data", hub.data).returncode == 0
    assert (hub.start().state()["picture"] is not None) == kept


def test_the_state_has_the_tables_playset_in_a_shape_that_can_be_posted_back(hub):
    built_in = hub.state()["playset"]
    assert built_in == {"name": "Castle Combat", "sides": {"red": "Red", "blue": "Blue"}, "built_in": True}
    own = hub.post("/api/table", {"playset": {"figures": figures(2)}})[1]["playset"]
    assert own["figures"] == {figure: each | {"part_of": None} for figure, each in figures(2).items()}
    for playset in (built_in, own):
        assert hub.post("/api/table", {"playset": playset})[1]["playset"] == playset
