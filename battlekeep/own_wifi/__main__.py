"""`python -m battlekeep.own_wifi`, as the unit battlekeep-wifi runs it."""

import logging
import subprocess
import time
from pathlib import Path

from battlekeep.own_wifi.follower import Follower
from battlekeep.own_wifi.host import Host
from battlekeep.own_wifi.network import Network, NetworkError

HUB_UNIT = Path("/etc/systemd/system/battlekeep-hub.service")
# While this file exists, systemd/bin/start-node gives the node the hub's address on the table's own Wi-Fi.
JOINED_FILE = Path("/run/battlekeep-wifi/joined")
STEP_S = 5

log = logging.getLogger(__name__)


def restart_node() -> None:
    subprocess.run(["systemctl", "--no-block", "try-restart", "battlekeep-node.service"], check=False)


def main() -> None:
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    role = Host(Network(), time.monotonic) if HUB_UNIT.exists() else Follower(Network(), JOINED_FILE, restart_node)
    last_error = ""
    while True:
        try:
            role.step()
            last_error = ""
        except NetworkError as error:
            if str(error) != last_error:
                log.warning("%s", error)
            last_error = str(error)
        time.sleep(STEP_S)


if __name__ == "__main__":
    main()
