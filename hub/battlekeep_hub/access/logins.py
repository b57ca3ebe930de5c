"""The broker's logins, and the topics that each may use. `mosquitto.py` writes the same rules for Mosquitto.

The hub logs in as `<table>`, and a node as `<table>/<node>`. A listener logs in under the name of the one topic that
it may read. That name has three slashes, so no table or node can have it.
"""

import re
from itertools import zip_longest

ROOT = "battlekeep/v1"
NODE_LEAVES, HUB_LEAVES = ("event", "status"), ("ack", "config", "command")


def listener_of(table: str) -> str:
    return f"{ROOT}/{table}/news"


def table_of(user: str) -> str:
    listener = re.fullmatch(listener_of("([^/]+)"), user)
    return listener[1] if listener else user.partition("/")[0]


def node_of(user: str) -> str | None:
    return user.partition("/")[2] if user.count("/") == 1 else None


def may_publish(user: str, topic: str) -> bool:
    return any(_overlap(allowed, topic) for allowed in writable(user))


def may_read(user: str, topic_or_filter: str) -> bool:
    """Whether this login may read the topic, or any of those that the filter stands for."""
    return any(_overlap(allowed, topic_or_filter) for allowed in readable(user))


def _overlap(allowed: str, wanted: str) -> bool:
    for ours, theirs in zip_longest(allowed.split("/"), wanted.split("/")):
        if theirs == "#":
            return True
        if ours is None or theirs is None or (ours != theirs and "+" not in (ours, theirs)):
            return False
    return True


def writable(user: str) -> tuple[str, ...]:
    """Topic filters for all that this login may publish, its last will included."""
    if "/" not in user:
        return (*(f"{ROOT}/{user}/+/{leaf}" for leaf in HUB_LEAVES), listener_of(user))
    return tuple(f"{ROOT}/{user}/{leaf}" for leaf in NODE_LEAVES) if node_of(user) else ()


def readable(user: str) -> tuple[str, ...]:
    """Topic filters for all that this login may be sent."""
    if "/" not in user:
        return tuple(f"{ROOT}/{user}/+/{leaf}" for leaf in NODE_LEAVES)
    return tuple(f"{ROOT}/{user}/{leaf}" for leaf in HUB_LEAVES) if node_of(user) else (user,)
