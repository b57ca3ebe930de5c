"""One webhook, against servers on loopback that misbehave."""

import base64
import itertools
import socket
import ssl
import subprocess
import threading

import pytest

from battlekeep_hub.news import webhooks
from battlekeep_hub.news.post import Poster, PostFailed
from battlekeep_hub.news.webhooks import QUEUE_LIMIT, STALE_AFTER_S, WebhookQueue
from support.machine_clock import MachineClock
from support.news import replying
from support.tools import program
from support.waiting import until

AMPLE_S = 60
LOOK_UP_TOO_LONG = "Looking up its host's name took too long. Try its IP address."


def failure(url, timeout_s=AMPLE_S):
    with pytest.raises(PostFailed) as failed:
        Poster(url, timeout_s).post(b"{}")
    assert failed.value.__context__ is None
    return str(failed.value)


def writing(pieces, pause_s=0):
    def answer(handler):
        for piece in pieces:
            handler.wfile.write(piece)
            threading.Event().wait(pause_s)

    return answer


def test_a_login_in_the_url_is_sent_as_basic_auth_and_no_proxy_is_used(servers, monkeypatch):
    server, proxy = servers(), servers()
    for name in ("http_proxy", "HTTP_PROXY", "all_proxy"):
        monkeypatch.setenv(name, proxy.url)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    assert Poster(server.url.replace("//", "//ada:p%40ss:w@") + "?a=%20#here", AMPLE_S).post(b"[1]") == 200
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
    assert Poster(servers(replying(status, Location=elsewhere.url)).url, AMPLE_S).post(b"{}") == status
    assert elsewhere.requests == []


def test_a_server_that_is_silent_or_drips_its_headers_runs_out_of_time(servers):
    drips = writing(itertools.chain([b"HTTP/1.1 200 OK\r\nX: "], itertools.repeat(b"x")), pause_s=0.02)
    for server in (servers(hang=True), servers(drips)):
        # On a busy machine the time may run out at the very first step.
        assert failure(server.url, 0.2) in ("No answer within 0.2 s.", LOOK_UP_TOO_LONG)


def test_only_so_much_of_a_reply_is_read(servers):
    endless = itertools.repeat(b"x" * 4096)
    assert (
        Poster(servers(writing(itertools.chain([b"HTTP/1.0 200 OK\r\n\r\n"], endless))).url, AMPLE_S).post(b"") == 200
    )
    assert "too long" in failure(servers(writing(itertools.repeat(b"HTTP/1.1 100 Continue\r\n\r\n"))).url)


def test_each_way_of_failing_has_its_own_words_which_quote_nothing(servers):
    assert failure(servers(writing([b"s3cret\r\n"])).url) == "Its answer was not HTTP."
    assert failure(servers(writing([])).url) == "It hung up without an answer."
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/s3cret"
        assert failure(url) == "It could not be reached: Connection refused."


def test_a_name_that_is_slow_to_look_up_runs_out_of_time_and_takes_one_thread(monkeypatch):
    asked, give_up = [], threading.Event()

    def slow(host, *_, **__):
        asked.append(host)
        give_up.wait()
        raise socket.gaierror(-2, host)

    monkeypatch.setattr(socket, "getaddrinfo", slow)
    poster = Poster("http://s3cret.test", 0.05)
    for _ in range(3):
        with pytest.raises(PostFailed, match="took too long"):
            poster.post(b"{}")
    assert until(lambda: asked) == ["s3cret.test"]
    give_up.set()
    assert failure("http://s3cret.test") == "Its host's name was not found. Try its IP address."


def test_a_names_next_address_is_tried_when_the_first_fails(servers, monkeypatch):
    server = servers()
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        found = [
            (socket.AF_INET, socket.SOCK_STREAM, 0, "", at) for at in (closed.getsockname(), ("127.0.0.1", server.port))
        ]
        monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: found)
        assert Poster("http://wled.test", AMPLE_S).post(b"{}") == 200
    assert server.requests[0].headers["Host"] == "wled.test"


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
    assert Poster(server.url, AMPLE_S).post(b"{}") == 200


@pytest.fixture
def stuck(servers, monkeypatch):
    """A server, and a queue whose first post it does not answer until `release` is set."""
    monkeypatch.setattr(webhooks, "TIMEOUT_S", AMPLE_S)
    server, clock = servers(hang=True), MachineClock()
    clock.freeze()
    queue = WebhookQueue("strip", server.url, clock)
    queue.add(b"first")
    until(lambda: server.requests)
    return server, queue, clock


def test_a_full_queue_drops_its_oldest_and_keeps_the_rest_in_order(stuck):
    server, queue, _ = stuck
    bodies = [b"%d" % number for number in range(100)]
    for body in bodies:
        queue.add(body)
    server.release.set()
    until(lambda: bodies[-1] in server.bodies)
    assert server.bodies == [b"first", *bodies[-QUEUE_LIMIT:]]


def test_news_that_went_stale_in_the_queue_is_dropped_and_an_idle_webhook_has_no_thread(stuck):
    server, queue, clock = stuck
    queue.add(b"stale")
    clock.advance(STALE_AFTER_S + 1)
    queue.add(b"fresh")
    server.release.set()
    until(lambda: not any(thread.name == "webhook" for thread in threading.enumerate()))
    assert (server.bodies, queue.outcome.result) == ([b"first", b"fresh"], "ok")


def test_a_failure_is_not_tried_again_and_is_logged_once(servers, caplog):
    server, clock = servers(replying(500)), MachineClock()
    clock.freeze()
    queue = WebhookQueue("strip", server.url, clock)
    for body in (b"1", b"2", b"3"):
        queue.add(body)
    until(lambda: b"3" in server.bodies and queue.outcome.result == "failed")
    assert (server.bodies, caplog.text.count("The webhook strip failed. It answered 500.")) == ([b"1", b"2", b"3"], 1)
