"""The data folder's secrets. Each is read again at every use, so `pair --reset` takes effect in a running hub."""

import hashlib
import hmac
import re
import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import msgspec

from battlekeep_common.protocol.broker_url import BrokerUrl
from battlekeep_common.system.files import write_whole

CODE_DIGITS = 6
NAMES = ("token", "code", "node-secret", "hub-password")
SPARE = "secrets.spare"
RETIRED_KEPT = 60
# The hub writes this once it has made its secrets.
SIGN_OF_USE = "hub.json"
# A new hub-password costs nothing, since the hub gives it to its broker itself.
WHEN_LOST = {
    "token": "The pairing token was damaged. Pair each tablet again, with the link or code from `battlekeep pair`.",
    "code": "The pairing code was damaged, so a printed one no longer works. `battlekeep pair` gives the new one.",
    "node-secret": "The nodes' passwords were damaged, so no sensor can be heard."
    " Give each node its new URL, from `battlekeep pair NODE`. Until then, score by tap.",
}


class Spare(msgspec.Struct):
    """A second copy of each secret, from which a damaged one is put back."""

    values: dict[str, str] = {}
    retired: list[str] = []
    """The hashes of earlier secrets, by which an older copy is known."""
    lost: list[str] = []
    """The secrets that had to be renewed, until the players have been told."""

    def with_value(self, name: str, value: str) -> "Spare":
        old = self.values.get(name, value)
        retired = [*self.retired, _hash(old)][-RETIRED_KEPT:] if old != value else self.retired
        return Spare(self.values | {name: value}, retired, self.lost)


class Secrets:
    def __init__(self, data: Path) -> None:
        self._data = data

    def create_missing(self) -> None:
        """Put back each secret that is missing, damaged or an older copy. One with no spare is made anew."""
        saved = spare = self._spare()
        found = {name: self._in_file(name) for name in NAMES}
        for name, value in found.items():
            kept = spare.values.get(name, "")
            # Any other whole value was put there on purpose, as by an older release's `pair --reset`.
            if kept and (kept.startswith(value) or _hash(value) in spare.retired):
                continue
            spare = spare.with_value(name, value or _new_secret(name))
            if not value and name in WHEN_LOST and any((self._data / sign).exists() for sign in (name, SIGN_OF_USE)):
                spare.lost = [*spare.lost, name]
        # The spare goes first, so that a power cut cannot hide a renewal.
        if spare != saved:
            with suppress(OSError):
                self._save(spare)
        for name, value in spare.values.items():
            if value != found[name]:
                try:
                    write_whole(self._data / name, value.encode())
                except OSError:
                    if not self._read(name):
                        raise

    def report_lost(self, tell: Callable[[str], bool]) -> None:
        """Give `tell` a sentence for each secret that had to be renewed. It returns whether it has saved that."""
        spare = self._spare()
        untold = [name for name in spare.lost if name in WHEN_LOST and not tell(WHEN_LOST[name])]
        if untold != spare.lost:
            with suppress(OSError):
                self._save(Spare(spare.values, spare.retired, untold))

    def reset(self, *, keep_nodes: bool) -> None:
        """Unpair every tablet and program and, unless `keep_nodes`, change every node's broker password."""
        for name in ("token", "code") if keep_nodes else ("token", "code", "node-secret"):
            value = _new_secret(name)
            write_whole(self._data / name, value.encode())
            try:
                self._save(self._spare().with_value(name, value))
            except OSError:
                # It still holds the old secret, which must never come back.
                (self._data / SPARE).unlink(missing_ok=True)

    @property
    def token(self) -> str:
        return self._read("token")

    @property
    def code(self) -> str:
        return self._read("code")

    def password(self, user: str) -> str:
        """The broker password of a node (`<table>/<node>`) or of the hub (`<table>`)."""
        if "/" not in user:
            return self._read("hub-password")
        secret = self._read("node-secret")
        return secret and hmac.new(secret.encode(), user.encode(), hashlib.sha256).hexdigest()[:24]

    def with_login(self, broker: BrokerUrl, user: str) -> BrokerUrl:
        return replace(broker, user=user, password=self.password(user))

    def _read(self, name: str) -> str:
        return self._in_file(name) or self._spare().values.get(name, "")

    def _in_file(self, name: str) -> str:
        """A damaged secret counts as missing, since what is left of it may be easy to guess."""
        try:
            text = (self._data / name).read_text("ascii", "replace").strip()
        except FileNotFoundError:
            return ""
        return text if _is_whole(name, text) else ""

    def _spare(self) -> Spare:
        with suppress(OSError, UnicodeError, msgspec.MsgspecError):
            spare = msgspec.json.decode((self._data / SPARE).read_bytes(), type=Spare)
            if all(name in NAMES and _is_whole(name, value) for name, value in spare.values.items()):
                return spare
        return Spare()

    def _save(self, spare: Spare) -> None:
        write_whole(self._data / SPARE, msgspec.json.encode(spare))


def _is_whole(name: str, value: str) -> bool:
    return bool(re.fullmatch(rf"\d{{{CODE_DIGITS}}}" if name == "code" else r"[\w-]{16,}", value))


def _new_secret(name: str) -> str:
    return f"{secrets.randbelow(10**CODE_DIGITS):0{CODE_DIGITS}}" if name == "code" else secrets.token_hex(16)


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()[:16]


def matches(offered: str, secret: str) -> bool:
    """Compare in constant time. A missing secret matches nothing."""
    return bool(secret) and hmac.compare_digest(offered.encode("utf-8", "replace"), secret.encode())
