"""`battlekeep doctor`, from the login user's shell."""


def findings(machine, flags="", status=0):
    """Its lines, with single spaces."""
    said = machine.run_as_parent(f"battlekeep doctor {flags}", status=status)
    return "\n".join(" ".join(line.split()) for line in said.splitlines())


def test_it_finds_nothing_to_mend_on_a_new_install(machine):
    said = findings(machine)

    assert "ok Machine: Raspberry Pi Zero 2 W" in said
    assert "ok Groups: battlekeep is in gpio" in said
    assert "ok Pins: lgpio on gpiochip1 (pinctrl-bcm2835)" in said
    assert "ok I²C: Bus 1 is on" in said
    assert "accepts the password of table" in said
    assert "Nothing to mend" in said


def test_it_names_the_user_who_may_not_open_the_pins_and_notices_a_stopped_broker(machine):
    machine.run("gpasswd --delete battlekeep gpio; systemctl stop battlekeep-broker")
    try:
        said = findings(machine, status=1)
    finally:
        machine.run("gpasswd --add battlekeep gpio; systemctl start battlekeep-broker; sync")

    assert "FAIL Pins" in said
    assert "sudo adduser battlekeep gpio" in said
    assert "$USER" not in said
    assert "FAIL Broker" in said


def test_it_accepts_the_rpi_lgpio_that_raspberry_pi_os_ships_as_rpi_gpio(machine):
    assert "ok Pins: rpi-lgpio" in findings(machine, "--pins rpigpio")
