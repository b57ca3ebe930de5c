"""The hub. For every tap, sensor event and timer it decides, saves, and then shows: see `Hub._apply`."""

import logging
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from functools import partial
from pathlib import Path

from battlekeep_common.protocol.broker_url import BrokerUrl
from battlekeep_common.protocol.messages import Event, Status
from battlekeep_common.system.clock import Clock
from battlekeep_hub.access.secrets import Secrets
from battlekeep_hub.access.unpaired import UnpairedNodes
from battlekeep_hub.decider import Change, Decider
from battlekeep_hub.feed import Feed, Versions
from battlekeep_hub.games.contract import Json
from battlekeep_hub.history import HistoryEdit
from battlekeep_hub.journal.archive import Archive, open_archive
from battlekeep_hub.journal.backups import Backups
from battlekeep_hub.journal.migration import Upgrading
from battlekeep_hub.journal.recovery import open_journal
from battlekeep_hub.journal.schema import FILE_NAME, Damaged, NotSaved, to_json
from battlekeep_hub.journal.witness import Witness
from battlekeep_hub.loop import Loop
from battlekeep_hub.news.outputs import Outputs
from battlekeep_hub.news.reporter import Reporter
from battlekeep_hub.nodes.commands import Commands
from battlekeep_hub.nodes.intake import Intake
from battlekeep_hub.nodes.link import Link
from battlekeep_hub.nodes.mistakes import Mistakes
from battlekeep_hub.nodes.roster import Roster
from battlekeep_hub.notices import Notices
from battlekeep_hub.power.switch import PowerSwitch
from battlekeep_hub.table.file import TableFile

log = logging.getLogger(__name__)

HOUSEKEEPING_EVERY_S = 0.5
SENSOR_EVENTS_SHOWN = 50
NOTED_WITHIN_MS = 60_000


class Hub:
    """Public methods may be called from any thread. Private ones run on the loop's, unless they say otherwise."""

    def __init__(
        self,
        data: Path,
        table_file: TableFile,
        broker: BrokerUrl,
        clock: Clock,
        heartbeat: Callable[[], None] = lambda: None,
        switch_off_file: Path | None = None,
        broker_problems: Callable[[], list[tuple[str, str]]] = list,
    ) -> None:
        self.data = data
        self.table_file = table_file
        self.clock = clock
        self._heartbeat = heartbeat
        self._broker_problems = broker_problems
        self._path = data / FILE_NAME
        self._loop = Loop(self._between_jobs)
        self._backups = Backups(self._path, on_damage=lambda: self._loop.offer(self._reopen_journal))
        self._roster = Roster(table_file.table, UnpairedNodes(data))
        self._mistakes = Mistakes(clock)
        self._link = Link(broker, table_file.table.name, self._queue_message, self._mistakes)
        self._commands = Commands(self._link, self._roster, clock)
        self._power = PowerSwitch(switch_off_file, self._roster, self._commands, clock)
        outputs = Outputs(self._commands, self._roster, clock)
        self._news = Reporter(table_file, self._link.connection.publish, outputs, clock)
        self._problems: dict[str, str] = {}
        self._notices = Notices(data)
        Secrets(data).report_lost(partial(self._notices.add, "secret-lost"))
        table_file.guard(partial(self._notices.add, "table-changed"))
        if table_file.mistake:
            log.warning("%s", table_file.mistake)
        self._witness = Witness(data)
        self._unguarded: Change | None = None
        self._housekeeping_at = 0.0
        self._open_journal()
        self._roster.load_baselines(self._journal.meta("baselines"), clock.boot_id)
        self.feed = Feed(Versions(data / "version"))
        self._show()

    def start(self) -> None:
        """Waits up to half a second for the broker, so that the hub is listening before its scoreboard answers."""
        self._loop.start()
        self._backups.start()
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
        self._backups.stop()
        if loop_has_ended:
            self._witness.close()
            self._journal.close()

    def new_game(self, request: Json) -> bytes:
        def decide() -> Change | None:
            return self._decider.new_game(request, self.table_file.table.for_games(), self._roster.readings())

        return self._loop.call(lambda: self._apply(decide, lambda begun: self._notices.dismiss() if begun else None))

    def act(self, action: Json) -> bytes:
        return self._loop.call(lambda: self._apply(lambda: self._decider.tap(action)))

    def change_history(self, request: Json) -> bytes:
        def decide() -> Change | None:
            return self._decider.change_history(request, self._roster.readings())

        return self._loop.call(lambda: self._apply(decide))

    def dismiss_notice(self, notice_id: str) -> bytes:
        def dismiss() -> bytes:
            self._notices.dismiss(notice_id)
            self._show()
            return self.feed.latest()[1]

        return self._loop.call(dismiss)

    def switch_off(self, request: Json) -> bytes:
        def switch_off() -> bytes:
            self._power.check(request)
            self._switch_off(request)
            return self.feed.latest()[1]

        return self._loop.call(switch_off)

    def change_table(self, change: Json) -> bytes:
        def rewire() -> bytes:
            self.table_file.change(change)
            self._roster.rewire(self.table_file.table)
            self._intake.rewire()
            self._send_config(*self._roster.nodes)
            self._apply_levels()
            return self.feed.latest()[1]

        return self._loop.call(rewire)

    def sensors(self) -> Json:
        """What the Sensors page shows. Asking for it makes the nodes report their raw pins for a while."""

        def watch() -> Json:
            if self._roster.watch(self.clock.now()):
                self._send_config(*self._roster.nodes)
            return self._roster.details() | self._news.details()

        details = self._loop.call(watch)
        with self.archive() as archive:
            events = archive.sensor_events(self._decider.timeline.now(), SENSOR_EVENTS_SHOWN)
        return details | {"events": events, "dropped": self._link.dropped, "mistakes": self._mistakes.view()}

    def test_news(self, request: Json) -> Json:
        return self._loop.call(lambda: self._news.test(request))

    def now(self) -> int:
        """The time that games see, in milliseconds."""
        return self._decider.timeline.now()

    def archive(self) -> AbstractContextManager[Archive]:
        return open_archive(self._path, self._decider.game)

    def _queue_message(self, node: str, message: Event | Status) -> None:
        """Runs on the link's thread, and notes the time there, so that a wait in the queue does not misdate it."""
        # No hit can be judged, so each waits on its node, as when the hub is off.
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
            try:
                heard = self._intake.hear(node, event, arrived_at)
            except Damaged as error:
                log.warning("%s: %s", self._path, error)
                self._reopen_journal()
                return
            is_latest = heard is not None and heard.is_latest
            self._power.on_event(node, event, heard.happened_at if heard else None, is_latest)
            self._apply(
                lambda: self._decider.sensor_event(heard) if heard else None,
                lambda _: self._intake.after_save(node, event, is_latest, arrived_at),
            )
            self._link.acknowledge(node, event)

    def _on_status(self, node: str, status: Status, arrived_at: float) -> None:
        self._intake.before_status(node, status, arrived_at)
        self._roster.record_status(node, status, arrived_at)
        self._intake.mark_built(node, [name for name, level in (status.inputs or {}).items() if level == "set"])
        self._power.on_status(node, status)
        self._journal.set_meta_with_next_write("baselines", self._roster.baselines(self.clock.boot_id))
        self._send_config(node)
        for notice_id in self._notices.add_from_node(node, status.notices or {}):
            self._commands.send(node, "noted", within_ms=NOTED_WITHIN_MS, notice=notice_id)
        self._apply_levels()

    def _switch_off(self, request: Json) -> None:
        if self._decider.is_repeat(request):
            return
        self._power.begin()
        # A full disk must not keep the table on.
        with suppress(NotSaved):
            self._apply(lambda: self._decider.switched_off(request))

    def _apply_levels(self) -> None:
        # If this is not saved, the next status brings the same levels within seconds.
        with suppress(NotSaved):
            self._apply(lambda: self._decider.sensor_levels(self._roster.readings()))

    def _apply(
        self, decide: Callable[[], Change | None], after_save: Callable[[bool], object] = lambda _: None
    ) -> bytes:
        """Decide, save, show, and return the state. `after_save` is told whether there was anything to save."""
        try:
            self._save(self._decider.hub_started())
            # A timer that is due comes before the input.
            self._save(self._decider.tick_if_due())
            saved = self._save(decide())
            after_save(saved)
        except NotSaved as error:
            text = f"Nothing can be scored, because the hub's disk {error}. Play goes on when that is mended."
            if isinstance(error, Upgrading):
                text = "Battlekeep is being upgraded. Play goes on in a moment."
            if "not-saved" not in self._problems:
                log.warning("%s", text)
            self._problems["not-saved"] = text
            raise NotSaved(text) from error
        except Damaged as error:
            log.warning("%s: %s", self._path, error)
            self._reopen_journal()
            raise NotSaved("That could not be saved. Check the score, and try again.") from error
        finally:
            self._show()
            self._guard_last_save()
        return self.feed.latest()[1]

    def _save(self, change: Change | None) -> bool:
        if change is None:
            return False
        meta = {"moment": to_json(change.moment)} if change.moment else {}
        if change.edit:
            meta["history_edit"] = to_json(HistoryEdit.of(change.entry))
        if change.begins_game and change.game:
            self._journal.begin_game(change.game.row, change.entry, self._decider.game, meta)
        else:
            self._journal.append(change.entry, change.revisions, meta, change.edit)
        self._news.note(self._decider.game, change)
        self._decider.accept(change)
        self._unguarded = change
        if change.edit:
            self._history_edit = HistoryEdit.load(meta["history_edit"])
            self._backups.history_changed()
        self._disk_works_again()
        return True

    def _guard_last_save(self) -> None:
        """This comes after the showing, which it must not delay, and before the answer or the acknowledgement."""
        change, self._unguarded = self._unguarded, None
        # Before the first game there is nothing to lose, and a journal from elsewhere may yet be copied in.
        if change and (change.game or change.entry.source != "sensor"):
            self._witness.note((change.entry.id, change.entry.at))
        if change and change.game:
            self._backups.played(change.game.row.id, is_over=change.game.is_over, by_tap=change.entry.source == "tap")

    def _show(self) -> None:
        problems = [*self._problems.items(), *self._roster.problems(), *self._power.problems()]
        if self.table_file.mistake:
            problems.append(("table", self.table_file.mistake))
        problems += self._broker_problems()
        if self._decider.fault_text:
            problems.append(("fault", self._decider.fault_text))
        if trouble := self._link.connection.trouble:
            problems.append(("no-broker", f"Sensors cannot be heard, so score by tap. {trouble}"))
        self.feed.publish(
            {
                "game": self._decider.view(),
                "nodes": self._roster.view(),
                "history_edit": self._history_edit,
                "power": self._power.view(),
                "problems": self._notices.view() + [{"code": code, "text": text} for code, text in problems],
            }
        )

    def _send_config(self, *nodes: str) -> None:
        for node in nodes:
            if config := self._roster.config_due(node):
                self._link.send_config(node, config)

    def _between_jobs(self) -> float:
        """Sends the news, does the housekeeping and runs the game's timer. Returns the seconds until more is due."""
        self._news.send()
        now = self.clock.now()
        if now >= self._housekeeping_at:
            self._housekeeping_at = now + HOUSEKEEPING_EVERY_S
            self._housekeeping(now)
        wait_s = self._decider.seconds_to_tick()
        if wait_s is None or "not-saved" in self._problems:
            return HOUSEKEEPING_EVERY_S
        if wait_s <= 0:
            with suppress(NotSaved):
                self._apply(self._decider.tick_if_due)
        return min(max(wait_s, 0.001), HOUSEKEEPING_EVERY_S)

    def _housekeeping(self, now: float) -> None:
        self._heartbeat()
        self._power.advance()
        if self._power.button_was_held():
            self._switch_off({"type": "off"})
        self._notices.save()
        if "not-saved" in self._problems:
            with suppress(NotSaved):
                self._apply(self._journal.try_a_write, lambda _: self._disk_works_again())
        elif self._decider.game and self._decider.game.clock_is_running:
            with suppress(NotSaved):
                self._apply(self._decider.timeline.note_hub_is_on)
        if self._roster.expire(now):
            self._apply_levels()
        self._show()

    def _disk_works_again(self) -> None:
        if self._problems.pop("not-saved", None):
            log.info("The journal can be written again.")

    def _open_journal(self, check_in_full: bool = False) -> None:
        self._journal, game = open_journal(self._path, self._backups, self._witness, self._notices, check_in_full)
        self._unguarded = None
        self._decider: Decider = Decider(self._journal, game, self.clock)
        self._history_edit = HistoryEdit.load(self._journal.meta("history_edit"))
        self._news.finder.journal_opened_at = self.now()
        self._intake = Intake(self._journal, self._decider, self._roster, self._mistakes, self._notices)
        self._backups.opened(self._decider.game)

    def _reopen_journal(self) -> None:
        """After a sign of damage. A backup is restored only if a full check confirms it."""
        self._journal.close()
        self._open_journal(check_in_full=True)
