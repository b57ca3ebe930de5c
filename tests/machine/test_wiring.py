"""Changes of wiring, as the real lgpio and the kernel see them."""

from machine.emulator import PATIENCE_S
from machine.pi import CLOSED, OPEN, PINS
from support.screens import expect, screens

__all__ = ["screens"]

SPARE_PIN = 27


def test_teach_wiring_finds_a_switch_on_a_spare_pin_which_then_scores(machine, screens):
    machine.new_game()
    machine.switch([SPARE_PIN], CLOSED)
    tablet = screens.blank()
    # The page gives up on a request after 4 s of real time, and the emulated Pi can be far slower than a real one.
    tablet.add_init_script('Object.defineProperty(XMLHttpRequest.prototype, "timeout", { set() {} })')
    tablet.set_default_timeout(patience_ms := PATIENCE_S * 1000 / 3)
    tablet.goto(f"{machine.url}/pair?token={machine.token}")
    tablet.goto(f"{machine.url}/#/teach")
    guide = expect(tablet.locator(".teach-guide"))
    with tablet.expect_response(
        lambda answer: answer.url.endswith("/api/sensors") and f'"{SPARE_PIN}":' in answer.text()
    ):
        pass
    tablet.get_by_role("button", name="Blue's General").tap()
    guide.to_contain_text("Now trip the target of Blue's General", timeout=patience_ms)

    machine.switch([SPARE_PIN], OPEN)

    guide.to_contain_text(f"Saved: Blue's General is GPIO{SPARE_PIN} on castle", timeout=patience_ms)
    guide.to_contain_text("It reads hit now", timeout=patience_ms)
    machine.switch([SPARE_PIN], CLOSED)
    guide.to_contain_text("It reads set now", timeout=patience_ms)
    tablet.close()

    machine.red_to_fire()
    machine.switch([SPARE_PIN], OPEN)
    assert machine.until(machine.fallen, "a casualty") == {"blue-general"}


def test_a_pin_that_is_taken_out_of_the_wiring_is_free_for_other_programs(machine):
    pin = PINS["gate"]
    claim = f"cd /tmp; python3 -c 'import lgpio; lgpio.gpio_claim_input(lgpio.gpiochip_open(1), {pin})'"
    assert "GPIO busy" in machine.run(claim, status=1)

    status, answer = machine.post("/api/table", {"node": "castle", "input": "gate", "remove": True})

    assert status == 200, answer
    machine.until(lambda: "used" not in machine.line(pin), f"GPIO{pin} to be free")
    machine.run(claim)
