# Fill this in, and copy it to the board beside main.py. docs/other-boards.md gives the steps.

WIFI_NAME = "your network"
WIFI_PASSWORD = "its password"

HUB = "192.168.1.20"  # The hub's address in figures. While a board looks a name up, it cannot watch its pins.
PORT = 1883
TABLE = "table"
NODE = "pico"
PASSWORD = "from `battlekeep pair pico`"

# Each input's name in the table file, and its GPIO. A switch joins that pin to ground while its target is set.
# On an ESP32, 34 to 39 cannot be used, because they have no pull-up.
PINS = {"gate": 18, "tower-1": 19}
HIT_AFTER_MS = 10
SET_AFTER_MS = 300
