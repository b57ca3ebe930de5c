"""A loopback proxy in front of a test's hub that delays, drops and repeats a tablet's taps, as bad Wi-Fi does."""

import http.client
import random
import threading
import time
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

FATES = {"passes": 4, "slow there": 2, "slow back": 2, "lost there": 3, "lost back": 2, "doubled": 2}
LONGEST_DELAY_S = 0.25


class BadWifi(ThreadingHTTPServer):
    """Give it to `screens.open` in place of the hub. Taps wait in it while `flowing` is clear."""

    request_queue_size = 64

    def __init__(self, hub, seed):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.hub_port = urlsplit(hub.url).port
        self.lan_link = hub.lan_link.replace(f":{self.hub_port}/", f":{self.server_port}/")
        self.tap_luck, self.stream_luck = random.Random(seed), random.Random(f"{seed} stream")
        self.flowing = threading.Event()
        self.flowing.set()
        self.taps = []
        """Every tap that it was given, lost or not, as the arguments of `ask_hub`."""
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def __exit__(self, *_):
        self.flowing.set()
        self.shutdown()
        self.server_close()

    def connect(self):
        return closing(http.client.HTTPConnection("127.0.0.1", self.hub_port, timeout=60))

    def ask_hub(self, *request):
        with self.connect() as hub:
            hub.request(*request)
            response = hub.getresponse()
            return response, response.read()


class _Relay(BaseHTTPRequestHandler):
    def handle(self):
        # The page closes a connection whenever it gives up on it.
        with suppress(OSError, http.client.HTTPException):
            super().handle()

    def log_message(self, *_):
        pass

    def do_GET(self):
        with self.server.connect() as hub:
            hub.request("GET", self.path, headers=dict(self.headers))
            response = hub.getresponse()
            self._send_head(response)
            while piece := response.read1():
                if self.path == "/api/stream":
                    time.sleep(self.server.stream_luck.choice([0, 0, LONGEST_DELAY_S]))
                self.wfile.write(piece)

    def do_POST(self):
        wifi = self.server
        request = "POST", self.path, self.rfile.read(int(self.headers["Content-Length"])), dict(self.headers)
        wifi.taps.append(request)
        (fate,) = wifi.tap_luck.choices(list(FATES), list(FATES.values()))
        delay_s = wifi.tap_luck.uniform(0, LONGEST_DELAY_S)
        wifi.flowing.wait()
        if fate == "lost there":
            return
        time.sleep(delay_s if fate == "slow there" else 0)
        response, body = wifi.ask_hub(*request)
        if fate == "doubled":
            response, body = wifi.ask_hub(*request)
        time.sleep(delay_s if fate == "slow back" else 0)
        if fate != "lost back":
            self._send_head(response)
            self.wfile.write(body)

    def _send_head(self, response):
        self.send_response_only(response.status, response.reason)
        for name, value in response.getheaders():
            if name.lower() not in ("connection", "transfer-encoding"):
                self.send_header(name, value)
        self.end_headers()
