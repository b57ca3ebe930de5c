"""What has lately gone wrong at the broker, in words for the tablet. A board has no screen to say it on.

Anybody on the network can see these, and can try to log in. So they never repeat what a refused client sent.
"""

import logging
import re
import threading
from collections.abc import Callable, Collection
from dataclasses import dataclass
from urllib.parse import unquote

from battlekeep_common.system.clock import Clock
from battlekeep_hub.access import logins

log = logging.getLogger(__name__)

SHOWN_FOR_S = 60.0
TEXT_STAYS_S = 10.0
MOST_KEPT = 32
MOST_SHOWN = 3
# What a passing stranger or one reset can also cause is shown only when it has happened this often.
REPEATED = 3
OUR_CLIENT_ID = re.compile("battlekeep[0-9a-f]{12}")


@dataclass
class Trouble:
    text: str
    last_at: float
    times_to_go: int


class BrokerTroubles:
    """Either broker reports here, from any thread. An `address` is empty if the broker does not give it."""

    def __init__(self, table: str, nodes: Callable[[], Collection[str]], clock: Clock) -> None:
        self._table = table
        self._nodes = nodes
        self._clock = clock
        self._troubles: dict[tuple[str, str], Trouble] = {}
        """By code, and by whom it is about."""
        self._lock = threading.Lock()

    def problems(self) -> list[tuple[str, str]]:
        with self._lock:
            self._forget_old()
            shown = [(code, one.text) for (code, _), one in self._troubles.items() if one.times_to_go <= 0]
        return shown[-MOST_SHOWN:]

    def logged_in(self, user: str, address: str) -> None:
        """The board may have been mended. If its topics are still wrong, it soon shows that again."""
        with self._lock:
            for code in ("broker-login", "broker-protocol", "broker-topic"):
                for about in (user, address):
                    self._troubles.pop((code, about), None)

    def refused(self, user: str, address: str) -> None:
        known = (logins.listener_of(self._table), *(f"{self._table}/{node}" for node in self._nodes()))
        meant = next((name for name in known if name in (unquote(user), f"{self._table}/{user}")), None)
        if meant is None:
            text = (
                f"{_device(address)} keeps trying the broker with a wrong user name or password. "
                "`battlekeep pair NODE` prints a node's login."
            )
            self._add("broker-login", address, text, REPEATED)
        elif meant != user:
            self._add("broker-login", meant, f"{_who(meant)} has a wrong user name. It must be exactly {meant}.")
        else:
            command = f"battlekeep pair {logins.node_of(user) or '--listener'}"
            self._add("broker-login", user, f"{_who(user)} has a wrong password. `{command}` prints the right one.")

    def unserved_protocol(self, address: str) -> None:
        text = f"{_device(address)} speaks a version of MQTT that the broker does not. Set it to 3.1.1."
        self._add("broker-protocol", address, text)

    def tried_tls(self, address: str) -> None:
        text = f"{_device(address)} keeps trying TLS, which the broker does not speak. Set it to plain MQTT."
        self._add("broker-protocol", address, text, REPEATED)

    def broke_protocol(self, user: str, what_it_sent: str) -> None:
        self._add("broker-packet", user, f"{_who(user)} was cut off by the broker, because it sent {what_it_sent}.")

    def too_many_connections(self, user: str, most: int) -> None:
        text = (
            f"{_who(user)} has reached the limit of {most} connections for one login, so the quietest was closed. "
            "A board should keep one client id, and close its old connection."
        )
        self._add("broker-limit", user, text)

    def took_over(self, client_id: str, older_user: str, user: str, older_was_live: bool = False) -> None:
        """A client has logged in with the id of one that was still connected."""
        shared = f"the same MQTT client id, {_quoted(client_id)}, so each cuts the other off. Give each its own."
        if older_user != user:
            first, second = sorted((older_user, user))
            self._add("broker-client-id", client_id, f"{_who(first)} and {_who(second).lower()} have {shared}")
        # Battlekeep's own ids are random, so one that comes twice is the same program on poor Wi-Fi.
        elif not OUR_CLIENT_ID.fullmatch(client_id):
            text = f"{_who(user)} keeps restarting, or else two boards have its login and {shared}"
            self._add("broker-client-id", client_id, text, 1 if older_was_live else REPEATED)

    def may_not_publish(self, user: str, topic: str) -> None:
        self._wrong_topic(user, topic, "publish on", "event and …/status")

    def subscribed(self, user: str, topic_filter: str) -> None:
        if not logins.may_read(user, topic_filter):
            self._wrong_topic(user, topic_filter, "read", "ack, …/config and …/command")
        elif logins.node_of(user):
            with self._lock:
                self._troubles.pop(("broker-subscription", user), None)

    def not_subscribed(self, user: str) -> None:
        """A node has asked for its old session, has not got one, and goes on as if it had. umqtt.robust does this."""
        text = f"{_who(user)} hears no acknowledgements. It must subscribe again each time that it connects."
        self._add("broker-subscription", user, text, REPEATED)

    def _wrong_topic(self, user: str, topic: str, verb: str, leaves: str) -> None:
        text = f"{_who(user)} may not {verb} {_quoted(topic)}."
        if logins.node_of(user):
            self._add("broker-topic", user, f"{text} It may {verb} {logins.ROOT}/{user}/{leaves}.")
        # A lamp or a home automation program has topics of its own, which it tries on any broker.
        elif user != self._table and "battlekeep" in topic.lower():
            self._add("broker-topic", user, f"{text} It may only read {user}.")

    def _add(self, code: str, about: str, text: str, times: int = 1) -> None:
        with self._lock:
            self._forget_old()
            now, trouble = self._clock.now(), self._troubles.get((code, about))
            if trouble is None or trouble.text != text:
                # Two mistakes that take turns must not make a banner flicker, or fill the log.
                if trouble and trouble.times_to_go <= 0 and now - trouble.last_at < TEXT_STAYS_S:
                    return
                trouble = self._troubles[code, about] = Trouble(text, now, REPEATED)
            was_shown = trouble.times_to_go <= 0
            trouble.last_at, trouble.times_to_go = now, min(trouble.times_to_go, times) - 1
            is_new = trouble.times_to_go <= 0 and not was_shown
            if len(self._troubles) > MOST_KEPT:
                del self._troubles[min(self._troubles, key=lambda key: self._troubles[key].last_at)]
        if is_new:
            log.warning("%s", text)

    def _forget_old(self) -> None:
        now = self._clock.now()
        self._troubles = {key: one for key, one in self._troubles.items() if 0 <= now - one.last_at < SHOWN_FOR_S}


def _who(user: str) -> str:
    if node := logins.node_of(user):
        return f"Node {node}"
    return "A listener" if "/" in user else "A hub"


def _device(address: str) -> str:
    return f"The device at {address}" if address else "A device"


def _quoted(text: str) -> str:
    return repr(text[:100])
