"""The data folder's secrets. Each is read again at every use, so `pair --reset` takes effect in a running hub."""

import hashlib
import hmac
import re
import secrets
from dataclasses import replace
from pathlib import Path

from battlekeep_common.protocol.broker_url import BrokerUrl
from battlekeep_common.system.files import set_aside, write_whole
from battlekeep_hub.language.text import tr

CODE_DIGITS = 6
NAMES = ("token", "code", "node-secret", "hub-password")
# The hub writes this after making its secrets. If it is there, a missing secret has been lost.
SIGN_OF_USE = "hub.json"
# A new hub-password needs no word, since the hub gives it to its broker itself.
WHEN_LOST: dict[str, str] = {
    "token": tr("The pairing token was lost. Pair each tablet again, with the link or code from `battlekeep pair`."),
    "code": tr("The pairing code was lost, so a printed one no longer works. `battlekeep pair` gives the new one."),
    "node-secret": tr(
        "The nodes' passwords were lost, so no sensor can be heard. Give each node its new URL, from "
        "`battlekeep pair NODE`. Until then, score by tap."
    ),
}


class Secrets:
    def __init__(self, data: Path) -> None:
        self._data = data

    def create_missing(self) -> list[str]:
        """Makes each secret that is missing or damaged. Returns a sentence for each that the players must act on."""
        lost = []
        for name in NAMES:
            if self._read(name):
                continue
            path = self._data / name
            if name in WHEN_LOST and (path.exists() or (self._data / SIGN_OF_USE).exists()):
                lost.append(WHEN_LOST[name])
            if path.exists():
                set_aside(path)
            self._renew(name)
        return lost

    def reset(self, *, keep_nodes: bool) -> None:
        """Unpair every tablet and program and, unless `keep_nodes`, change every node's broker password."""
        for name in ("token", "code") if keep_nodes else ("token", "code", "node-secret"):
            self._renew(name)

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
        """Empty if it is missing or damaged. What is left of a damaged secret may be easy to guess."""
        try:
            text = (self._data / name).read_text("ascii", "replace").strip()
        except FileNotFoundError:
            return ""
        return text if re.fullmatch(rf"\d{{{CODE_DIGITS}}}" if name == "code" else "[0-9a-f]{32}", text) else ""

    def _renew(self, name: str) -> None:
        value = f"{secrets.randbelow(10**CODE_DIGITS):0{CODE_DIGITS}}" if name == "code" else secrets.token_hex(16)
        write_whole(self._data / name, value.encode())


def matches(offered: str, secret: str) -> bool:
    """Compare in constant time. A missing secret matches nothing."""
    return bool(secret) and hmac.compare_digest(offered.encode("utf-8", "replace"), secret.encode())
