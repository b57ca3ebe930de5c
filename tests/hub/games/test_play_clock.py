from battlekeep_hub.games.play_clock import HubWasOff, PlayClock

PAUSED_ONCE = PlayClock().started(1000).stopped(4000).started(10_000)


def test_a_pause_does_not_count():
    assert [PAUSED_ONCE.elapsed_ms(at) for at in (0, 2000, 7000, 12_000)] == [0, 1000, 3000, 5000]
    assert [PAUSED_ONCE.in_play_at(at) for at in (0, 2000, 7000, 12_000)] == [False, True, False, True]
    assert PAUSED_ONCE.as_json(60_000) == {"running": True, "elapsed_ms": 3000, "since": 10_000, "limit_ms": 60_000}


def test_it_says_when_it_reaches_a_limit():
    assert [PAUSED_ONCE.reaches(limit_ms) for limit_ms in (500, 5000)] == [1500, 12_000]
    assert PAUSED_ONCE.stopped(11_000).reaches(5000) is None


def test_it_can_be_stopped_in_the_past():
    assert PAUSED_ONCE.stopped(2500).as_json() == {
        "running": False,
        "elapsed_ms": 1500,
        "since": None,
        "limit_ms": None,
    }


def test_time_while_the_hub_was_off_does_not_count():
    clock = PAUSED_ONCE.without(HubWasOff(11_000, 50_000))
    assert (clock.elapsed_ms(30_000), clock.elapsed_ms(51_000), clock.reaches(5000)) == (4000, 5000, 51_000)
    assert clock.in_play_at(30_000)
    stopped = PAUSED_ONCE.stopped(10_500)
    assert stopped.without(HubWasOff(11_000, 50_000)) == stopped


def test_play_that_went_on_while_the_hub_was_off_counts_in_any_order():
    clock = PAUSED_ONCE.without(HubWasOff(11_000, 50_000))
    for first, second in ((20_000, 30_000), (30_000, 20_000)):
        played = clock.played_at(first).played_at(second)
        assert (played.elapsed_ms(20_000), played.elapsed_ms(51_000)) == (13_000, 24_000)
    assert clock.played_at(7000) == clock
