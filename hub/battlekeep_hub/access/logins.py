"""The broker's logins, and the topics that each may use. `systemd/mosquitto.acl` says the same to Mosquitto.

The hub logs in as `<table>`, and a node as `<table>/<node>`. A listener logs in under the name of the one topic that
it may read. That name has three slashes, so no table or node can have it, and one Mosquitto rule serves every table.
"""

import re

ROOT = "battlekeep/v1"
NODE_LEAVES, HUB_LEAVES = ("event", "status"), ("ack", "config", "command")


def listener_of(table: str) -> str:
    return f"{ROOT}/{table}/news"


def table_of(user: str) -> str:
    listener = re.fullmatch(listener_of("([^/]+)"), user)
    return listener[1] if listener else user.partition("/")[0]


def node_of(user: str) -> str | None:
    return user.partition("/")[2] if user.count("/") == 1 else None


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
