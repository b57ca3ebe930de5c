"""gpiozero's lgpio pin factory, changed so that a closed pin is free for other programs.

gpiozero keeps a closed pin claimed until the whole factory closes, and has no public way to free it. So this file
uses two private attributes, `_handle` and `_number`. tests/firmware/test_pins_contract.py fails if they change.
"""

from typing import Any


def open_factory(chip: int) -> Any:
    # Imported here, because only a Pi has lgpio.
    import lgpio
    from gpiozero.pins.lgpio import LGPIOFactory, LGPIOPin

    class Pin(LGPIOPin):  # type: ignore[misc]
        def close(self) -> None:
            # The factory must forget the pin too: only a new pin object claims its line again.
            if self.factory.pins.get(self.info) is self:
                del self.factory.pins[self.info]
                super().close()
                lgpio.gpio_free(self.factory._handle, self._number)

    class Factory(LGPIOFactory):  # type: ignore[misc]
        def close(self) -> None:
            # Loop over a copy, because closing a pin removes it from `pins`.
            for pin in list(self.pins.values()):
                pin.close()
            super().close()

    factory = Factory(chip=chip)
    factory.pin_class = Pin
    return factory
