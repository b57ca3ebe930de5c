"""Sends each piece of news on MQTT, to the outputs and to the webhooks that wait for it."""

import logging
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import msgspec

from battlekeep_common.system.clock import Clock
from battlekeep_hub.access.logins import listener_of
from battlekeep_hub.games.contract import Json, Malformed
from battlekeep_hub.language.catalogue import language_of
from battlekeep_hub.language.text import tr
from battlekeep_hub.news.outcome import Outcome
from battlekeep_hub.news.outputs import Outputs
from battlekeep_hub.news.webhooks import Webhooks
from battlekeep_hub.store import Change
from battlekeep_hub.table.file import TableFile
from battlekeep_hub.table.model import Webhook

log = logging.getLogger(__name__)


class NotInTableFile(Exception):
    pass


class Message(msgspec.Struct, frozen=True):
    """A piece of news as listeners and webhooks get it. `game` and `kind` are None only for the Test button."""

    game: int | None
    kind: str | None
    event: str
    side: str | None
    figures: tuple[str, ...]
    text: str

    def matches(self, on: str, side: str | None) -> bool:
        return self.event == on and side in (None, self.side)


class Reporter:
    """Use it on the hub's loop only, except for `stop`."""

    def __init__(
        self, table_file: TableFile, publish: Callable[[str, bytes], object], outputs: Outputs, clock: Clock
    ) -> None:
        self._table_file, self._publish, self._outputs, self._clock = table_file, publish, outputs, clock
        self._topic = listener_of(table_file.table.name)
        self._saved: deque[Message] = deque()
        self._webhooks = Webhooks(clock)

    def note(self, saved: Change) -> None:
        """The tablet is still waiting for the score, so the sending is left to `send`."""
        if game := saved.game:
            self._saved += (Message(game.row.id, game.row.kind, n.event, n.side, n.figures, n.text) for n in saved.news)

    def send(self) -> None:
        """Sends the news in every change that was noted. It never raises, and never waits for the network."""
        while self._saved:
            with _logging_faults():
                self._send_one(self._saved.popleft())
        with _logging_faults():
            self._outputs.look_for_confirmations()

    def test(self, request: Json) -> Json:
        """Sets off one output or webhook. Nothing is saved, and no listener hears of it. Returns `details`."""
        table = self._table_file.table
        match request:
            case {"node": str(node), "output": str(name), **others} if not others:
                if name not in table.outputs.get(node, {}):
                    raise NotInTableFile(tr("The table file has no such output."))
                self._outputs.pulse(node, name)
            case {"webhook": str(name), **others} if not others:
                if not (webhook := table.webhooks.get(name)):
                    raise NotInTableFile(tr("The table file has no such webhook."))
                self._post(
                    name, webhook, Message(None, None, webhook.on, webhook.side, (), tr("A test of this webhook."))
                )
            case _:
                raise Malformed("Name only a `webhook`, or only a `node` and its `output`, as the table file does.")
        return self.details()

    def details(self) -> Json:
        """What the Sensors page shows. Any screen may ask, so a webhook's URL and body are left out."""
        table, now = self._table_file.table, self._clock.now()

        def last(outcome: Outcome | None) -> Json:
            return {"last": outcome.as_json(now) if outcome else None}

        outputs = [
            {"node": node, "name": name} | msgspec.structs.asdict(spec) | last(self._outputs.outcomes.get((node, name)))
            for node, specs in table.outputs.items()
            for name, spec in specs.items()
        ]
        webhooks = [
            {"name": name, "on": webhook.on, "side": webhook.side} | last(self._webhooks.outcomes.get(name))
            for name, webhook in table.webhooks.items()
        ]
        return {"outputs": outputs, "webhooks": webhooks}

    def stop(self) -> None:
        """Does not wait for a post that has begun."""
        self._webhooks.drop_waiting()

    def _send_one(self, news: Message) -> None:
        table = self._table_file.table
        for node, specs in table.outputs.items():
            for name, spec in specs.items():
                if news.matches(spec.on, spec.side):
                    with _logging_faults():
                        self._outputs.pulse(node, name)
        with _logging_faults():
            self._publish(self._topic, self._encoded(news))
        for name, webhook in table.webhooks.items():
            if news.matches(webhook.on, webhook.side):
                with _logging_faults():
                    self._post(name, webhook, news)

    def _encoded(self, news: Message) -> bytes:
        return language_of(self._table_file.table.language).encode(news)

    def _post(self, name: str, webhook: Webhook, news: Message) -> None:
        body = self._encoded(news) if webhook.body is None else webhook.body.encode()
        self._webhooks.call(name, webhook.url, body)


@contextmanager
def _logging_faults() -> Iterator[None]:
    try:
        yield
    except Exception:
        log.exception("Some news could not be sent. The score is safe")
