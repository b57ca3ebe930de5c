import json
import socket
import stat
from urllib.parse import urlsplit

import pytest

from support.processes import run
from support.screens import PHONE, assert_well_made, expect, screens
from support.shell import button
from support.waiting import until

__all__ = ["screens"]

JSON = {"Content-Type": "application/json"}


def new_game(hub, **headers):
    return hub.request("POST", "/api/games", '{"kind": "castle-combat"}', JSON | headers)[0]


def enter(hub, code):
    return hub.request("POST", "/api/pair", json.dumps({"code": code}), JSON)


def cookie_from(headers):
    return headers["Set-Cookie"].partition(";")[0]


@pytest.mark.parametrize("path", ["/api/games", "/api/actions", "/api/table", "/api/history"])
@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer guess"}, {"Authorization": "Bearer \xe9"}])
def test_anyone_may_watch_and_nobody_unpaired_may_act(hub, path, headers):
    assert hub.request("POST", path, "{}", JSON | headers)[0] == 401
    assert json.loads(hub.request("GET", "/api/session", headers=headers)[2]) == {"paired": False}


def test_the_link_sets_a_cookie_for_a_year_that_no_script_can_read_and_that_ios_12_sends(hub):
    status, headers, _ = hub.request("GET", "/pair?" + urlsplit(hub.link).query)

    assert (status, headers["Location"]) == (303, "/")
    assert {"HttpOnly", "Max-Age=31536000"} <= set(headers["Set-Cookie"].split("; "))
    assert "SameSite" not in headers["Set-Cookie"]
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
        # Plain forms, from a browser that sends no Origin.
        {"Content-Type": "text/plain"},
        {"Content-Type": "application/x-www-form-urlencoded"},
        {"Content-Type": "multipart/form-data; boundary=application/json"},
        {"Content-Type": "text/plain", "Authorization": "Basic YTpi"},
    ],
)
def test_another_sites_page_cannot_act_even_with_the_cookie(hub, headers):
    assert new_game(hub, Cookie=cookie_from(enter(hub, hub.code)[1]), **headers) == 403
    assert hub.game() is None


def test_a_program_with_the_bearer_token_may_send_any_content_type_as_curl_does(hub):
    form = {"Content-Type": "application/x-www-form-urlencoded"}

    assert new_game(hub, Authorization=f"Bearer {hub.token}", **form) == 200
    assert new_game(hub, Authorization=f"Bearer {hub.token}", Cookie="other=1", **form) == 200


PRIVATE = [
    "games",
    "games/1",
    "export?format=csv",
    "bests",
    "players",
    "history",
    "sensors",
    "nodes/castle/header.svg",
    "backup",
]


def test_a_spectator_gets_the_live_game_and_no_earlier_name(hub):
    hub.red_to_fire(players={"red": "Mia"})
    hub.new_game("lucha-wars")
    paired = {"Cookie": cookie_from(enter(hub, hub.code)[1])}

    for path in PRIVATE:
        assert [hub.request(method, f"/api/{path}")[0] for method in ("GET", "HEAD")] == [401, 401], path
        assert hub.request("GET", f"/api/{path}", headers=paired)[0] == 200, path
    for path in ("/", "/api/state", "/api/time", "/api/kinds"):
        status, _, body = hub.request("GET", path)
        assert (status, b"Mia" in body) == (200, False), path


def test_under_a_refused_name_a_browser_gets_a_page_and_a_program_gets_json(hub):
    def ask(accept, host="castle-2.local"):
        return hub.request("GET", f"/pair?token={hub.token}", headers={"Host": host, "Accept": accept})

    status, headers, page = ask("text/html,*/*;q=0.8")
    assert (status, headers.get_content_type(), headers["Set-Cookie"]) == (400, "text/html", None)
    assert b"<b>castle-2.local</b>" in page
    assert hub.token.encode() not in page
    assert b"<i>" not in ask("text/html", host="<i>")[2]
    assert json.loads(ask("*/*")[2])["error"]["code"] == "unknown-host"


def test_the_page_for_a_refused_name_leads_to_the_scoreboard(screens, hub):
    hub.restart(allow_hosts=[])
    phone = screens.blank(PHONE)
    phone.goto(hub.lan_url)
    assert_well_made(phone, scrolls=True)

    phone.get_by_role("link", name=hub.url).tap()

    expect(phone.locator("#page > .page")).to_be_visible()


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
    assert not must_pair_again(hub)


def must_pair_again(hub):
    return {name for name, node in hub.get("/api/sensors")["nodes"].items() if node["must_pair_again"]}


@pytest.mark.slow
def test_after_a_reset_a_node_must_pair_again_until_it_has_connected_anew(hub):
    castle = hub.simple_node("castle")
    assert not must_pair_again(hub)

    run("pair", "--reset", "--data", hub.data)
    castle.status()
    until(lambda: castle.refused)
    hub.restart()
    assert must_pair_again(hub) == {"castle", "siege"}

    hub.simple_node("castle").close()
    until(lambda: not hub.state()["nodes"]["castle"]["online"])
    assert must_pair_again(hub) == {"siege"}


def test_a_broker_with_its_own_passwords_is_untouched_by_a_reset(hub, mosquitto):
    hub.restart(broker=mosquitto.url)

    assert run("pair", "--reset", "--data", hub.data).returncode == 0

    assert not must_pair_again(hub)


def test_an_old_link_says_that_it_has_expired_and_offers_the_code(screens, hub):
    old_link = hub.lan_link
    run("pair", "--reset", "--keep-nodes", "--data", hub.data)
    phone = screens.blank(PHONE)

    phone.goto(old_link)

    expect(phone.get_by_role("dialog")).to_contain_text("That link has expired")
    assert_well_made(phone, scrolls=True)
    phone.get_by_label("Short code").fill(hub.code)
    expect(button(phone, "Play Castle Combat")).to_be_visible()

    # A screen that is paired has no need of the link.
    phone.goto(old_link)
    expect(button(phone, "Play Castle Combat")).to_be_visible()
    expect(phone).to_have_url(f"{hub.lan_url}/")
    expect(phone.get_by_role("dialog")).to_be_hidden()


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
