"""Editing TOML so that its comments, layout and spelling stay as they were typed."""

import contextlib
import tomllib
from collections import Counter
from typing import Any, NamedTuple

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable, Table

from battlekeep_hub.table.syntax import comments
from battlekeep_hub.table.values import normalise_key

# In the path nodes.<node>.inputs.<input>, these places hold names. In a name, unlike a key, "-" and "_" differ.
_NAME_DEPTHS = (1, 3)


class Edit(NamedTuple):
    """Give the key at `path`, however it is spelt in the file, a value. None removes it."""

    path: tuple[str, ...]
    value: Any


def find(document: Any, path: tuple[str, ...]) -> Any:
    for depth in range(len(path)):
        if (document := document.get(_spelling(document, path, depth))) is None:
            break
    return document


def apply(edit: Edit, table: Any, depth: int = 0) -> None:
    """Make the edit in a plain dict or a tomlkit document."""
    key = _spelling(table, edit.path, depth)
    rest = edit.path[depth + 1 :]
    if rest and key in table:
        apply(edit, table[key], depth + 1)
        if isinstance(table[key], InlineTable):
            table[key] = _one_line(table[key])
    elif edit.value is None:
        table.pop(key, None)
    else:
        value = edit.value
        for missing in reversed(rest):
            value = {missing: value}
        if type(table) is dict:
            table[key] = value
        else:
            _put(table, key, _item(value, depth + _head_start(edit.path[0]), isinstance(table, InlineTable)))


def rewrite(text: str, edits: list[Edit], expected: dict[str, Any]) -> str:
    """`text` with the edits made. The result is sure to read as `expected`, and to have every comment.

    A comment that has lost its line goes to the end of the file.
    """
    written = None
    # tomlkit can fail on dotted keys and on tables split across the file, sometimes without an error.
    with contextlib.suppress(TOMLKitError, ValueError, KeyError, TypeError, AttributeError):
        document = tomlkit.parse(text)
        for edit in edits:
            apply(edit, document)
        if tomllib.loads(attempt := tomlkit.dumps(document)) == expected:
            written = attempt
    if written is None:
        written = tomlkit.dumps({key: _item(value, _head_start(key), False) for key, value in expected.items()})
    lost = Counter(comments(text)) - Counter(comments(written))
    return "\n".join([written.rstrip("\n"), *lost.elements(), ""])


def _spelling(parent: Any, path: tuple[str, ...], depth: int) -> str:
    """The key `path[depth]` as the file spells it, such as "Hold-MS" for "hold_ms"."""
    is_name = path[0] == "nodes" and depth in _NAME_DEPTHS
    typed = (key for key in parent if (key.strip().lower() if is_name else normalise_key(key)) == path[depth])
    return next(typed, path[depth])


def _put(table: Any, key: str, item: Any) -> None:
    """A new key goes above the comments that end its table, since those introduce whatever comes next."""
    body = table.value.body if isinstance(table, Table) and key not in table else []
    ending = []
    while body and body[-1][0] is None:
        ending.append(body.pop())
    table[key] = item
    body.extend(reversed(ending))


def _head_start(part: str) -> int:
    """Added to a depth, so that playset.figures.<id> gets one line, as the longer nodes.<node>.inputs.<input> does."""
    return 1 if normalise_key(part) == "playset" else 0


def _item(value: Any, depth: int, inline: bool) -> Any:
    """A value in the style of the ready files: a heading for each node, and a line for each input."""
    if not isinstance(value, dict):
        return value
    if inline or depth >= _NAME_DEPTHS[-1]:
        return _one_line({key: _item(item, depth + 1, True) for key, item in value.items()})
    only_headings = depth < 2 and bool(value) and all(isinstance(item, dict) for item in value.values())
    table = tomlkit.table(is_super_table=only_headings)
    for key, item in value.items():
        table[key] = _item(item, depth + 1, False)
    return table if only_headings else table.add(tomlkit.nl())


def _one_line(fields: Any) -> Any:
    """An evenly spaced inline table. tomlkit's own spacing goes wrong when a key is added or removed."""
    pairs = (f"{tomlkit.key(key).as_string()} = {tomlkit.item(value).as_string()}" for key, value in fields.items())
    return tomlkit.value(f"{{ {', '.join(pairs)} }}")
