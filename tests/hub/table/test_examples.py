"""The manual's examples, pasted as a reader would paste them."""

import json
import re
from pathlib import Path

import pytest

from battlekeep_common.system.errors import BadInput
from battlekeep_hub.table.file import TableFile
from battlekeep_hub.table.reader import read_table, ready_table

PAGES = [Path(__file__).parents[3] / "docs" / page for page in ("table-file.md", "news.md")]
EXAMPLES = [each for page in PAGES for each in re.findall(r"(?s)```toml\n(.*?)```", page.read_text("utf-8"))]
(PLAYSET,) = (example for example in EXAMPLES if "[playset]" in example)
ADDITIONS = [example for example in EXAMPLES if example != PLAYSET]


def inputs(table):
    return {(node, name, spec) for node, specs in table.nodes.items() for name, spec in specs.items()}


def opened(folder, text):
    (folder / "table.toml").write_text(text)
    return TableFile(folder, None)


@pytest.mark.parametrize("ready", ["one-pi", "two-pis"])
def test_each_can_be_added_to_a_ready_file_and_unwires_nothing(tmp_path, ready):
    before = read_table(ready_table(ready), ready)
    # Also all of those that have a heading, at once.
    for example in [*ADDITIONS, "".join(each for each in ADDITIONS if re.search(r"(?m)^\[", each))]:
        file = opened(tmp_path, ready_table(ready).decode() + example)

        assert file.warnings() == []
        assert file.table != before
        assert inputs(file.table) >= inputs(before)


@pytest.mark.parametrize("example", ADDITIONS, ids=lambda example: example[:20])
def test_none_unwires_the_built_in_table_in_silence_as_a_file_of_its_own(tmp_path, example):
    try:
        file = opened(tmp_path, example)
    except BadInput:
        is_named = True
    else:
        is_named = file.mistake is not None

    assert is_named or inputs(file.table) == inputs(read_table(b"", ""))


def test_the_playset_is_a_whole_file(tmp_path):
    file = opened(tmp_path, PLAYSET)

    assert (list(file.table.playset.figures), file.warnings()) == (["captain", "deckhand", "admiral"], [])


def test_the_wled_flash_has_no_fade():
    (wled,) = (example for example in EXAMPLES if "webhooks.flash" in example)

    assert json.loads(read_table(wled.encode(), "").webhooks["flash"].body)["playlist"]["transition"] == 0
