"""The hub's end of one node's topics, worked by hand, so that a test sees every message and decides every answer."""

import json

from battlekeep_common.protocol.connection import Connection
from support.waiting import until


class HubEnd:
    def __init__(self, url, node="castle", table="table"):
        self.acking = True
        self.heard = []
        self._topic = f"battlekeep/v1/{table}/{node}"
        self._digests = 0
        self._newest = None
        self._connection = Connection(url, [f"{self._topic}/event", f"{self._topic}/status"], self._hear, bool)
        self._connection.start()
        until(lambda: self._connection.connected)

    @property
    def copies(self):
        return [message for leaf, message in self.heard if leaf == "event"]

    @property
    def events(self):
        """The first copy of each."""
        first = {}
        for event in self.copies:
            first.setdefault((event["boot"], event["seq"]), event)
        return list(first.values())

    @property
    def happened(self):
        return [(event["input"], event["kind"]) for event in self.events]

    @property
    def statuses(self):
        return [message for leaf, message in self.heard if leaf == "status"]

    def status(self, condition=lambda status: True):
        """Wait until the newest status meets the condition, and return it."""
        return until(lambda: (status := self._newest) and condition(status) and status)

    def wire(self, inputs, watch=False, **more):
        """Send a wiring to a node that is up, and return the status that confirms it."""
        self.status(lambda status: status["online"])
        self._digests += 1
        digest = f"digest-{self._digests}"
        self.send("config", {"digest": digest, "inputs": inputs, "watch": watch} | more)
        return self.status(lambda status: status.get("config") == digest)

    def expect(self, *happened):
        until(lambda: len(self.events) >= len(happened))
        assert self.happened == list(happened)

    def send(self, leaf, payload):
        self._connection.publish(
            f"{self._topic}/{leaf}", payload if isinstance(payload, bytes) else json.dumps(payload)
        )

    def close(self):
        self._connection.stop()

    def _hear(self, topic, payload):
        leaf, message = topic.rpartition("/")[2], json.loads(payload)
        self.heard.append((leaf, message))
        if leaf == "status":
            self._newest = message
        elif self.acking:
            self.send("ack", {"boot": message["boot"], "seq": message["seq"]})
