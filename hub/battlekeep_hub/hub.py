"""The hub. Every sensor event, tap and timer goes one way through it:

    hear (nodes/) → decide (decider.py) → save (store.py) → show (feed.py) → tell (news/)

`Hub._on_event` shows the whole way. Nothing is shown, acknowledged or told before it is saved.
"""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from battlekeep_common.protocol.broker_url import BrokerUrl
from battlekeep_common.protocol.messages import Event, Status
from battlekeep_common.system.clock import Clock
from battlekeep_hub.access.unpaired import UnpairedNodes
from battlekeep_hub.decider import Decider
from battlekeep_hub.feed import Feed, Versions
from battlekeep_hub.games.contract import Json
from battlekeep_hub.games.playset.pieces import Playset
from battlekeep_hub.journal.archive import Archive, open_archive
from battlekeep_hub.journal.migration import Upgrading
from battlekeep_hub.journal.replay import GameFault
from battlekeep_hub.journal.schema import Damaged, NotSaved
from battlekeep_hub.language.catalogue import Language, language_of
from battlekeep_hub.language.text import joined, tr
from battlekeep_hub.loop import Loop
from battlekeep_hub.news.outputs import Outputs
from battlekeep_hub.news.reporter import Reporter
from battlekeep_hub.nodes.commands import Commands
from battlekeep_hub.nodes.intake import Intake
from battlekeep_hub.nodes.link import Link
from battlekeep_hub.nodes.refused import RefusedMessages
from battlekeep_hub.nodes.roster import Roster
from battlekeep_hub.notices import Notices
from battlekeep_hub.picture import Picture
from battlekeep_hub.power.switch import PowerSwitch
from battlekeep_hub.store import Change, Store
from battlekeep_hub.table.file import TableFile

log = logging.getLogger(__name__)

HOUSEKEEPING_EVERY_S = 0.5
SENSOR_EVENTS_SHOWN = 50
NOTED_WITHIN_MS = 60_000
# By the words of the journal's NotSaved.
DISK_TROUBLES = {
    "is full": tr("Nothing can be scored, because the hub's disk is full."),
    "is read-only": tr("Nothing can be scored, because the hub's disk is read-only."),
    "has a journal that cannot be opened": tr(
        "Nothing can be scored, because the hub's disk has a journal that cannot be opened."
    ),
    "has a journal that another program holds open": tr(
        "Nothing can be scored, because the hub's disk has a journal that another program holds open."
    ),
}
DISK_FAILS = tr("Nothing can be scored, because the hub's disk is full or failing.")


def _playset_view(playset: Playset) -> Playset | Json:
    """The built-in figures are left out. Every screen knows them, and the state is sent again at each hit."""
    return {"name": playset.name, "sides": playset.sides, "built_in": True} if playset.built_in else playset


class Hub:
    """Public methods may be called from any thread. Private ones run on the loop's, unless they say otherwise.

    A public method that returns bytes returns the new state, as JSON.
    """

    def __init__(
        self,
        data: Path,
        table_file: TableFile,
        broker: BrokerUrl,
        clock: Clock,
        heartbeat: Callable[[], None] = lambda: None,
        switch_off_file: Path | None = None,
        refused: RefusedMessages | None = None,
    ) -> None:
        self.data, self.table_file, self.clock = data, table_file, clock
        self._heartbeat = heartbeat
        self._housekeeping_at = 0.0
        self._disk_trouble: str | None = None
        self._loop = Loop(self._between_jobs)
        self._notices = Notices(data)
        self._picture = Picture(data)
        table_file.keep_last_good()
        if table_file.mistake:
            log.warning("%s", table_file.mistake)

        self._refused = refused or RefusedMessages(clock)
        self._roster = Roster(table_file.table, UnpairedNodes(data))
        self._link = Link(broker, table_file.table.name, self._queue_message, self._refused)
        self._commands = Commands(self._link, self._roster, clock)
        self._power = PowerSwitch(switch_off_file, self._roster, self._commands, clock)
        outputs = Outputs(self._commands, self._roster, clock)
        self._news = Reporter(table_file, self._link.connection.publish, outputs, clock)
        self._store = Store(data, clock, self._notices, on_damage=lambda: self._loop.offer(self._reopen_journal))
        self._decider = Decider(self._store)
        self._begin_with_journal()
        self.feed = Feed(Versions(data / "version"))
        self._show()

    def start(self) -> None:
        """Waits up to half a second for the broker, so that the hub is listening before its scoreboard answers."""
        self._loop.start()
        self._store.backups.start()
        connection = self._link.connection
        connection.start()
        for _ in range(250):
            if connection.connected or connection.trouble:
                return
            time.sleep(0.002)

    def stop(self) -> None:
        self.feed.close()
        loop_has_ended = self._loop.stop()
        self._news.stop()
        self._link.connection.stop()
        self._store.backups.stop()
        if loop_has_ended:
            self._store.close()

    # What a tablet asks for

    def new_game(self, request: Json) -> bytes:
        def begin() -> None:
            table, readings = self.table_file.table.for_games(), self._roster.readings()
            if self._decide_and_save(lambda: self._decider.new_game(request, table, readings)):
                self._notices.dismiss()

        return self._call(begin)

    def act(self, action: Json) -> bytes:
        return self._call(lambda: self._decide_and_save(lambda: self._decider.tap(action)))

    def change_history(self, request: Json) -> bytes:
        def change() -> None:
            self._decide_and_save(lambda: self._decider.change_history(request, self._roster.readings()))

        return self._call(change)

    def dismiss_notice(self, notice_id: str) -> bytes:
        return self._call(lambda: self._notices.dismiss(notice_id))

    def switch_off(self, request: Json) -> bytes:
        def switch_off() -> None:
            self._power.check(request)
            self._switch_off(request)

        return self._call(switch_off)

    def change_table(self, change: Json) -> bytes:
        def rewire() -> None:
            self.table_file.change(change)
            self._roster.rewire(self.table_file.table)
            self._intake.rewire()
            self._send_config(*self._roster.nodes)
            self._on_levels()

        return self._call(rewire)

    def change_picture(self, jpeg: bytes | None) -> bytes:
        return self._call(lambda: self._picture.change(jpeg))

    def sensors(self) -> Json:
        """What the Sensors page shows. Asking for it makes the nodes report their raw pins for a while."""

        def watch() -> Json:
            if self._roster.watch(self.clock.now()):
                self._send_config(*self._roster.nodes)
            return self._roster.details() | self._news.details()

        details = self._loop.call(watch)
        with self.archive() as archive:
            events = archive.sensor_events(self.now(), SENSOR_EVENTS_SHOWN)
        return details | {"events": events, "dropped": self._link.dropped, "mistakes": self._refused.view()}

    def test_news(self, request: Json) -> Json:
        return self._loop.call(lambda: self._news.test(request))

    @property
    def language(self) -> Language:
        return language_of(self.table_file.table.language)

    def now(self) -> int:
        """The time that games see, in milliseconds."""
        return self._store.timeline.now()

    def archive(self) -> AbstractContextManager[Archive]:
        return open_archive(self._store.path, self._store.game)

    def report(self, game_id: int | None) -> tuple[int, bytes]:
        from battlekeep_hub.report.making import make_report

        with self.archive() as archive:
            return make_report(archive, game_id, self._intake.node_notes)

    def _call(self, job: Callable[[], object]) -> bytes:
        """For any thread. Runs a job on the loop, and returns the state that it leaves."""

        def run() -> bytes:
            with self._then_show():
                job()
            return self.feed.latest()[1]

        return self._loop.call(run)

    # What the nodes send

    def _queue_message(self, node: str, message: Event | Status) -> None:
        """Runs on the link's thread, and notes the time there, so that a wait in the queue does not misdate it."""
        # With no wiring no hit can be judged, so each stays on its node until the table file is mended.
        if self.table_file.has_no_wiring:
            return
        arrived_at = self.clock.now()
        if isinstance(message, Event):
            key = node, message.boot, message.seq, message.input, message.kind
            self._loop.offer_unless_waiting(key, arrived_at, lambda: self._on_event(node, message, arrived_at))
        else:
            self._loop.offer(lambda: self._on_status(node, message, arrived_at))

    def _on_event(self, node: str, event: Event, arrived_at: float) -> None:
        # An event that is not saved is not acknowledged, so its node sends it again.
        with suppress(NotSaved):
            with self._then_show():
                heard = self._intake.hear_event(node, event, arrived_at)
                is_latest = heard is not None and heard.is_latest
                self._power.on_event(node, event, heard.happened_at if heard else None, is_latest)
                if heard:
                    self._decide_and_save(lambda: self._decider.sensor_event(heard))
                self._roster.record_event(node, event, is_latest, arrived_at)
            self._link.acknowledge(node, event)

    def _on_status(self, node: str, status: Status, arrived_at: float) -> None:
        self._intake.hear_status(node, status, arrived_at)
        self._power.on_status(node, status)
        self._send_config(node)
        for notice_id in self._notices.add_from_node(node, status.notices or {}):
            self._commands.send(node, "noted", within_ms=NOTED_WITHIN_MS, notice=notice_id)
        self._on_levels()

    def _on_levels(self) -> None:
        # If this is not saved, the next status brings the same levels within seconds.
        with suppress(NotSaved), self._then_show():
            self._decide_and_save(lambda: self._decider.sensor_levels(self._roster.readings()))

    def _send_config(self, *nodes: str) -> None:
        for node in nodes:
            if config := self._roster.config_due(node):
                self._link.send_config(node, config)

    # Decide, save and show

    def _decide_and_save(self, decide: Callable[[], Change | None]) -> bool:
        """Returns whether there was anything to save. Call it inside `_then_show`."""
        self._catch_up()
        return self._save(decide())

    def _catch_up(self) -> None:
        """Tells the game that the hub was off, or that its timer has run out. Both come before any other input."""
        self._save(self._decider.hub_started())
        try:
            self._save(self._decider.tick_if_due())
        except GameFault as fault:
            # Later inputs would be judged as if the timer had not run out, so play cannot go on.
            self._store.close_game(fault)

    def _save(self, change: Change | None) -> bool:
        if change is None:
            return False
        self._store.save(change)
        self._disk_works()
        self._news.note(change)
        return True

    @contextmanager
    def _then_show(self) -> Iterator[None]:
        """Shows the state after the block, whatever happens. A failed save raises NotSaved, in the players' words."""
        try:
            yield
        except NotSaved as error:
            text = joined([DISK_TROUBLES.get(str(error), DISK_FAILS), tr("Play goes on when that is mended.")])
            if isinstance(error, Upgrading):
                text = tr("Battlekeep is being upgraded. Play goes on in a moment.")
            if not self._disk_trouble:
                log.warning("%s", text)
            self._disk_trouble = text
            raise NotSaved(text) from error
        except Damaged as error:
            log.warning("%s: %s", self._store.path, error)
            self._reopen_journal()
            raise NotSaved(tr("That could not be saved. Check the score, and try again.")) from error
        finally:
            self._show()

    def _show(self) -> None:
        no_broker = self._link.connection.trouble
        problems = [
            ("not-saved", self._disk_trouble),
            *self._roster.problems(),
            *self._power.problems(),
            ("table", self.table_file.mistake),
            ("fault", self._decider.fault_text),
            ("no-broker", no_broker and joined([tr("Sensors cannot be heard, so score by tap."), no_broker])),
        ]
        game, language = self._store.game, self.language
        self.feed.publish(
            {
                "game": self._store.moment.added_to(game.view_in(language)) if game else None,
                "language": language.code,
                "nodes": self._roster.view(),
                "playset": _playset_view(self.table_file.table.playset),
                "picture": self._picture.version,
                "history_edit": self._store.history_edit,
                "power": self._power.view(),
                "problems": self._notices.view() + [{"code": code, "text": text} for code, text in problems if text],
            },
            language,
        )

    # Between jobs

    def _between_jobs(self) -> float:
        """Tells the news, does the housekeeping and runs the game's timer. Returns the seconds until more is due."""
        self._news.send()
        now = self.clock.now()
        if now >= self._housekeeping_at:
            self._housekeeping_at = now + HOUSEKEEPING_EVERY_S
            self._housekeeping(now)
        wait_s = self._decider.seconds_to_tick()
        if wait_s is None or self._disk_trouble:
            return HOUSEKEEPING_EVERY_S
        if wait_s <= 0:
            with suppress(NotSaved), self._then_show():
                self._catch_up()
        return min(max(wait_s, 0.001), HOUSEKEEPING_EVERY_S)

    def _housekeeping(self, now: float) -> None:
        self._heartbeat()
        self._power.advance()
        if self._power.button_was_held():
            self._switch_off({"type": "off"})
        self._notices.save()
        if self._roster.expire(now):
            self._on_levels()
        with suppress(NotSaved), self._then_show():
            if self._disk_trouble:
                self._store.journal.try_a_write()
                self._disk_works()
            elif self._store.game and self._store.game.clock_is_running:
                self._catch_up()
                self._store.timeline.note_hub_is_on()

    def _switch_off(self, request: Json) -> None:
        if self._decider.is_repeat(request):
            return
        self._power.begin()
        # A full disk must not keep the table on.
        with suppress(NotSaved), self._then_show():
            self._decide_and_save(self._decider.pause)
            self._decide_and_save(lambda: self._decider.switched_off(request))

    def _disk_works(self) -> None:
        if self._disk_trouble:
            log.info("The journal can be written again.")
            self._disk_trouble = None

    def _reopen_journal(self) -> None:
        self._store.reopen()
        self._begin_with_journal()

    def _begin_with_journal(self) -> None:
        self._intake = Intake(self._store, self._roster, self._notices, self.clock)
