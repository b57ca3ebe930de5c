"""Which version of Battlekeep this is. A node reports its own, and the hub compares the two."""

from importlib.metadata import version

VERSION = version("battlekeep")
