"""The ready table that uses the pins of the serial port and of a HAT's EEPROM."""

import pytest

from machine.pi import OPEN, inputs_of, ready_table

BOOT_FILES = "/boot/firmware/config.txt /boot/firmware/cmdline.txt"
TABLE = ready_table("all-on-one-pi")


@pytest.fixture
def machine(machine):
    machine.run(f"cp {BOOT_FILES} /run")
    yield machine
    machine.run("cp /run/{config,cmdline}.txt /boot/firmware; rm -f /run/battlekeep-reboot-needed; sync")


def test_its_pins_are_freed_and_each_of_its_25_lines_scores(machine):
    assert "console=serial0" in machine.run(f"cat {BOOT_FILES}")

    said = machine.use_table(TABLE)

    assert "Run 'sudo reboot'" in said
    boot_settings = machine.run(f"cat {BOOT_FILES}")
    assert {"enable_uart=0", "force_eeprom_read=0", "dtparam=i2c_arm=on"} <= set(boot_settings.splitlines())
    assert "console=serial0" not in boot_settings

    inputs, scored = inputs_of(TABLE), []
    # An army's last casualty ends the game, so each army has one.
    for loser, winner in (("blue", "red"), ("red", "blue")):
        machine.new_game(options={"free_fire": True})
        machine.act(type="start")
        fallen = set()
        for spec in (spec for spec in inputs.values() if spec["figures"][0].startswith(loser)):
            # Three falls within 1.5 s would be a bump.
            machine.switch([spec["pin"]], OPEN, then_wait_s=0.8)
            fallen |= set(spec["figures"])
            machine.until(lambda: machine.fallen() == fallen, f"GPIO{spec['pin']} to score")  # noqa: B023
            scored.append(spec["pin"])
        assert machine.until(lambda: machine.game()["winner"], "the game to end") == winner
        machine.set_targets()
    assert len(set(scored)) == 25
