"""Plays games through the hub's real decider and journal, with no broker or thread, on a clock that a test moves."""

import sqlite3
from contextlib import closing

import msgspec

from battlekeep_common.protocol.messages import Event
from battlekeep_hub.decider import Decider
from battlekeep_hub.games.contract import Reading
from battlekeep_hub.journal.archive import open_archive
from battlekeep_hub.journal.schema import text_from_column
from battlekeep_hub.nodes.former_inputs import Wired
from battlekeep_hub.nodes.intake import HeardEvent
from battlekeep_hub.notices import Notices
from battlekeep_hub.report.making import make_report
from battlekeep_hub.store import Store
from battlekeep_hub.table.reader import read_table, ready_table
from support.machine_clock import MachineClock


class Evening:
    def __init__(self, data, table_file=None):
        data.mkdir(exist_ok=True)
        self.data, self.clock = data, MachineClock()
        self.clock.freeze()
        self.table = read_table(table_file.encode() if table_file else ready_table("two-pis"), "table.toml")
        self.wiring = {name: (node, spec) for node, inputs in self.table.nodes.items() for name, spec in inputs.items()}
        self.levels = dict.fromkeys(self.wiring, "set")
        self._open()

    def _open(self):
        self.store = Store(self.data, self.clock, Notices(self.data), lambda: None)
        self.decider = Decider(self.store)
        with self.store.journal.reading() as db:
            db.execute("PRAGMA synchronous = OFF")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.store.close()

    @property
    def view(self):
        return msgspec.json.decode(self.store.game.view)

    def _save(self, decide):
        """In the hub's own order."""
        for each in (self.decider.hub_started, self.decider.tick_if_due, decide):
            if change := each():
                self.store.save(change)

    def _readings(self, settled=True):
        return tuple(
            Reading(node, name, spec, self.levels[name], settled) for name, (node, spec) in self.wiring.items()
        )

    def new_game(self, kind="castle-combat", **request):
        self._save(lambda: self.decider.new_game({"kind": kind, **request}, self.table.for_games(), self._readings()))

    def tap(self, type, **fields):
        self._save(lambda: self.decider.tap({"type": type, **fields}))

    def history(self, **request):
        self._save(lambda: self.decider.change_history(request, self._readings()))

    def survey(self, settled=True):
        self._save(lambda: self.decider.sensor_levels(self._readings(settled)))

    def event(self, name, kind, ago=0, latest=True):
        node, spec = self.wiring[name]
        if latest:
            self.levels[name] = kind
        at, key = None if ago is None else self.clock.now() - ago, f"event:{node}/boot/{self.store.last_entry_id}"
        heard = HeardEvent(key, node, Event("boot", 1, name, kind), at, latest, Wired(node, name, spec))
        self._save(lambda: self.decider.sensor_event(heard))

    def wait(self, seconds):
        """Each timer runs out a little late, as on a real hub."""
        end = self.clock.now() + seconds
        while (due_s := self.decider.seconds_to_tick()) is not None and self.clock.now() + due_s < end:
            self.clock.advance(max(due_s, 0) + 0.003)
            self._save(lambda: None)
        self.clock.advance(max(0, end - self.clock.now()))

    def restart(self, off_s, reboot=False):
        self.store.close()
        self.clock.reboot() if reboot else None
        self.clock.advance(off_s)
        self._open()

    def report(self, game=None):
        """Saves it beside the journal, and returns its path."""
        path = self.data / "report.json"
        with open_archive(self.store.path) as archive:
            path.write_bytes(make_report(archive, game)[1])
        return path

    def texts(self):
        """What the journal says of each entry."""
        with closing(sqlite3.connect(self.store.path)) as db:
            return {entry: text_from_column(text) for entry, text in db.execute("SELECT id, text FROM entries")}
