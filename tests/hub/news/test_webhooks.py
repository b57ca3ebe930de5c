"""Webhooks, against servers on loopback that misbehave."""

import base64
import itertools
import socket
import ssl
import subprocess
import threading

import pytest

from battlekeep_hub.news import webhooks
from battlekeep_hub.news.post import PostFailed, post
from battlekeep_hub.news.webhooks import QUEUE_LIMIT, STALE_AFTER_S, Webhooks
from support.machine_clock import MachineClock
from support.news import replying
from support.tools import program
from support.waiting import until

AMPLE_S = 60


def failure(url, timeout_s=AMPLE_S):
    with pytest.raises(PostFailed) as failed:
        post(url, b"{}", timeout_s)
    assert failed.value.__context__ is None
    return str(failed.value)


def writing(pieces):
    def answer(handler):
        for piece in pieces:
            handler.wfile.write(piece)

    return answer


def test_a_login_in_the_url_is_sent_as_basic_auth_and_no_proxy_is_used(servers, monkeypatch):
    server, proxy = servers(), servers()
    for name in ("http_proxy", "HTTP_PROXY", "all_proxy"):
        monkeypatch.setenv(name, proxy.url)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    assert post(server.url.replace("//", "//ada:p%40ss:w@") + "?a=%20#here", b"[1]", AMPLE_S) == 200
    (request,) = server.requests
    assert (request.path, request.body, proxy.requests) == ("/?a=%20", b"[1]", [])
    assert request.headers["Authorization"] == f"Basic {base64.b64encode(b'ada:p@ss:w').decode()}"
    assert (request.headers["Host"], request.headers["Content-Type"]) == (
        f"127.0.0.1:{server.port}",
        "application/json",
    )


@pytest.mark.parametrize("status", [301, 307])
def test_a_redirect_is_not_followed(servers, status):
    elsewhere = servers()
    assert post(servers(replying(status, Location=elsewhere.url)).url, b"{}", AMPLE_S) == status
    assert elsewhere.requests == []


def test_a_server_that_is_silent_runs_out_of_time(servers):
    assert failure(servers(hang=True).url, 0.2) == "No answer within 0.2 s."


def test_only_so_much_of_a_reply_is_read(servers):
    endless = itertools.repeat(b"x" * 4096)
    assert post(servers(writing(itertools.chain([b"HTTP/1.0 200 OK\r\n\r\n"], endless))).url, b"", AMPLE_S) == 200


def test_each_way_of_failing_has_its_own_words_which_quote_nothing(servers):
    assert failure(servers(writing([b"s3cret\r\n"])).url) == "Its answer was not HTTP."
    assert failure(servers(writing([])).url) == "It hung up without an answer."
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/s3cret"
        assert failure(url) == "It could not be reached: Connection refused."


def test_a_name_that_is_not_found_is_not_quoted(monkeypatch):
    def not_found(host, *_, **__):
        raise socket.gaierror(-2, host)

    monkeypatch.setattr(socket, "getaddrinfo", not_found)
    assert failure("http://s3cret.test") == "Its host's name was not found. Try its IP address."


def test_https_needs_a_certificate_that_the_machine_trusts(servers, tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = (
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=x -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(
        [program("openssl"), *request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True
    )
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    server = servers(tls=tls)
    assert (failure(server.url), server.requests) == ("Its certificate is not trusted.", [])
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    assert post(server.url, b"{}", AMPLE_S) == 200


@pytest.fixture
def clock():
    frozen = MachineClock()
    frozen.freeze()
    return frozen


@pytest.fixture
def hooks(clock, monkeypatch):
    monkeypatch.setattr(webhooks, "TIMEOUT_S", AMPLE_S)
    return Webhooks(clock)


@pytest.fixture
def stuck(servers, hooks):
    """A server that does not answer the first call until `release` is set."""
    server = servers(hang=True)
    hooks.call("strip", server.url, b"first")
    until(lambda: server.requests)
    return server


def until_all_are_sent():
    until(lambda: not any(thread.name == "webhook" for thread in threading.enumerate()))


def test_one_host_gets_one_call_at_a_time_in_order_and_another_host_does_not_wait(stuck, hooks, servers):
    other = servers()
    for name in ("general", "win"):
        hooks.call(name, f"{stuck.url}/{name}", name.encode())
    hooks.call("home", other.url, b"home")
    until(lambda: hooks.outcomes["home"].result == "ok")
    assert stuck.bodies == [b"first"]

    stuck.release.set()
    until_all_are_sent()
    assert stuck.bodies == [b"first", b"general", b"win"]


@pytest.mark.parametrize(("second", "result"), [(200, "ok"), (503, "failed")])
def test_a_503_is_tried_once_more_before_the_next_call(servers, hooks, second, result):
    statuses = iter([503, second, 200])
    server = servers(lambda handler: replying(next(statuses))(handler))
    for name in ("hit", "win"):
        hooks.call(name, server.url, name.encode())
    until_all_are_sent()
    assert server.bodies == [b"hit", b"hit", b"win"]
    assert (hooks.outcomes["hit"].result, hooks.outcomes["win"].result) == (result, "ok")


def test_a_full_queue_drops_its_oldest_and_keeps_the_rest_in_order(stuck, hooks):
    bodies = [b"%d" % number for number in range(100)]
    hooks.call("dropped", stuck.url, b"dropped")
    for body in bodies:
        hooks.call("strip", stuck.url, body)
    stuck.release.set()
    until_all_are_sent()
    assert stuck.bodies == [b"first", *bodies[-QUEUE_LIMIT:]]
    assert "dropped" in hooks.outcomes["dropped"].text


def test_news_that_went_stale_in_the_queue_is_dropped(stuck, hooks, clock):
    hooks.call("strip", stuck.url, b"stale")
    clock.advance(STALE_AFTER_S + 1)
    hooks.call("strip", stuck.url, b"fresh")
    stuck.release.set()
    until_all_are_sent()
    assert (stuck.bodies, hooks.outcomes["strip"].result) == ([b"first", b"fresh"], "ok")


def test_any_other_failure_is_not_tried_again_and_is_logged_once(servers, hooks, caplog):
    server = servers(replying(500))
    for body in (b"1", b"2", b"3"):
        hooks.call("strip", server.url, body)
    until_all_are_sent()
    assert (server.bodies, caplog.text.count("The webhook strip failed. It answered 500.")) == ([b"1", b"2", b"3"], 1)
