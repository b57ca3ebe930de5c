"""The data folder's secrets. Each is read again at every use, so `pair --reset` takes effect in a running hub."""

import hashlib
import hmac
import re
import secrets
from dataclasses import replace
from pathlib import Path

from battlekeep_common.protocol.broker_url import BrokerUrl
from battlekeep_common.system.files import write_whole

CODE_DIGITS = 6


class Secrets:
    def __init__(self, data: Path) -> None:
        self._data = data

    def create_missing(self) -> None:
        for name in ("token", "code", "node-secret", "hub-password"):
            if not self._read(name):
                self._renew(name)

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
        """A damaged secret counts as missing, since what is left of it may be easy to guess."""
        try:
            text = (self._data / name).read_text("ascii", "replace").strip()
        except FileNotFoundError:
            return ""
        return text if re.fullmatch(rf"\d{{{CODE_DIGITS}}}" if name == "code" else r"[\w-]{16,}", text) else ""

    def _renew(self, name: str) -> None:
        value = f"{secrets.randbelow(10**CODE_DIGITS):0{CODE_DIGITS}}" if name == "code" else secrets.token_hex(16)
        write_whole(self._data / name, value.encode())


def matches(offered: str, secret: str) -> bool:
    """Compare in constant time. A missing secret matches nothing."""
    return bool(secret) and hmac.compare_digest(offered.encode("utf-8", "replace"), secret.encode())
