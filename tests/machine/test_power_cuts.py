import pytest

from machine.power_cuts import PowerCuts


def test_power_cuts_lose_nothing_and_the_game_goes_on_to_a_win(machine, pytestconfig):
    tally = PowerCuts(machine, pytestconfig.getoption("seed")).run(pytestconfig.getoption("cuts"))

    assert (tally.lost, tally.counted_twice) == (0, 0)
    assert tally.events_acknowledged
    assert tally.games_won


@pytest.mark.by_hand
def test_the_check_notices_a_journal_that_is_not_synced(own_machine):
    own_machine.run("""
        file=$(grep -rl --include='*.py' 'synchronous = FULL' /opt/battlekeep/current/venv/lib/*/*/battlekeep_hub)
        sed -i 's/synchronous = FULL/synchronous = OFF/' $file
        sync
        systemctl restart battlekeep-hub
    """)

    assert PowerCuts(own_machine).run(cuts=3).lost
