import json
import socket
import stat
from urllib.parse import urlsplit

import pytest

from support.processes import run

JSON = {"Content-Type": "application/json"}


def new_game(hub, **headers):
    return hub.request("POST", "/api/games", '{"kind": "castle-combat"}', JSON | headers)[0]


def enter(hub, code):
    return hub.request("POST", "/api/pair", json.dumps({"code": code}), JSON)


def cookie_from(headers):
    return headers["Set-Cookie"].partition(";")[0]


@pytest.mark.parametrize("path", ["/api/games", "/api/actions", "/api/table"])
@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer guess"}, {"Authorization": "Bearer \xe9"}])
def test_anyone_may_watch_and_nobody_unpaired_may_act(hub, path, headers):
    assert hub.request("POST", path, "{}", JSON | headers)[0] == 401
    assert hub.get("/api/session") == {"paired": False}


def test_the_link_sets_a_cookie_for_a_year_that_no_script_or_other_site_can_use(hub):
    status, headers, _ = hub.request("GET", "/pair?" + urlsplit(hub.link).query)

    assert (status, headers["Location"]) == (303, "/")
    assert {"HttpOnly", "SameSite=Strict", "Max-Age=31536000"} <= set(headers["Set-Cookie"].split("; "))
    assert new_game(hub, Cookie=cookie_from(headers), Origin=hub.url) == 200
    assert "Set-Cookie" not in hub.request("GET", "/pair?token=guess")[1]


def test_the_short_code_pairs_with_or_without_its_space(hub):
    _, headers, _ = enter(hub, f"{hub.code[:3]} {hub.code[3:]}")

    assert new_game(hub, Cookie=cookie_from(headers)) == 200


def test_after_five_wrong_codes_even_the_right_one_waits_a_minute(hub):
    assert [enter(hub, "wrong")[0] for _ in range(6)] == [401] * 5 + [429]
    assert enter(hub, hub.code)[0] == 429

    hub.clock.advance(60)

    assert enter(hub, hub.code)[0] == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Content-Type": "text/plain"},
    ],
)
def test_another_sites_page_cannot_act_even_with_the_cookie(hub, headers):
    assert new_game(hub, Cookie=cookie_from(enter(hub, hub.code)[1]), **headers) == 403
    assert hub.game() is None


def test_the_hub_answers_only_to_its_own_names(hub):
    def status(host):
        return hub.request("GET", "/api/state", headers={"Host": host})[0]

    name = socket.gethostname().partition(".")[0]
    assert {status(host) for host in ("localhost:80", "[::1]:80", "Castle.Test", name, f"{name}.local.:80")} == {200}
    assert {status(host) for host in ("other.example", "localhost.other.example", "203.0.113.9", "[", "")} == {400}


def test_the_page_may_load_nothing_from_elsewhere(hub):
    policy = hub.request("GET", "/")[1]["Content-Security-Policy"]

    assert "default-src 'self'" in policy
    assert "unsafe" not in policy


def test_reset_unpairs_a_running_hubs_screens_and_can_spare_the_nodes(hub):
    cookie, token, node = cookie_from(enter(hub, hub.code)[1]), hub.token, hub.broker_url("castle")

    assert run("pair", "--reset", "--keep-nodes", "--data", hub.data).returncode == 0

    assert new_game(hub, Cookie=cookie) == 401
    assert new_game(hub, Authorization=f"Bearer {token}") == 401
    assert new_game(hub, Authorization=f"Bearer {hub.token}") == 200
    assert hub.broker_url("castle") == node


@pytest.mark.parametrize("left", ["", "a"])
def test_a_damaged_token_lets_nobody_in_and_is_renewed_at_the_next_start(hub, left):
    (hub.data / "token").write_text(left)

    assert new_game(hub, Authorization=f"Bearer {left}") == 401
    hub.restart()
    assert len(hub.token) == 32


def test_allowed_hosts_may_be_typed_as_a_list_or_with_a_port(hub):
    hub.restart(allow_hosts=["keep.lan:8080, http://Tower.lan/"])

    assert {hub.request("GET", "/", headers={"Host": host})[0] for host in ("keep.lan", "tower.lan:80")} == {200}


def test_secrets_are_in_private_files_and_in_no_log(hub_process):
    hub = hub_process
    hub.request("GET", f"/pair?token={hub.token}")
    enter(hub, hub.code)
    files = [hub.data / name for name in ("token", "code", "node-secret", "hub-password")]

    assert {stat.S_IMODE(path.stat().st_mode) for path in files} == {0o600}
    for path in files:
        assert path.read_text() not in hub.log.read_text() + (hub.data / "hub.json").read_text()
