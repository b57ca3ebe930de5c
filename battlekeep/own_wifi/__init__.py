"""The table's own Wi-Fi, for a house whose network the Pi does not know.

The unit battlekeep-wifi runs this package as root, apart from the hub and the node.
It imports only the standard library.
"""

# The installer writes these two into the NetworkManager profile: see systemd/lib/wifi.sh.
PROFILE = "battlekeep"
HUB_ADDRESS = "10.42.0.1"
BROKER_PORT = 1883
