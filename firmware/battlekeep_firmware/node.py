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
from battlekeep_common.protocol.messages import Command, Config, Event, Status
from battlekeep_common.protocol.wiring import InputSpec, OutputSpec
from battlekeep_common.system.clock import Clock, SystemClock
from battlekeep_common.system.version import VERSION
from battlekeep_firmware.commands import CommandLog
from battlekeep_firmware.delivery.link import Link
from battlekeep_firmware.delivery.outbox import Outbox
from battlekeep_firmware.delivery.outbox_file import SavedEvent
from battlekeep_firmware.delivery.sender import EventSender
from battlekeep_firmware.folder import NOTICES, claim
from battlekeep_firmware.hardware.base import Hardware
from battlekeep_firmware.notices import Notices
from battlekeep_firmware.outputs import Outputs
from battlekeep_firmware.saved_wiring import SavedWiring
from battlekeep_firmware.sensing.inputs import Inputs
from battlekeep_firmware.sensing.plan import plan_of
from battlekeep_firmware.status_schedule import Health, StatusSchedule, Watched
from battlekeep_firmware.switch_off import SwitchOff
from battlekeep_firmware.traces.recorder import Recorder

log = logging.getLogger(__name__)

STOP_WITHIN_S = 1.2


def _nothing() -> None:
    pass


class Node:
    """A node can be started only once. To restart, make another with the same folder and hardware.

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
        switch_off_file: Path | None = None,
        clock: Clock | None = None,
    ) -> None:
        self.name = name
        self.boot = secrets.token_hex(6)
        self.wiring: dict[str, InputSpec] | None = None  # None until the hub or the saved copy gives one.
        self.failure: Exception | None = None
        self._folder = folder
        self._heartbeat, self._on_wired, self._on_failure = heartbeat, on_wired, on_failure
        self._clock = clock or SystemClock()
        self._woken = threading.Event()
        self._recorder = Recorder(record)
        self._inputs = Inputs(hardware, self._woken.set, self._recorder)
        self._outputs = Outputs(hardware)
        self._output_wiring: dict[str, OutputSpec] = {}
        self._commands = CommandLog(self.boot)
        self._switch_off = SwitchOff(switch_off_file)
        self._link = Link(broker, table, name, self.boot, self._woken.set)
        self._schedule = StatusSchedule()
        self._session: object | None = None
        self._digest: str | None = None  # The hub's name for the config in use.
        self._watching = self._stopping = False
        self._seq = 0
        self._opened = contextlib.ExitStack()
        self._thread = threading.Thread(target=self._run, name=f"node-{name}", daemon=True)

    def start(self) -> None:
        """Start the loop. If there is a saved wiring, the node is sensing when this returns, with or without a hub."""
        with contextlib.ExitStack() as opened:
            opened.enter_context(claim(self._folder, self.name))
            self._notices = Notices(self._folder / NOTICES)
            self._saved = SavedWiring(self._folder, self._notices)
            self._recorder.open()
            opened.callback(self._recorder.close)
            opened.callback(self._inputs.close)
            opened.callback(self._outputs.close)
            # Open the pins first, so that no edge is missed while a long outbox is read.
            if saved := self._saved.wiring:
                self._digest = saved.digest
                self._rewire(saved.inputs, saved.outputs or {})
            self._outbox = opened.enter_context(contextlib.closing(Outbox(self._folder, self._notices)))
            self._sender = EventSender(self._outbox, self._send)
            self._link.start()
            opened.callback(self._link.stop)
            # These run in reverse order. Pulses end first, because closing the link and the outbox may be slow.
            opened.callback(lambda: self._outputs.end_pulses(time.monotonic()))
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
                    due_at = self._run_once()
                    self._heartbeat()
                    if not self._stopping:
                        self._woken.wait(max(0.0, due_at - time.monotonic()))
                self._sense_and_save()
        except Exception as error:
            # The link has closed, so the hub shows the node as offline. systemd can start it again.
            log.exception("The node's loop failed")
            self.failure = error
            self._on_failure()

    def _run_once(self) -> float:
        """One round of the loop. Returns the time at which the next is due."""
        self._sense_and_save()
        now = time.monotonic()
        while self._link.acks:
            ack = self._link.acks.popleft()
            self._sender.acknowledge((ack.boot, ack.seq), now)
        if self._link.session is not self._session:
            self._session = self._link.session
            self._outputs.end_pulses(now)
            self._sender.start_over()
            self._schedule.start_over()
            self._report(now)
        if self._session:
            self._sender.send(now)
        while self._link.configs:
            self._take(self._link.configs.popleft(), now)
        while self._link.commands:
            self._obey(self._link.commands.popleft())
        self._outputs.poll(time.monotonic())
        for file in (self._notices, self._outbox, self._saved):
            if now >= file.due_at:
                file.save(now)
        self._recorder.flush()
        status_due_at = self._report(time.monotonic())
        if now >= self._switch_off.due_at:
            self._switch_off.poll(self._link.all_delivered and self._outbox.is_safe, now)
        parts = (self._inputs, self._outputs, self._sender, self._outbox, self._switch_off)
        return min(status_due_at, *(part.due_at for part in parts))

    def _sense_and_save(self) -> None:
        # Events are saved as soon as they are detected, so no status can show a level before its event is numbered.
        if detected := self._inputs.poll():
            now = time.monotonic()
            clock, offset = self._clock.boot_id, self._clock.now() - now
            events = [
                SavedEvent(self.boot, seq, event.input, event.kind, clock, round(event.edge_at + offset, 6))
                for seq, event in enumerate(detected, self._seq + 1)
            ]
            self._seq += len(events)
            self._outbox.add(events, now)

    def _send(self, event: SavedEvent) -> None:
        now, clock = self._clock.now(), self._clock.boot_id
        age_ms = max(0, round((now - event.at) * 1000)) if event.clock == clock else None
        self._link.publish(Event(event.boot, event.seq, event.input, event.kind, age_ms, round(now * 1000), clock))

    def _obey(self, command: Command) -> None:
        if not self._commands.admit(command, self._clock.now() * 1000):
            return
        now = time.monotonic()
        match command:
            case Command(type="pulse", output=str(output)) if self._session:
                done = self._outputs.pulse(output, now)
            case Command(type="off"):
                self._outbox.save(now)
                done = self._switch_off.request(now)
            case Command(type="noted", notice=str(notice)):
                self._notices.noted(notice, now)
                done = True
            case _:
                done = False
        if done:
            self._commands.carried_out(command)

    def _take(self, config: Config, now: float) -> None:
        self._digest = config.digest
        if (config.inputs, config.outputs, config.watch) != (self.wiring, self._output_wiring, self._watching):
            self._watching = config.watch
            self._rewire(config.inputs, config.outputs)
        self._saved.keep(config, now)

    def _rewire(self, wiring: dict[str, InputSpec], outputs: dict[str, OutputSpec]) -> None:
        if (wiring, outputs) != (self.wiring, self._output_wiring):
            self._outputs.end_pulses(time.monotonic())
            self._outputs.rewire(outputs, plan_of(wiring).pins)
            self._output_wiring = outputs
        self._inputs.rewire(wiring, self._watching, unwatched={spec.pin for spec in outputs.values()})
        self._outputs.poll(time.monotonic())
        if wiring != self.wiring:
            log.info("%s senses %d inputs", self.name, sum(spec.enabled for spec in wiring.values()))
        first, self.wiring = self.wiring is None, wiring
        if first:
            self._recorder.begin(time.monotonic())
            self._on_wired()

    def _report(self, now: float) -> float:
        """Send a status if one is due. Returns the time at which the next is due."""
        inputs, pending = self._inputs, len(self._outbox.events)
        parts = (self._outbox, self._saved, inputs, self._outputs, self._switch_off, self._recorder)
        problems = [text for part in parts for text in part.problems()]
        notices, done = self._notices.waiting, self._commands.done
        health = Health(self._digest, inputs.faults(), problems, inputs.starting(), notices, done)
        self._schedule.log(health)
        if not self._session:
            return math.inf
        watched = Watched(inputs.watch.levels(), inputs.ranges(), inputs.pulses()) if self._watching else None
        if self._schedule.due_at(health, watched, pending, now) <= now:
            self._link.publish(self._status(health, watched, pending))
            self._schedule.sent(health, watched, pending, now)
            inputs.watch.reported(now)
        return self._schedule.due_at(health, watched, pending, now)

    def _status(self, health: Health, watched: Watched | None, pending: int) -> Status:
        return Status(
            online=True,
            boot=self.boot,
            inputs=self._inputs.levels(),
            pending=pending,
            config=health.digest,
            version=VERSION,
            sent_ms=round(self._clock.now() * 1000),
            clock=self._clock.boot_id,
            seq=self._seq,
            faults=health.faults or UNSET,
            problems=health.problems or UNSET,
            pins=watched.pins if watched else UNSET,
            ranges=watched.ranges if watched else UNSET,
            pulses=self._inputs.pulses() or UNSET,
            commands=["pulse", "noted", "off"] if self._switch_off.offered else ["pulse", "noted"],
            notices=health.notices or UNSET,
            done=list(health.done) or UNSET,
        )
