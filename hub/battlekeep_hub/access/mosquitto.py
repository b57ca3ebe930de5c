"""The passwords and access rules of a Mosquitto that keeps its files in the data folder, as the installer's does."""

import base64
import contextlib
import hashlib
import os
import re
import signal
from collections.abc import Iterable
from pathlib import Path

from battlekeep_common.system.files import write_whole
from battlekeep_hub.access import logins
from battlekeep_hub.access.secrets import Secrets

# Mosquitto 2.0's own default. The passwords are random, so more rounds would protect nothing.
ROUNDS = 101
PASSWORD_LINE = re.compile(r"^([a-z0-9][a-z0-9/_-]*):(\$\S+)", re.MULTILINE)


def is_ours(data: Path) -> bool:
    return (data / "mosquitto").is_dir()


def share_logins(data: Path, table: str, nodes: Iterable[str]) -> None:
    """Give Mosquitto this table's logins, in place of its old ones. Other tables' logins are kept."""
    if not is_ours(data):
        return
    folder, secrets = data / "mosquitto", Secrets(data)
    known = PASSWORD_LINE.findall(_read(folder / "passwords"))
    hashes = {user: hashed for user, hashed in known if logins.table_of(user) != table}
    for user in (table, logins.listener_of(table), *(f"{table}/{node}" for node in nodes)):
        hashes[user] = _hash(user, secrets.password(user))
    wanted = {
        folder / "acl": "".join(map(_rules, hashes)),
        folder / "passwords": "".join(f"{user}:{hashed}\n" for user, hashed in hashes.items()),
    }
    for path, text in wanted.items():
        if _read(path) != text:
            write_whole(path, text.encode())
    # Even if nothing was written: somebody may have changed another table's passwords by hand.
    _reload(folder / "pid")


def _read(path: Path) -> str:
    return path.read_text("utf-8", "replace") if path.exists() else ""


def _rules(user: str) -> str:
    """Each login needs a block of its own: Mosquitto 2.1 applies no `pattern` to a login that holds a slash."""
    lines = [f"user {user}"]
    lines += (f"topic read {topic}" for topic in logins.readable(user))
    lines += (f"topic write {topic}" for topic in logins.writable(user))
    return "\n".join(lines) + "\n\n"


def _hash(user: str, password: str) -> str:
    # A salt derived from the login keeps the file the same from start to start.
    salt = hashlib.sha256(f"{user}:{password}".encode()).digest()[:12]
    digest = hashlib.pbkdf2_hmac("sha512", password.encode(), salt, ROUNDS)
    return f"$7${ROUNDS}${base64.b64encode(salt).decode()}${base64.b64encode(digest).decode()}"


def _reload(pid_file: Path) -> None:
    # A Mosquitto that is not running reads the files when it starts. A stale pid may be another program's by now.
    with contextlib.suppress(FileNotFoundError, ProcessLookupError, ValueError):
        pid = int(pid_file.read_text())
        if Path(f"/proc/{pid}/comm").read_text().strip() == "mosquitto":
            os.kill(pid, signal.SIGHUP)
