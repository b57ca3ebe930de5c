"""The hub, its broker, the scoreboard, and each node's firmware on the toy's mock pins."""

import threading
from contextlib import ExitStack, closing
from dataclasses import replace
from typing import Self

from flask import Flask

from battlekeep.demo.autoplay import wait_for_sensors
from battlekeep.demo.page import create_page
from battlekeep.demo.tablet import KIND, Tablet
from battlekeep.demo.toy import Toy
from battlekeep.hub_address import is_loopback
from battlekeep.serve import Server, Settings
from battlekeep_common.system.errors import CannotRun
from battlekeep_dashboard.pairing import Pairing
from battlekeep_firmware.node import Node
from battlekeep_hub.games.contract import Json
from battlekeep_hub.table.reader import BUILT_IN, ready_table

# Added to the built-in table. A real hub has no output until its owner asks for one.
LAMP = b"""
[nodes.castle.outputs]
lamp = { pin = 27, on = "hit", side = "blue", ms = 1000 }
"""


def _is_autoplays(game: Json) -> bool:
    """Autoplay must not finish a game for children who have given their names."""
    return bool(game["kind"] == KIND and game["players"] == {"red": "Red", "blue": "Blue"})


class DemoTable:
    """Running from `__enter__` to `__exit__`. A node that fails sets `stopping`."""

    def __init__(self, settings: Settings, stopping: threading.Event, autoplay: bool = False) -> None:
        table = ready_table(BUILT_IN) + LAMP
        settings = replace(settings, mqtt_host="127.0.0.1", built_in_table=table, is_demo=True, extend=self._add_page)
        self.server = Server(settings)
        self.nodes: list[Node] = []
        self._stopping = stopping
        self._autoplay = autoplay

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            server = stack.enter_context(self.server)
            self.tablet = Tablet(server.url, server.secrets, self._stopping)
            game = self.tablet.state()["game"]
            self.resumed = game is not None and game["phase"] != "over" and (not self._autoplay or _is_autoplays(game))
            if self.resumed:
                # Before any node starts, so that these figures are already down and make no new hits.
                self.toy.knock([name for name, figure in game.get("figures", {}).items() if not figure["standing"]])
            self._start_nodes(stack)
            if not self.resumed:
                self._start_first_game()
            elif self._autoplay and game["phase"] == "paused":
                self.tablet.act(game, type="resume")
            self._running = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._running.close()

    @property
    def link(self) -> str:
        """The link that pairs a browser on this machine. It has the token only if the server is not on loopback."""
        page = f"{self.server.url}/demo"
        return page if is_loopback(self.server.local_host) else f"{page}?token={self.server.secrets.token}"

    def _add_page(self, app: Flask, pairing: Pairing) -> None:
        hub = self.server.hub
        self.toy = Toy(lambda: hub.table_file.table)
        app.register_blueprint(create_page(self.toy, hub.feed, pairing, self.server.secrets, self._autoplay))

    def _start_nodes(self, stack: ExitStack) -> None:
        for name, wires in self.toy.wires.items():
            node = Node(
                name=name,
                table=self.server.address.table,
                broker=self.server.node_url(name),
                folder=self.server.settings.data / "nodes" / name,
                hardware=stack.enter_context(closing(wires.hardware)),
                on_failure=self._stopping.set,
            )
            node.start()
            stack.callback(node.stop)
            self.nodes.append(node)
        for name, seen in wait_for_sensors(self.toy, self.tablet)["nodes"].items():
            if name in self.toy.wires and not seen["online"]:
                raise CannotRun(f"The node {name} cannot reach the demo's broker. Let this program use 127.0.0.1.")

    def _start_first_game(self) -> None:
        self.tablet.new_game()
        if not self._autoplay:
            # Red has rolled, and well, so that a visitor's very first click is a shot that scores.
            self.tablet.act(self.tablet.state()["game"], type="start")
            game = self.tablet.state()["game"]
            self.tablet.act(game, type="roll", army="red", dice=[max(game["options"]["dice"]["faces"])] * 2)
