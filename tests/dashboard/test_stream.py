import socket
import subprocess

from support.stream import Stream
from support.tools import free_port, listening, program
from support.waiting import until

NGINX_SETTINGS = """
daemon off; master_process off; pid nginx.pid; events {}
http {
  access_log off;
  client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
  server { listen 127.0.0.1:PORT; location / { proxy_pass HUB; proxy_set_header Host $http_host; } }
}
"""


def test_a_stream_gives_the_state_on_connect_and_on_each_change_and_pings_between(hub):
    stream = Stream(hub.url)
    expected = [hub.state(), hub.new_game(), hub.act(type="start")]

    assert [stream.state() for _ in expected] == expected
    assert stream.event()[0] == b"ping"
    stream.close()


def test_the_33rd_stream_is_refused_taps_still_work_and_a_closed_page_frees_its_place(hub):
    streams = [Stream(hub.url) for _ in range(33)]

    assert [stream.response.status for stream in streams] == [200] * 32 + [429]
    assert hub.red_to_fire()["game"]["points"] == 5

    streams[0].close()
    until(lambda: streams.append(Stream(hub.url)) or streams[-1].response.status == 200)
    for stream in streams:
        stream.close()


def test_a_stalled_browser_holds_nobody_up(hub):
    hub.red_to_fire()
    with socket.socket() as stalled:
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        stalled.connect(("127.0.0.1", hub.settings.port))
        stalled.sendall(b"GET /api/stream HTTP/1.1\r\nHost: localhost\r\n\r\n")
        stream = Stream(hub.url)
        stream.state()

        # Several times what the stalled connection's buffers hold.
        for _ in range(300):
            for action in ("pause", "resume"):
                assert hub.act(type=action) == stream.state()
        stream.close()


def test_through_nginx_each_state_arrives_without_waiting_for_the_next(hub, tmp_path):
    port = free_port()
    (tmp_path / "nginx.conf").write_text(NGINX_SETTINGS.replace("PORT", str(port)).replace("HUB", hub.url))
    with subprocess.Popen([program("nginx"), "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
        try:
            until(lambda: listening(port))
            stream = Stream(f"http://127.0.0.1:{port}")

            assert stream.state() == hub.state()
            assert hub.new_game() == stream.state()
            stream.close()
        finally:
            nginx.terminate()
