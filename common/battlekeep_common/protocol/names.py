"""Table and node names. They are used in topics, logins and folder names, so few characters are allowed."""

import re

from battlekeep_common.system.errors import BadInput

_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,39}")


def plain_name(typed: str, what: str) -> str:
    """The name in lower case, or BadInput. `what` is "table", "node" or "input"."""
    name = typed.strip().lower()
    if not _NAME.fullmatch(name):
        raise BadInput(
            f"{typed[:60]!r} cannot name this {what}. Use up to 40 letters, digits, '-' and '_', "
            "beginning with a letter or digit."
        )
    return name
