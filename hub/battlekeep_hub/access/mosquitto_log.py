"""Follows the log that the installer's Mosquitto publishes, to tell the tablet of its troubles.

The log does not say whose login was refused, nor that a message was, so the tablet learns less than from the embedded
broker. A line that is not understood is ignored.
"""

import re

from battlekeep_common.protocol.broker_url import BrokerUrl
from battlekeep_common.protocol.connection import Connection
from battlekeep_hub.access import logins
from battlekeep_hub.access.troubles import BrokerTroubles

LOG_TOPICS = "$SYS/broker/log/#"
MOST_CLIENTS_REMEMBERED = 256


class MosquittoLog:
    def __init__(self, url: BrokerUrl, table: str, troubles: BrokerTroubles) -> None:
        self.connection = Connection(url, [LOG_TOPICS], self._received, lambda _connected: None)
        self._table = table
        self._troubles = troubles
        self._users: dict[str, str] = {}
        """The login of each client id."""
        self._taken_id: str | None = None

    def _received(self, topic: str, payload: bytes) -> None:
        line = payload.decode(errors="replace")
        if topic.endswith("/M/subscribe"):
            if (found := re.fullmatch(r"(.*?) [012] (.*)", line)) and (user := self._our_user(found[1])):
                self._troubles.subscribed(user, found[2])
        elif found := re.fullmatch(r"Client (.*) already connected, closing old connection\.", line):
            self._taken_id = found[1]
        elif found := re.fullmatch(r"New client connected from \S+ as (.*) \(p\d, c\d, k\d+, u'(.*)'\)\.", line):
            self._connected(found[1], found[2])
        elif re.fullmatch(r"Client .* disconnected(, |: )not authorised\.", line):
            self._troubles.refused("", "")
        elif line.startswith("Invalid protocol "):
            self._troubles.unserved_protocol("")
        elif (
            found := re.fullmatch(r"Client (.*) disconnected(?: due to|:) (oversize|malformed|protocol) .*", line)
        ) and (user := self._our_user(found[1])):
            what = "a packet that is too large" if found[2] == "oversize" else "a packet that breaks MQTT's rules"
            self._troubles.broke_protocol(user, what)

    def _connected(self, client_id: str, user: str) -> None:
        older_user = self._users.pop(client_id, user)
        self._users[client_id] = user
        if len(self._users) > MOST_CLIENTS_REMEMBERED:
            del self._users[next(iter(self._users))]
        self._troubles.logged_in(user, "")
        if client_id == self._taken_id and self._table in (logins.table_of(user), logins.table_of(older_user)):
            self._troubles.took_over(client_id, older_user, user)
        self._taken_id = None

    def _our_user(self, client_id: str) -> str | None:
        user = self._users.get(client_id, "")
        return user if logins.table_of(user) == self._table else None
