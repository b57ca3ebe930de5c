"""The hub: takes taps and MQTT messages to the scorer, and the result to the screens and the nodes."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from battlekeep_common.protocol.broker_url import BrokerUrl
from battlekeep_common.protocol.messages import Event, Status
from battlekeep_common.system.clock import Clock
from battlekeep_hub.decider import Heard, Scorer, Timeline
from battlekeep_hub.feed import Feed, Versions
from battlekeep_hub.games.contract import Json
from battlekeep_hub.journal.archive import Archive, open_archive
from battlekeep_hub.journal.backups import Backups
from battlekeep_hub.journal.recovery import open_journal
from battlekeep_hub.journal.replay import Playing
from battlekeep_hub.journal.schema import FILE_NAME, Damaged, NotSaved
from battlekeep_hub.loop import Loop
from battlekeep_hub.nodes.link import Link
from battlekeep_hub.nodes.roster import Roster
from battlekeep_hub.table.file import TableFile

log = logging.getLogger(__name__)

CHORES_EVERY_S = 0.5
RULINGS_SHOWN = 50


class Hub:
    """Public methods may be called from any thread. Private ones run on the loop's."""

    def __init__(
        self,
        data: Path,
        table_file: TableFile,
        broker: BrokerUrl,
        clock: Clock,
        heartbeat: Callable[[], None] = lambda: None,
    ) -> None:
        self.table_file = table_file
        self.clock = clock
        self._heartbeat = heartbeat
        self._path = data / FILE_NAME
        self._loop = Loop(self._between_jobs)
        self._backups = Backups(self._path, self._report_damage)
        self._roster = Roster(table_file.table.nodes)
        self._link = Link(broker, table_file.table.name, self._deliver)
        self._problems: dict[str, str] = {}
        self._chores_due = 0.0
        self._shown: tuple[Playing | None, Json | None] = (None, None)
        self._open_journal()
        self._roster.adopt_baselines(self._scorer.journal.meta("baselines"), clock.boot_id)
        self.feed = Feed(Versions(data / "version"))
        self._publish()

    def start(self) -> None:
        self._loop.start()
        self._backups.start()
        self._link.connection.start()

    def stop(self) -> None:
        self.feed.close()
        ended = self._loop.stop()
        self._link.connection.stop()
        self._backups.stop()
        if ended:
            self._scorer.journal.close()

    def await_first_attempt(self) -> None:
        """Return once the broker has answered or has failed to, and within half a second."""
        connection = self._link.connection
        for _ in range(250):
            if connection.connected or connection.trouble:
                return
            time.sleep(0.002)

    def new_game(self, request: Json) -> bytes:
        def begin() -> None:
            self._scorer.new_game(request, self.table_file.table.resolved(), self._roster.readings())
            self._problems.pop("restored", None)

        return self._loop.call(lambda: self._change(begin))

    def act(self, action: Json) -> bytes:
        return self._loop.call(lambda: self._change(lambda: self._scorer.tap(action)))

    def change_table(self, change: Json) -> bytes:
        def rewire() -> bytes:
            self.table_file.change(change)
            self._roster.rewire(self.table_file.table.nodes)
            self._configure(*self._roster.nodes)
            self._survey()
            return self.feed.latest()[1]

        return self._loop.call(rewire)

    def sensors(self) -> Json:
        def watch() -> Json:
            if self._roster.watch(self.clock.now()):
                self._configure(*self._roster.nodes)
            return self._roster.details()

        details = self._loop.call(watch)
        with self.archive() as archive:
            events = archive.rulings(self._scorer.timeline.now(), RULINGS_SHOWN)
        return details | {"events": events, "dropped": self._link.dropped}

    @contextmanager
    def archive(self) -> Iterator[Archive]:
        with open_archive(self._path, self._scorer.playing) as archive:
            yield archive

    def _deliver(self, node: str, message: Event | Status) -> None:
        """On the link's thread, so that time spent in the queue does not make an event look later."""
        arrived = self.clock.now()
        if isinstance(message, Event):
            self._loop.offer(lambda: self._event(node, message, arrived))
        else:
            self._loop.offer(lambda: self._status(node, message, arrived))

    def _report_damage(self) -> None:
        self._loop.offer(lambda: self._open_journal(suspect=True))

    def _open_journal(self, suspect: bool = False) -> None:
        if suspect:
            self._scorer.journal.close()
        opened = open_journal(self._path, self._backups, suspect)
        self._scorer: Scorer = Scorer(opened.journal, opened.playing, Timeline(self.clock, opened.journal))
        if opened.news:
            self._problems["restored"] = opened.news

    def _event(self, node: str, event: Event, arrived: float) -> None:
        spec = self._roster.wiring.get(node, {}).get(event.input)
        seen = self._roster.nodes.get(node)
        if seen and not seen.knows_order_of(event.boot):
            seen.recall(event.boot, self._scorer.saved_seqs(node, event.boot))
        happened = seen.date(event, arrived) if seen else None
        latest = bool(seen and spec and seen.is_latest(event, happened))

        def score() -> None:
            is_new = self._scorer.sensed(Heard(node, event, spec, happened, latest))
            if seen and spec:
                seen.note(event, latest and is_new, arrived)

        # What is not saved is not acknowledged, and so comes again.
        with suppress(NotSaved):
            self._change(score)
            self._link.acknowledge(node, event)

    def _status(self, node: str, status: Status, arrived: float) -> None:
        self._roster.report(node, status, arrived)
        self._scorer.journal.set_meta_with_next_write("baselines", self._roster.baselines(self.clock.boot_id))
        self._configure(node)
        self._survey()

    def _configure(self, *nodes: str) -> None:
        for node in nodes:
            if config := self._roster.config_due(node):
                self._link.configure(node, config)

    def _survey(self) -> None:
        # One that is not saved is made good by the next, within seconds.
        with suppress(NotSaved):
            self._change(lambda: self._scorer.survey(self._roster.readings()))

    def _change(self, apply: Callable[[], object]) -> bytes:
        """Run a change after any timer that is due, and return the state."""
        last_id = self._scorer.last_id
        try:
            if (wait := self._scorer.seconds_to_tick()) is not None and wait <= 0:
                self._scorer.tick()
            apply()
        except NotSaved as error:
            self._cannot_save(error)
            raise NotSaved(self._problems["not-saved"]) from error
        except Damaged as error:
            log.warning("%s: %s", self._path, error)
            self._open_journal(suspect=True)
            raise NotSaved(self._problems.get("restored", "That could not be saved. Try again.")) from error
        finally:
            saved = self._scorer.last_id > last_id
            if saved:
                self._can_save()
            self._publish()
        if saved and (game := self._shown[1]):
            self._backups.played(game_ended=game["phase"] == "over")
        return self.feed.latest()[1]

    def _cannot_save(self, error: NotSaved) -> None:
        text = f"Nothing can be scored, because the hub's disk {error}. Play goes on when that is mended."
        if "not-saved" not in self._problems:
            log.warning("%s", text)
        self._problems["not-saved"] = text

    def _can_save(self) -> None:
        if self._problems.pop("not-saved", None):
            log.info("The journal can be written again.")

    def _between_jobs(self) -> float:
        now = self.clock.now()
        if now >= self._chores_due:
            self._chores_due = now + CHORES_EVERY_S
            self._chores(now)
        wait = self._scorer.seconds_to_tick()
        if wait is None or "not-saved" in self._problems:
            return CHORES_EVERY_S
        if wait <= 0:
            with suppress(NotSaved):
                self._change(lambda: None)
        return min(max(wait, 0.001), CHORES_EVERY_S)

    def _chores(self, now: float) -> None:
        self._heartbeat()
        if "not-saved" in self._problems:
            with suppress(NotSaved):
                self._change(self._scorer.journal.probe)
                self._can_save()
        if self._roster.expire(now):
            self._survey()
        self._publish()

    def _publish(self) -> None:
        playing = self._scorer.playing
        if playing is not self._shown[0]:
            self._shown = playing, playing.view() if playing else None
        problems = [*self._problems.items(), *self._roster.problems()]
        if self._scorer.unjudged:
            problems.append(("fault", self._scorer.unjudged))
        if trouble := self._link.connection.trouble:
            problems.append(("no-broker", f"Sensors cannot be heard, so score by tap. {trouble}"))
        self.feed.publish(
            {
                "game": self._shown[1],
                "nodes": self._roster.view(),
                "problems": [{"code": code, "text": text} for code, text in problems],
            }
        )
