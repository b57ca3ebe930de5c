"""A sensor node: one loop that senses, saves, sends and reports, in that order."""

import contextlib
import logging
import math
import secrets
import threading
import time
from collections.abc import Callable
from pathlib import Path

from msgspec import UNSET

from battlekeep_common.protocol.broker_url import BrokerUrl
from battlekeep_common.protocol.messages import Config, Event, Status
from battlekeep_common.protocol.wiring import InputSpec
from battlekeep_common.system.clock import Clock, SystemClock
from battlekeep_firmware.delivery.link import Courier, Link
from battlekeep_firmware.delivery.outbox import Kept, Outbox
from battlekeep_firmware.folder import BROKER_ADDRESS, OUTBOX, WIRING, claim
from battlekeep_firmware.hardware.base import Hardware
from battlekeep_firmware.saved_wiring import SavedWiring
from battlekeep_firmware.sensing.inputs import Inputs
from battlekeep_firmware.status_schedule import Health, Reporter, Watched
from battlekeep_firmware.traces.recorder import Recorder

log = logging.getLogger(__name__)

STOP_WITHIN_S = 1.2


def _nothing() -> None:
    pass


class Node:
    """Starts once. To restart, make another on the same folder and hardware.

    `heartbeat` is called by the working loop several times a second, and `on_wired` once, as sensing begins.
    If the loop fails, the node goes offline, `failure` holds the cause, and `on_failure` is called.
    """

    def __init__(
        self,
        *,
        name: str,
        table: str,
        broker: BrokerUrl,
        folder: Path,
        hardware: Hardware,
        heartbeat: Callable[[], None] = _nothing,
        on_wired: Callable[[], None] = _nothing,
        on_failure: Callable[[], None] = _nothing,
        record: Path | None = None,
        clock: Clock | None = None,
    ) -> None:
        self.name = name
        self.boot = secrets.token_hex(6)
        self.wiring: dict[str, InputSpec] | None = None
        """What it senses by. None until it has a wiring."""
        self.failure: Exception | None = None
        self._folder = folder
        self._heartbeat, self._on_wired, self._on_failure = heartbeat, on_wired, on_failure
        self._clock = clock or SystemClock()
        self._woken = threading.Event()
        self._recorder = Recorder(record)
        self._inputs = Inputs(hardware, self._woken.set, self._recorder.edge)
        self._link = Link(broker, table, name, self.boot, self._woken.set)
        self._reporter = Reporter()
        self._session: object | None = None
        self._digest: str | None = None
        self._watching = self._stopping = False
        self._seq = 0
        self._opened = contextlib.ExitStack()
        self._thread = threading.Thread(target=self._run, name=f"node-{name}", daemon=True)

    def start(self) -> None:
        """Returns once it senses by its saved wiring, if it has one. It needs no hub for that."""
        with contextlib.ExitStack() as opened:
            opened.enter_context(claim(self._folder, self.name))
            self._outbox = opened.enter_context(contextlib.closing(Outbox(self._folder / OUTBOX)))
            self._courier = Courier(self._outbox, self._send)
            self._saved = SavedWiring(self._folder / WIRING)
            self._recorder.open()
            opened.callback(self._recorder.close)
            opened.callback(self._inputs.close)
            if saved := self._saved.wiring:
                self._digest = saved.digest
                self._rewire(saved.inputs)
            self._link.start(self._folder / BROKER_ADDRESS)
            opened.callback(self._link.stop)
            self._opened = opened.pop_all()
        self._thread.start()

    def stop(self) -> None:
        self._stopping = True
        self._woken.set()
        if self._thread.is_alive():
            self._thread.join(STOP_WITHIN_S)

    def _run(self) -> None:
        try:
            with self._opened:
                while not self._stopping:
                    self._woken.clear()
                    due = self._work()
                    self._heartbeat()
                    if not self._stopping:
                        self._woken.wait(max(0.0, due - time.monotonic()))
                self._sense()
        except Exception as error:
            # Offline is the truth now, and a supervisor can start it afresh.
            log.exception("The node's loop failed")
            self.failure = error
            self._on_failure()

    def _work(self) -> float:
        """One round. Returns when the next is due."""
        self._sense()
        now = time.monotonic()
        while self._link.acks:
            ack = self._link.acks.popleft()
            self._courier.acknowledge((ack.boot, ack.seq), now)
        if self._link.session is not self._session:
            self._session = self._link.session
            self._courier.start_over()
            self._reporter.start_over()
            self._report(now)
        if self._session:
            self._courier.send(now)
        if self._link.configs:
            self._configure(self._link.configs.popleft(), now)
        if now >= self._outbox.due:
            self._outbox.tidy(now)
        if now >= self._saved.due:
            self._saved.write(now)
        self._recorder.flush()
        status_due = self._report(time.monotonic())
        return min(self._inputs.due, self._courier.due, self._outbox.due, status_due)

    def _sense(self) -> None:
        # No status is built between a detector's change and this commit, so none shows a level without its event.
        if changes := self._inputs.poll():
            now = time.monotonic()
            offset = self._clock.now() - now
            events = [
                Kept(self.boot, seq, change.input, change.kind, self._clock.boot_id, round(change.at + offset, 6))
                for seq, change in enumerate(changes, self._seq + 1)
            ]
            self._seq += len(events)
            self._outbox.add(events, now)

    def _send(self, event: Kept) -> None:
        now, clock = self._clock.now(), self._clock.boot_id
        age_ms = max(0, round((now - event.at) * 1000)) if event.clock == clock else None
        self._link.publish(Event(event.boot, event.seq, event.input, event.kind, age_ms, round(now * 1000), clock))

    def _configure(self, config: Config, now: float) -> None:
        if config.inputs != self.wiring or config.watch != self._watching:
            self._watching = config.watch
            self._rewire(config.inputs)
        self._digest = config.digest
        self._saved.keep(config, now)

    def _rewire(self, wiring: dict[str, InputSpec]) -> None:
        self._inputs.rewire(wiring, self._watching)
        if wiring != self.wiring:
            log.info("%s senses %d inputs", self.name, sum(spec.enabled for spec in wiring.values()))
        first, self.wiring = self.wiring is None, wiring
        if first:
            self._recorder.begin(time.monotonic())
            self._on_wired()

    def _report(self, now: float) -> float:
        """Send a status if one is due. Returns when the next is."""
        inputs, pending = self._inputs, len(self._outbox.events)
        problems = [text for part in (self._outbox, self._saved, inputs, self._recorder) for text in part.problems()]
        health = Health(self._digest, inputs.faults(), problems, inputs.starting())
        self._reporter.log(health)
        if not self._session:
            return math.inf
        watched = (inputs.watch.levels(), inputs.ranges()) if self._watching else None
        if self._reporter.due(health, watched, pending, now) <= now:
            self._link.publish(self._status(health, watched, pending))
            self._reporter.sent(health, watched, pending, now)
            inputs.watch.reported(now)
        return self._reporter.due(health, watched, pending, now)

    def _status(self, health: Health, watched: Watched | None, pending: int) -> Status:
        return Status(
            online=True,
            boot=self.boot,
            inputs=self._inputs.levels(),
            pending=pending,
            config=self._digest,
            sent_ms=round(self._clock.now() * 1000),
            clock=self._clock.boot_id,
            seq=self._seq,
            faults=health.faults or UNSET,
            problems=health.problems or UNSET,
            pins=watched[0] if watched else UNSET,
            ranges=watched[1] if watched else UNSET,
        )
