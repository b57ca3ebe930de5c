"""A webhook's URL or body may be its password, and nothing shows whether it is. So a backup has neither."""

import re
import tomllib

import msgspec

from battlekeep_hub.table.model import Webhook
from battlekeep_hub.table.reader import read_table
from battlekeep_hub.table.syntax import comments, text_of
from battlekeep_hub.table.values import normalise_key

LEFT_OUT = "# The backup left out the webhook"
_COMMENTED_OUT_WEBHOOK = re.compile(r"""\b(url|body)\s*=\s*["']""", re.IGNORECASE)


def without_webhooks(table: bytes) -> tuple[bytes, list[str]]:
    """A valid table file with a comment in place of each webhook, and their names. Other files come back unchanged."""
    webhooks = read_table(table, "The table file").webhooks
    text = text_of(table)
    old_lines = [comment for comment in comments(text) if _COMMENTED_OUT_WEBHOOK.search(comment)]
    if not (webhooks or old_lines):
        return table, []
    for comment in sorted(old_lines, key=len, reverse=True):
        text = text.replace(comment, f"{LEFT_OUT} that was in this comment.")
    text = _with_section(text, {})
    for name, webhook in webhooks.items():
        text += f"{LEFT_OUT} {name}, which was on {webhook.side or 'any'} {webhook.on}.\n"
    return text.encode(), list(webhooks)


def with_webhooks(table: bytes, webhooks: dict[str, Webhook]) -> bytes:
    """A backup's table file, with these webhooks in it."""
    lines = text_of(table).splitlines(keepends=True)
    put_back = tuple(f"{LEFT_OUT} {name}," for name in webhooks)
    return _with_section("".join(line for line in lines if not line.startswith(put_back)), webhooks).encode()


def _with_section(text: str, webhooks: dict[str, Webhook]) -> str:
    # tomlkit is slow to import, and most tables have no webhook.
    from battlekeep_hub.table.editing import Edit, rewrite

    section = {
        name: {key: value for key, value in msgspec.structs.asdict(webhook).items() if value is not None}
        for name, webhook in webhooks.items()
    }
    expected = {key: value for key, value in tomllib.loads(text).items() if normalise_key(key) != "webhooks"}
    edits = [Edit(("webhooks",), None)]
    if section:
        expected["webhooks"] = section
        edits.append(Edit(("webhooks",), section))
    return rewrite(text, edits, expected)
