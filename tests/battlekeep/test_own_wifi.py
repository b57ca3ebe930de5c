"""When each Pi changes network. tests/machine/test_wifi.py runs the same code with the real NetworkManager."""

import pytest

from battlekeep.own_wifi.follower import Follower
from battlekeep.own_wifi.host import Host
from battlekeep.own_wifi.network import Place, Station

MINUTE = 60
TABLET = Station("tablet", uses_pi=True)
IDLE_PHONE = Station("phone")
SECOND_PI = Station("siege", uses_broker=True)


class House:
    """What one Pi's radio finds, on a clock of its own."""

    def __init__(self):
        self.now, self.at, self.joined = 0, Place.NOWHERE, []
        self.router_is_on = self.own_wifi_is_on = self.hub_answers = False
        self.left_own_wifi_at, self.scans = [], 0

    def place(self):
        return self.at

    def stations(self):
        return self.joined

    def reaches_broker(self):
        return self.hub_answers

    def sees_own_wifi(self):
        self.scans += 1
        return self.own_wifi_is_on

    def start_own_wifi(self):
        self.at = Place.OWN_WIFI

    def stop_own_wifi(self):
        self.at = Place.NOWHERE
        self.left_own_wifi_at.append(self.now)

    def join_known_wifi(self):
        if self.router_is_on:
            self.at = Place.KNOWN_NETWORK

    def run(self, role, seconds):
        for _ in range(seconds // 5):
            role.step()
            self.now += 5
        return self.at


@pytest.fixture
def house():
    return House()


@pytest.fixture
def host(house):
    return Host(house, lambda: house.now)


@pytest.fixture
def slow_router(house, host):
    """After a power cut, the Pi has made its own Wi-Fi before the router is back."""
    assert house.run(host, 30) is Place.OWN_WIFI
    house.router_is_on = True


def test_at_home_the_hubs_pi_makes_no_wifi(house, host):
    house.router_is_on = True

    assert {house.run(host, 5) for _ in range(100)} == {Place.NOWHERE, Place.KNOWN_NETWORK}


@pytest.fixture
def lost_router(house, host):
    house.at = Place.KNOWN_NETWORK
    house.run(host, 10 * MINUTE)
    house.at = Place.NOWHERE


def test_it_waits_for_a_router_that_restarts_in_mid_game(house, host, lost_router):
    assert house.run(host, 2 * MINUTE - 5) is Place.NOWHERE
    house.router_is_on = True

    assert house.run(host, 5) is Place.KNOWN_NETWORK


def test_if_the_router_stays_away_it_makes_its_own_wifi_and_a_look_does_not_wait_again(house, host, lost_router):
    house.run(host, 2 * MINUTE)

    assert {house.run(host, 5) for _ in range(3 * MINUTE // 5)} == {Place.OWN_WIFI}
    assert len(house.left_own_wifi_at) == 1


@pytest.mark.parametrize("joined", [[], [SECOND_PI]])
def test_with_nobody_but_a_second_pi_it_goes_home_in_two_minutes(house, host, slow_router, joined):
    house.joined = joined

    assert house.run(host, 2 * MINUTE) is Place.KNOWN_NETWORK


def test_a_second_pi_whose_node_is_restarting_is_still_nobody(house, host, slow_router):
    house.joined = [SECOND_PI]
    house.run(host, 10)
    house.joined = [Station(SECOND_PI.mac)]

    assert house.run(host, 2 * MINUTE) is Place.KNOWN_NETWORK


def test_it_never_drops_an_open_scoreboard_and_waits_through_a_pause(house, host, slow_router):
    house.joined = [TABLET, SECOND_PI]
    house.run(host, 300 * MINUTE)
    house.joined = [SECOND_PI]
    house.run(host, 4 * MINUTE)

    assert house.left_own_wifi_at == []
    assert house.run(host, 2 * MINUTE) is Place.KNOWN_NETWORK


def test_a_phone_that_only_joined_keeps_it_from_home_for_half_an_hour(house, host, slow_router):
    house.joined = [IDLE_PHONE]

    assert house.run(host, 29 * MINUTE) is Place.OWN_WIFI
    assert house.run(host, 2 * MINUTE) is Place.KNOWN_NETWORK


def test_in_another_house_its_wifi_comes_straight_back_and_it_looks_ever_less_often(house, host):
    house.run(host, 30)

    assert {house.run(host, 5) for _ in range(23 * MINUTE // 5)} == {Place.OWN_WIFI}
    assert [at // MINUTE for at in house.left_own_wifi_at] == [2, 6, 14, 22]


@pytest.fixture
def node_starts():
    """For each restart of the second Pi's node, whether it was sent to the table's own Wi-Fi."""
    return []


@pytest.fixture
def follower(house, tmp_path, node_starts):
    joined = tmp_path / "joined"
    return Follower(house, joined, lambda: node_starts.append(joined.exists()))


def test_a_second_pi_follows_the_hub_out_and_home_and_sits_through_a_look(house, follower, node_starts):
    house.own_wifi_is_on = True
    assert house.run(follower, 10) is Place.OWN_WIFI

    house.at, house.own_wifi_is_on = Place.NOWHERE, False
    house.run(follower, 15)
    house.own_wifi_is_on = True
    assert (house.run(follower, 10), node_starts) == (Place.OWN_WIFI, [True])

    house.at, house.own_wifi_is_on, house.router_is_on = Place.NOWHERE, False, True
    assert (house.run(follower, 10), node_starts) == (Place.KNOWN_NETWORK, [True, False])


def test_a_second_pi_leaves_the_home_network_only_for_a_hub_that_is_not_on_it(house, follower):
    house.at, house.hub_answers, house.own_wifi_is_on = Place.KNOWN_NETWORK, True, True
    assert (house.run(follower, MINUTE), house.scans) == (Place.KNOWN_NETWORK, 0)

    house.hub_answers = False
    assert house.run(follower, 5) is Place.OWN_WIFI
