from battlekeep_hub.power.button import HOLD_S, LONGEST_S, PROVEN_AFTER_S
from machine.pi import CLOSED, OPEN, ready_table
from machine.players import Players

BUTTON = 27
TABLE = f"""{ready_table("one-pi")}
power = {{ sensor = "switch", pin = {BUTTON}, set_level = "high", button = "power" }}
"""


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
    machine.sleep(LONGEST_S)
    machine.switch([BUTTON], OPEN, then_wait_s=2)
    assert (machine.state()["power"]["phase"], machine.game()["phase"]) == ("on", "paused")
    machine.act(type="resume")
    players.check_score()
    players.fire("tower-1")

    machine.sleep(PROVEN_AFTER_S + 5)
    machine.switch([BUTTON], CLOSED, then_wait_s=HOLD_S + 1)
    machine.switch([BUTTON], OPEN)
    machine.wait_until_off()

    machine.boot()
    machine.act(type="resume")
    players.check_score()


def test_the_hubs_own_node_is_given_no_file_to_switch_off_with(machine):
    node = machine.run("cat /proc/$(systemctl show --value --property MainPID battlekeep-node)/environ")

    assert "BATTLEKEEP_NODE=castle" in node
    assert "BATTLEKEEP_SWITCH_OFF_FILE" not in node
