import socket

from support.stream import Stream
from support.waiting import until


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
