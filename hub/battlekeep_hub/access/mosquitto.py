"""The password file of a Mosquitto that keeps its files in the data folder, as the installer's does."""

import base64
import contextlib
import hashlib
import os
import signal
from collections.abc import Iterable
from pathlib import Path

from battlekeep_common.system.files import write_whole
from battlekeep_hub.access import logins
from battlekeep_hub.access.secrets import Secrets

# Mosquitto's own default. The passwords are random, so more rounds would protect nothing.
ROUNDS = 101
# The login with which the hub on the broker's own machine reads its log. No table can have this name.
LOG_READER = "$log"


def is_ours(data: Path) -> bool:
    return (data / "mosquitto").is_dir()


def publishes_log(data: Path) -> bool:
    """Whether the ACL in use has the log's reader."""
    try:
        return f"\nuser {LOG_READER}\n".encode() in (data / "mosquitto" / "acl").read_bytes()
    except OSError:
        return False


def share_logins(data: Path, table: str, nodes: Iterable[str]) -> None:
    """Give Mosquitto this table's logins, in place of its old ones. Other tables' lines are kept."""
    if not is_ours(data):
        return
    path, secrets = data / "mosquitto" / "passwords", Secrets(data)
    before = path.read_text("utf-8", "replace").splitlines() if path.exists() else []
    users = [table, logins.listener_of(table), *(f"{table}/{node}" for node in nodes)]
    if publishes_log(data):
        users.append(LOG_READER)
    whole = filter(_is_whole, before)
    others = [line for line in whole if logins.table_of(line.partition(":")[0]) not in (table, LOG_READER)]
    ours = [_line(user, secrets.password(user)) for user in users]
    if sorted(before) != sorted(others + ours):
        write_whole(path, "".join(f"{line}\n" for line in others + ours).encode())
        _reload(data / "mosquitto" / "pid")


def _is_whole(line: str) -> bool:
    """Mosquitto may refuse to start on a line that was cut or zeroed. Lines in other programs' forms are kept."""
    hashed, ours = line.partition(":")[2], f"$7${ROUNDS}$"
    is_cut = hashed.startswith(ours[: len(hashed)]) and not hashed.endswith("==")
    return "\0" not in line and (line.startswith("#") or not is_cut)


def _line(user: str, password: str) -> str:
    # A salt derived from the login keeps the file the same from start to start.
    salt = hashlib.sha256(f"{user}:{password}".encode()).digest()[:12]
    digest = hashlib.pbkdf2_hmac("sha512", password.encode(), salt, ROUNDS)
    return f"{user}:$7${ROUNDS}${base64.b64encode(salt).decode()}${base64.b64encode(digest).decode()}"


def _reload(pid_file: Path) -> None:
    # A Mosquitto that is not running reads the file when it starts. A stale pid may be another program's by now.
    with contextlib.suppress(FileNotFoundError, ProcessLookupError, ValueError):
        pid = int(pid_file.read_text())
        if Path(f"/proc/{pid}/comm").read_text().strip() == "mosquitto":
            os.kill(pid, signal.SIGHUP)
