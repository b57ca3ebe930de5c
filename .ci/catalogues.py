"""Brings each language's .po file up to date with the messages in the source. Run it with `make catalogues`.

A language's code as an argument, such as `it`, begins a file for that language.
"""

import ast
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from babel import Locale
from babel.messages.catalog import Catalog
from babel.messages.pofile import read_po, write_po

ROOT = Path(__file__).parent.parent
FOLDER = ROOT / "hub/battlekeep_hub/language"
SOURCES = ("hub", "dashboard", "battlekeep")
HEADER = """\
# Battlekeep's tablet in {language}.
# These translations are a language model's. No native speaker has read them.
# Keep each {{placeholder}}. Write {{Figure}} for {{figure}} to give its first letter a capital."""

# Babel's own extractors miss a marker that is among the values of another, so the two below take their place.
_STRING = r'"(?:[^"\\]|\\.)*"'
_CALL = re.compile(rf"\btr(Plural|Context|_context)?\(\s*({_STRING})(?:,\s*({_STRING}))?")

Call = tuple[str, list[str]]
"""Which marker it is ("", "plural" or "context"), and the strings that it begins with."""


def calls_in_page(source: str) -> Iterator[Call]:
    for kind, *strings in _CALL.findall(source):
        yield kind.strip("_").lower(), [json.loads(string) for string in strings if string]


def calls_in_python(source: str) -> Iterator[Call]:
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Call(ast.Name("tr" | "tr_plural" | "tr_context" as marker), arguments):
                if not all(isinstance(argument, ast.Constant) for argument in arguments[:2]):
                    raise ValueError(f"Write the message out in full: {ast.unparse(node)}")
                yield marker[3:], [ast.literal_eval(argument) for argument in arguments[:2]]


def extract() -> Catalog:
    found = Catalog()
    readers = {".py": calls_in_python, ".js": calls_in_page, ".html": calls_in_page}
    for path in sorted(path for source in SOURCES for path in (ROOT / source).rglob("*") if path.suffix in readers):
        # Without line numbers, so that the files change only when a message does.
        where = [(path.relative_to(ROOT).as_posix(), 0)]
        for kind, strings in readers[path.suffix](path.read_text("utf-8")):
            if kind == "context":
                found.add(strings[1], locations=where, context=strings[0])
                continue
            message = tuple(strings) if kind == "plural" else strings[0]
            if (earlier := found.get(strings[0])) and earlier.id != message:
                raise ValueError(f"{path.name} has {message}, but elsewhere it is {earlier.id}. Reword one of them.")
            found.add(message, locations=where)
    return found


def begin(code: str) -> Catalog:
    locale = Locale.parse(code)
    header, own_name = HEADER.format(language=locale.english_name), str(locale.display_name).capitalize()
    unnamed = dict.fromkeys(("last_translator", "msgid_bugs_address", "version"), "-")
    return Catalog(locale, header_comment=header, project="Battlekeep", language_team=own_name, fuzzy=False, **unnamed)


def main(new_codes: list[str]) -> None:
    found = extract()
    for path in sorted({*FOLDER.glob("*.po"), *(FOLDER / f"{code}.po" for code in new_codes)}):
        catalogue = read_po(path.read_text("utf-8").splitlines()) if path.exists() else begin(path.stem)
        catalogue.update(found, no_fuzzy_matching=True, update_creation_date=False)
        with path.open("wb") as file:
            write_po(file, catalogue, width=0, ignore_obsolete=True, include_lineno=False)
        missing = sum(1 for one in catalogue if one.id and not (all(one.string) if one.pluralizable else one.string))
        print(f"{path.name}: {missing} of {len(catalogue)} messages have no translation.")


if __name__ == "__main__":
    main(sys.argv[1:])
