"""A hub that is slower than its nodes' resending still gets on with new events."""

import threading

from battlekeep_common.protocol.messages import Event
from support.still_hub import StillHub

IN_FLIGHT, RESENDS = 32, 100


def test_copies_of_waiting_events_do_not_crowd_out_a_new_one(tmp_path):
    acknowledged, freed = [], threading.Event()
    with StillHub(tmp_path) as hub:
        hub.clock.freeze()
        hub._link.acknowledge = lambda _node, event: acknowledged.append(event.seq)
        hub._loop.offer(freed.wait)
        for _ in range(RESENDS):
            for seq in range(1, IN_FLIGHT + 1):
                hub._queue_message("castle", Event("boot", seq, "gate", "set"))
            hub.clock.advance(0.25)
        hub._queue_message("castle", Event("boot", IN_FLIGHT + 1, "gate", "hit"))
        freed.set()
        hub._loop.call(lambda: None)
        assert acknowledged == list(range(1, IN_FLIGHT + 2))

        # An acknowledgement may be lost, so a later copy gets another.
        hub._queue_message("castle", Event("boot", 1, "gate", "set"))
        hub._loop.call(lambda: None)
        assert acknowledged[IN_FLIGHT + 1 :] == [1]
