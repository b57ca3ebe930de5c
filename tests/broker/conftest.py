import itertools
import secrets
from contextlib import ExitStack, closing
from dataclasses import replace

import pytest

from battlekeep_hub.nodes.refused import KEPT_FOR_S
from support.hub import RunningHub
from support.installed import Installed
from support.machine_clock import MachineClock
from support.raw_mqtt import RawClient


class Table:
    """A real hub on one of the brokers, and the clients that one test connects to it."""

    def __init__(self, hub, stack):
        self.hub, self.stack = hub, stack
        self.boot, self._seqs = secrets.token_hex(4), itertools.count(1)

    def url(self, login="table/castle", **changes):
        return replace(self.hub.server.secrets.with_login(self.hub.broker_url("castle"), login), **changes)

    def open(self, url=None, version=4):
        return self.stack.enter_context(closing(RawClient(url or self.url(), version)))

    def client(self, user="table/castle", *filters, client_id=None, version=4, **settings):
        client = self.open(self.url(user), version)
        client.connect(secrets.token_hex(8) if client_id is None else client_id, **settings)
        assert client.code == 0
        if filters:
            client.subscribe(*filters)
        return client

    def board(self, node="castle", **settings):
        return self.client(f"table/{node}", f"battlekeep/v1/table/{node}/ack", **settings)

    def event(self):
        return {"boot": self.boot, "seq": next(self._seqs), "input": "gate", "kind": "set"}

    def is_acknowledged(self, board, event=None):
        """Waits for the hub's acknowledgement of this event, or else of a new one."""
        if event is None:
            board.publish(f"battlekeep/v1/{board.url.user}/event", event := self.event())
        return {"boot": event["boot"], "seq": event["seq"]} in iter(board.next_payload, None)


@pytest.fixture(scope="module")
def embedded_hub(tmp_path_factory):
    with closing(RunningHub(tmp_path_factory.mktemp("embedded"), clock=MachineClock()).start()) as hub:
        yield hub


@pytest.fixture(scope="module")
def mosquitto_hub(tmp_path_factory):
    with ExitStack() as stack:
        yield Installed(tmp_path_factory.mktemp("installed"), stack, clock=MachineClock()).hub


def _table(hub):
    with ExitStack() as stack:
        # No message of the test before is left on its way, or on the Sensors page.
        before = Table(hub, stack)
        before.is_acknowledged(before.board())
        stack.close()
        hub.clock.advance(KEPT_FOR_S + 1)
        yield Table(hub, stack)


@pytest.fixture
def embedded(embedded_hub):
    yield from _table(embedded_hub)


@pytest.fixture(params=["embedded", pytest.param("mosquitto", marks=pytest.mark.slow)])
def table(request):
    yield from _table(request.getfixturevalue(f"{request.param}_hub"))
