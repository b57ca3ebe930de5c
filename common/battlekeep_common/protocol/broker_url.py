"""A broker's address and login, written as `mqtt[s]://[user:password@]host[:port]`."""

from dataclasses import dataclass, field
from urllib.parse import quote, unquote, urlsplit

from battlekeep_common.system.errors import BadInput


@dataclass(frozen=True)
class BrokerUrl:
    host: str
    port: int = 1883
    user: str | None = None
    password: str | None = field(default=None, repr=False)
    tls: bool = False

    @classmethod
    def parse(cls, text: str) -> "BrokerUrl":
        # The text may hold a password, so the error never repeats it.
        wrong = BadInput(
            "The broker URL must look like mqtt://user:password@host:1883, with any '/' or '@' in the user or "
            "password percent-encoded. `battlekeep pair NODE` on the hub prints a node's URL."
        )
        try:
            parts = urlsplit(text.strip())
            port = parts.port
            (parts.hostname or "").encode("idna")
        except ValueError:
            raise wrong from None
        if parts.scheme not in ("mqtt", "mqtts") or not parts.hostname or parts.path.strip("/") or port == 0:
            raise wrong
        tls = parts.scheme == "mqtts"
        user, password = (part and unquote(part) for part in (parts.username, parts.password))
        return cls(parts.hostname, port or (8883 if tls else 1883), user or None, password, tls)

    def __str__(self) -> str:
        """The URL without its login, which is safe to log."""
        return self._format("")

    def with_secret(self) -> str:
        return self._format(f"{quote(self.user, safe='')}:{quote(self.password or '', safe='')}@" if self.user else "")

    def _format(self, login: str) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{'mqtts' if self.tls else 'mqtt'}://{login}{host}:{self.port}"
