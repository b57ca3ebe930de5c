"""When two names are the same, and which names stand for nobody."""

import re
import unicodedata
from functools import lru_cache

# Keyboards differ in which of these they type.
_PUNCTUATION = str.maketrans(
    dict.fromkeys("\u2018\u2019\u201b\u02bb\u02bc\u2032`\u00b4", "'")
    | dict.fromkeys("\u201c\u201d\u201e", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
)
# Unicode's "default ignorable" characters, less the tags that tell one flag emoji from another.
_INVISIBLE = re.compile(
    "[\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164"
    "\ufe00-\ufe0f\ufeff\uffa0\U000e0100-\U000e01ef]"
)
# Unicode's embeddings, overrides and isolates. They change the direction of the text that follows them.
_OVERRIDES = re.compile("[\u202a-\u202e\u2066-\u2069]")


def without_overrides(text: str) -> str:
    return _OVERRIDES.sub("", text)


@lru_cache(maxsize=256)
def name_key(name: str) -> str:
    """Equal for names that people see as the same: "Zoë" and "ZOË", however the ë is encoded, but not "Zoe".

    The journal stores these keys in its standings, so a change here needs a migration that counts them again.
    """
    plain = unicodedata.normalize("NFKD", _INVISIBLE.sub("", name).translate(_PUNCTUATION))
    # The Turkish capital İ folds to an i with a second dot.
    folded = plain.casefold().replace("i\u0307", "i")
    return " ".join(unicodedata.normalize("NFKC", folded).split())


def is_stand_in(name: str) -> bool:
    """Whether this is what a game calls a player who typed no name, such as "Red" or "Player 2"."""
    return re.fullmatch("red|blue|player [0-9]+|", name_key(name)) is not None
