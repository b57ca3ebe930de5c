"""Opening a game in which a guard flapped costs little, and gives the state that play left."""

import tracemalloc
from contextlib import closing
from functools import reduce

import msgspec

from battlekeep_hub.games.sensors.superseded import without_superseded
from battlekeep_hub.journal import schema, sittings
from battlekeep_hub.journal.replay import CurrentGame
from support.long_game import repeat_last_entries


def test_flaps_are_skipped_and_never_all_held_and_the_state_is_the_same(hub):
    castle = hub.simple_node("castle")
    hub.red_to_fire()
    for name in ("castle-guard", "gate", "castle-guard", "tower-1", "gate", "castle-guard"):
        castle.hit(name), castle.set(name)
    hub.stop()
    repeat_last_entries(hub.data / "journal.sqlite3", 2, 5000)

    with closing(schema.open_to_read(hub.data / "journal.sqlite3")) as db:
        row = sittings.current_row(db)
        tracemalloc.start()
        try:
            game = CurrentGame.stored(db, row)
            _, peak = tracemalloc.get_traced_memory()
        finally:
            tracemalloc.stop()
        stored = sittings.stored_facts(db, row)

    every_fact = (fact for each in stored for fact in msgspec.json.decode(each, type=list[game.rules.fact_type]))
    assert game.state == reduce(game.rules.apply, every_fact, CurrentGame.load(row).state)
    assert len(list(without_superseded(stored))) < 30 < 4900 < len(stored)
    assert peak < sum(map(len, stored)) / 2
