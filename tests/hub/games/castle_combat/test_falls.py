"""Rules 1 to 3: who falls is down, who is put straight back stands again, and who is put back later is asked about."""

import pytest

from battlekeep_common.protocol.wiring import InputSpec

GATE = {"blue-gate"}


def verdict(table, figure):
    shown = table.view["figures"][figure]
    asked = any(figure in figures for _, figures in table.asked)
    return " ".join(["stands" if shown["standing"] else "down", *["unsure"] * shown["unsure"], *["asked"] * asked])


def near_a_hand(table, name):
    table.trip("castle-guard", name)
    table.set("castle-guard")


def in_a_bump(table, name):
    table.trip(name, "tower-1", "tower-2")


def cleanly(table, name):
    table.trip(name)


def at_no_known_time(table, name):
    table.trip(name, ago=None)


def found_down(table, name):
    table.survey({name: "hit"})


@pytest.mark.parametrize("falls", [cleanly, near_a_hand, in_a_bump, at_no_known_time, found_down])
def test_who_falls_is_down_at_once_with_no_question(firing, falls):
    falls(firing, "gate")

    assert (verdict(firing, "blue-gate"), firing.asked) == ("down", [])


@pytest.mark.parametrize(
    ("falls", "name", "after", "then"),
    [
        (cleanly, "gate", 0.9, "down"),
        (cleanly, "gate", 1.1, "stands unsure"),
        (cleanly, "gate", 11.9, "stands unsure"),
        (cleanly, "gate", 12.1, "down unsure asked"),
        (cleanly, "gate", 44.9, "down unsure asked"),
        (cleanly, "gate", 45.1, "down unsure"),
        (cleanly, "blue-walker-1", 0.5, "stands unsure"),
        (cleanly, "blue-walker-1", 5.9, "stands unsure"),
        (cleanly, "blue-walker-1", 6.1, "down unsure asked"),
        (near_a_hand, "gate", 0.9, "down"),
        (in_a_bump, "gate", 0.9, "stands"),
        (near_a_hand, "blue-walker-1", 5.9, "stands"),
        (near_a_hand, "blue-walker-1", 44.9, "stands unsure"),
        *(
            (falls, "gate", after, then)
            for falls in (near_a_hand, in_a_bump, at_no_known_time, found_down)
            for after, then in [
                (44.9, "stands"),
                (45.1, "down unsure asked"),
                (199.9, "down unsure asked"),
                (200.1, "down unsure"),
            ]
        ),
    ],
)
def test_what_a_put_back_means_depends_on_how_he_fell_and_how_long_he_lay(firing, falls, name, after, then):
    falls(firing, name)
    firing.put_back(name, after=after)

    assert verdict(firing, firing.wiring[name][1].figures[0]) == then


def test_he_stands_again_only_once_he_has_stayed_set_and_his_point_comes_back(firing):
    firing.trip("gate")
    firing.wait(4)
    firing.set("gate")
    firing.wait(2.9)
    assert (firing.down, firing.points) == (GATE, 4)

    firing.wait(0.5)
    assert (firing.down, firing.points, firing.spoken[-1]) == (set(), 5, "Blue's gate soldier is back up!")
    assert firing.rows["gate"].startswith("Not counted.")


def test_a_put_back_that_slips_is_part_of_the_same_fall(firing):
    firing.trip("gate")
    firing.wait(8)
    firing.set("gate")
    firing.wait(2)
    firing.trip("gate")
    firing.put_back("gate", after=4)

    assert (verdict(firing, "blue-gate"), firing.points) == ("down unsure asked", 4)


def test_a_walker_gets_five_seconds_in_his_own_turn_for_each_step(firing):
    for _ in range(3):
        firing.trip("red-walker-1")
        firing.wait(4.9)
        assert (firing.down, firing.view["set_again"]) == (set(), [])
        firing.set("red-walker-1")
        firing.wait(1)
    firing.trip("red-walker-1")
    firing.wait(5.5)

    assert (firing.down, firing.view["turn"], firing.points) == ({"red-walker-1"}, "red", 5)


@pytest.mark.parametrize(("answer", "then", "points"), [("count", "down", 4), ("ignore", "stands", 5)])
def test_an_answer_is_final_for_that_fall(firing, answer, then, points):
    firing.trip("keep-ledge")
    firing.put_back("keep-ledge", after=30)
    assert firing.asked == [("put-back", {"blue-ledge-1", "blue-ledge-2"})]
    firing.answer(answer)
    firing.trip("castle-guard", ago=33.5)
    firing.wait(300)

    assert (verdict(firing, "blue-ledge-2"), firing.points) == (then, points)


@pytest.mark.parametrize("after", [30, 100])
def test_a_target_that_was_put_back_late_and_goes_off_again_is_a_new_hit(firing, after):
    firing.trip("gate")
    firing.put_back("gate", after=after)
    firing.trip("gate")

    assert (verdict(firing, "blue-gate"), firing.points) == ("down", 3)


def test_a_walker_who_falls_again_was_being_carried_off(firing):
    firing.trip("blue-walker-1")
    firing.put_back("blue-walker-1", after=10)
    assert firing.asked
    firing.trip("blue-walker-1")

    assert (firing.down, firing.asked, firing.points) == ({"blue-walker-1"}, [], 4)


@pytest.mark.parametrize("after", [5, 100])
@pytest.mark.parametrize(("tap", "then"), [("remove", "down"), ("restore", "stands")])
def test_a_tap_settles_an_unsure_figure_either_way(firing, after, tap, then):
    firing.trip("gate")
    firing.put_back("gate", after=after)
    assert "blue-gate" in firing.view["can"][tap]
    firing.tap(tap, figure="blue-gate")

    assert verdict(firing, "blue-gate") == then


def test_a_fall_in_a_pause_is_no_hit(firing):
    firing.tap("pause")
    firing.trip("gate")
    firing.survey({"tower-1": "hit"})
    firing.tap("resume")
    firing.survey()
    assert (firing.down, firing.view["set_again"]) == (set(), ["blue-tower-1", "blue-gate"])

    firing.set("gate")
    firing.trip("gate")
    assert firing.down == GATE


def test_a_casualty_who_is_found_set_after_an_outage_is_unsure(firing):
    firing.trip("gate")
    firing.wait(2)
    firing.survey({"gate": "set"})
    firing.wait(5)

    assert verdict(firing, "blue-gate") == "down unsure"


def test_a_late_guard_makes_an_earlier_fall_doubtful(firing):
    firing.trip("gate")
    firing.put_back("gate", after=20)
    firing.trip("castle-guard", ago=24)

    assert verdict(firing, "blue-gate") == "stands"


def test_the_whole_wall_is_one_place_and_so_no_bump(firing):
    firing.trip("wall-left", "wall-middle", "wall-right", "gate")
    firing.put_back("gate", after=20)

    assert (verdict(firing, "blue-gate"), firing.points) == ("down unsure asked", 4)


def test_a_switch_that_is_only_struck_never_puts_anybody_back(table):
    table.wiring["gate"] = "castle", InputSpec(sensor="switch", figures=("blue-gate",), set_level="high", hold_ms=2)
    table.start()
    table.trip("gate")
    table.put_back("gate", after=5)

    assert verdict(table, "blue-gate") == "down"


def test_a_figure_with_two_sensors_is_put_back_when_both_are_set(table):
    table.wiring["gate-tilt"] = "castle", InputSpec(sensor="tilt", figures=("blue-gate",))
    table.start()
    table.trip("gate", "gate-tilt")
    table.put_back("gate", after=2)
    assert table.down == GATE

    table.put_back("gate-tilt", after=2)
    assert table.down == set()


def test_a_casualty_stays_down_when_his_input_is_renamed(firing):
    firing.trip("gate")
    firing.wiring["door"] = firing.wiring.pop("gate")
    firing.wait(5)
    firing.survey({"door": "hit"})
    firing.put_back("door", after=300)

    assert firing.down == GATE


def test_the_table_files_times_are_used(table):
    table.table_file["referee"] = {"put_back_ms": 30_000}
    table.start()
    table.trip("gate")
    table.put_back("gate", after=25)

    assert table.down == set()


def test_changes_in_the_same_millisecond_keep_the_order_that_their_node_gave(firing):
    firing.event_at("gate", "set", firing.now)
    firing.event_at("gate", "hit", firing.now)
    firing.wait(10)

    assert verdict(firing, "blue-gate") == "down"
