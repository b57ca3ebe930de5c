"""A real hub in this process, and the HTTP calls that a tablet makes."""

import http.client
import json
from dataclasses import replace
from urllib.parse import urlsplit

from battlekeep.serve import Server, Settings
from support.mqtt import SimpleNode
from support.tools import free_port
from support.waiting import until

LAN_NAME = "castle.test"


class Api:
    """A subclass sets `url`, and `data`, the hub's data folder."""

    timeout_s = 30

    @property
    def token(self):
        return (self.data / "token").read_text()

    @property
    def code(self):
        return (self.data / "code").read_text()

    def request(self, method, path, body=None, headers=None):
        """Returns the status, headers and body. Sends no token."""
        connection = http.client.HTTPConnection(urlsplit(self.url).netloc, timeout=self.timeout_s)
        try:
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            return response.status, response.headers, response.read()
        finally:
            connection.close()

    def fetch(self, path):
        return self.request("GET", path, headers={"Authorization": f"Bearer {self.token}"})

    def get(self, path):
        status, _, body = self.fetch(path)
        assert status == 200, body
        return json.loads(body)

    def post(self, path, body):
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        status, _, answer = self.request("POST", path, body if isinstance(body, bytes) else json.dumps(body), headers)
        return status, json.loads(answer)

    def state(self):
        return json.loads(self.request("GET", "/api/state")[2])

    def game(self):
        return self.state()["game"]

    def fallen(self):
        return {name for name, figure in self.game()["figures"].items() if not figure["standing"]}

    def problems(self):
        return {problem["code"]: problem["text"] for problem in self.state()["problems"]}

    def _accepted(self, path, body):
        status, state = self.post(path, body)
        assert status == 200, state
        return state

    def act(self, **action):
        return self._accepted("/api/actions", action)

    def new_game(self, kind="castle-combat", **body):
        return self._accepted("/api/games", {"kind": kind, **body})

    def history(self, **change):
        return self._accepted("/api/history", change)

    def red_to_fire(self, **body):
        """A new game in which Red has rolled 2 and 3."""
        self.new_game(**body)
        self.act(type="start")
        return self.act(type="roll", army="red", dice=[2, 3])


class RunningHub(Api):
    def __init__(self, data, **settings):
        self.data = data
        settings.setdefault("mqtt_port", free_port())
        self.settings = Settings(data, "127.0.0.1", free_port(), allow_hosts=[LAN_NAME], **settings)
        self.clock = self.settings.clock
        self.server = None
        self._nodes = []

    def start(self, **changes):
        self.settings = replace(self.settings, **changes)
        self.server = Server(self.settings).__enter__()
        self.url, self.link = self.server.url, self.server.link
        self.lan_url, self.lan_link = (url.replace("127.0.0.1", LAN_NAME) for url in (self.url, self.link))
        self.settings = replace(self.settings, port=self.server.address.port, mqtt_port=self.broker_url("x").port)
        return self

    def stop(self):
        if self.server:
            self.server.__exit__()
            self.server = None

    def restart(self, **changes):
        self.stop()
        self.start(**changes)

    def close(self):
        for node in self._nodes:
            node.close()
        self.stop()

    def broker_url(self, node):
        return self.server.node_url(node)

    def simple_node(self, name, heartbeat=True):
        table = self.server.hub.table_file.table
        node = SimpleNode(self.broker_url(name), name, table.nodes.get(name, ()), table.name, heartbeat)
        self._nodes.append(node)
        if heartbeat and name in table.nodes:
            until(lambda: self.state()["nodes"][name]["online"], what=f"{name} to be online")
        return node
