"""Editing TOML so that its comments, layout and spelling stay as they were typed."""

import contextlib
import re
import tomllib
from typing import Any, NamedTuple

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable

from battlekeep_hub.table.values import fold_key

# The depths in nodes.<node>.inputs.<input> that hold a name, in which "-" and "_" differ.
_NAME_DEPTHS = (1, 3)
_STRING_OR_COMMENT = re.compile(r"""(?s:"{3}.*?"{3}|'{3}.*?'{3})|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|(#.*)""")


class Edit(NamedTuple):
    """Give the key at `path`, however it is spelt in the file, a value. None removes it."""

    path: tuple[str, ...]
    value: Any


def find(document: Any, path: tuple[str, ...]) -> Any:
    for depth in range(len(path)):
        if (document := document.get(_spelling(document, path, depth))) is None:
            break
    return document


def apply(edit: Edit, document: Any) -> None:
    """Make the edit in a plain dict or a tomlkit document."""
    parent = document
    for depth in range(len(edit.path)):
        key = _spelling(parent, edit.path, depth)
        if key not in parent or depth == len(edit.path) - 1:
            break
        parent = parent[key]
    if edit.value is None:
        parent.pop(key, None)
        return
    value = edit.value
    for missing in reversed(edit.path[depth + 1 :]):
        value = {missing: value}
    parent[key] = value if type(parent) is dict else _item(value, depth, isinstance(parent, InlineTable))


def rewrite(text: str, edits: list[Edit], expected: dict[str, Any]) -> str:
    """`text` with the edits made. The result is sure to read as `expected`, and to have every comment."""
    written = None
    # tomlkit can fail on dotted keys and on tables split across the file, even in silence.
    with contextlib.suppress(TOMLKitError, ValueError, KeyError, TypeError, AttributeError):
        document = tomlkit.parse(text)
        for edit in edits:
            apply(edit, document)
        if tomllib.loads(attempt := tomlkit.dumps(document)) == expected:
            written = attempt
    if written is None:
        written = tomlkit.dumps({key: _item(value, 0, False) for key, value in expected.items()})
    lost = _comments(text)
    for comment in _comments(written):
        if comment in lost:
            lost.remove(comment)
    return "\n".join([written.rstrip("\n"), *lost, ""])


def _spelling(parent: Any, path: tuple[str, ...], depth: int) -> str:
    is_name = path[0] == "nodes" and depth in _NAME_DEPTHS
    typed = (key for key in parent if (key.strip().lower() if is_name else fold_key(key)) == path[depth])
    return next(typed, path[depth])


def _item(value: Any, depth: int, inline: bool) -> Any:
    """A value in the style of the ready files: a heading for each node, and a line for each input."""
    if not isinstance(value, dict):
        return value
    inline = inline or depth >= _NAME_DEPTHS[-1]
    only_headings = depth < 2 and bool(value) and all(isinstance(item, dict) for item in value.values())
    table = tomlkit.inline_table() if inline else tomlkit.table(is_super_table=only_headings)
    for key, item in value.items():
        table[key] = _item(item, depth + 1, inline)
    return table


def _comments(text: str) -> list[str]:
    return [match[1].rstrip() for match in _STRING_OR_COMMENT.finditer(text) if match[1]]
