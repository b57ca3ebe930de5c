from machine.pi import CLOSED, OPEN, ready_table
from machine.players import Players

BUTTON = 27
TABLE = f"""{ready_table("one-pi")}
power = {{ sensor = "switch", pin = {BUTTON}, set_level = "high", button = "power" }}
"""
# The button counts after 3 s, and the hub may learn that from the node's next status, 5 s later.
LONGER_THAN_A_PRESS_S = 10


def test_the_tablet_and_the_button_switch_off_and_the_game_is_there_next_time(machine):
    machine.switch([BUTTON], OPEN)
    machine.use_table(TABLE)
    players = Players(machine)
    players.roll("red", 3, 3)
    players.fire("gate")

    status, answer = machine.post("/api/power", {"type": "off"})
    assert status == 200, answer
    machine.wait_until_off()

    # Something lies on the button in the box.
    machine.closed_pins.add(BUTTON)
    machine.boot()
    machine.sleep(LONGER_THAN_A_PRESS_S)
    machine.switch([BUTTON], OPEN, then_wait_s=2)
    assert (machine.state()["power"]["phase"], machine.game()["phase"]) == ("on", "paused")
    machine.act(type="resume")
    players.check_score()
    players.fire("tower-1")

    # A hub that first found the button pressed would ignore it for another minute.
    machine.run("systemctl restart battlekeep-hub")
    machine.wait_for_switches()
    machine.switch([BUTTON], CLOSED)
    machine.wait_until_off()
    machine.closed_pins.remove(BUTTON)

    machine.boot()
    machine.act(type="resume")
    players.check_score()


def test_the_hubs_own_node_is_given_no_file_to_switch_off_with(machine):
    node = machine.run("cat /proc/$(systemctl show --value --property MainPID battlekeep-node)/environ")

    assert "BATTLEKEEP_NODE=castle" in node
    assert "BATTLEKEEP_SWITCH_OFF_FILE" not in node
