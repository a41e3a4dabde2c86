"""People's names: stored as they read, and compared as a reader would."""

import itertools
import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from stableface.core.errors import StablefaceError
from stableface.core.urls import safe_url

LONGEST_NAME = 200
# Control characters, line breaks, and the bytes of a name that was not valid text.
UNPRINTABLE = {"Cc", "Zl", "Zp", "Cs"}
# Unicode's default ignorable characters, which include the direction overrides, and other blanks.
_INVISIBLE = re.compile(
    "[\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e"
    "\u2060-\u206f\u2800\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffc"
    "\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
# Those of them that shape what they follow: joiners, variation selectors and the tags of flags.
_SHAPING = re.compile(
    "[\u180b-\u180f\u200c\u200d\ufe00-\ufe0f\U000e0020-\U000e007f\U000e0100-\U000e01ef]"
)
_FIRST_SHAPED = "\u0590"  # Latin, Greek, Cyrillic and Armenian come before it, and need none
# Letters that Unicode doesn't take apart, and the apostrophes that it counts as letters.
_PLAIN_LETTERS = str.maketrans("øłđðħıŧ", "olddhit", "ʻʼ") | str.maketrans(
    {"æ": "ae", "œ": "oe", "þ": "th"}
)


def checked_name(name: str, whose: str = "person") -> str:
    name = visible(name)
    if not name:
        raise StablefaceError(f"The name is empty. Give the {whose} a name.")
    if len(name) > LONGEST_NAME:
        raise StablefaceError(f"A name can have at most {LONGEST_NAME} characters. Shorten it.")
    if printable(name) != name:
        raise StablefaceError("A name can't hold line breaks or control characters. Retype it.")
    return name


def visible(name: str) -> str:
    """Without what can't be seen, such as the marks around a name that is copied from a chat."""
    kept: list[str] = []
    for character in name:
        shapes = kept and kept[-1] >= _FIRST_SHAPED and not kept[-1].isspace()
        if not _INVISIBLE.match(character) or (shapes and _SHAPING.match(character)):
            kept.append(character)
    return "".join(kept).strip()


def name_key(name: str) -> str:
    """Equal for names that differ only in case, spacing, joiners or Unicode normal form."""
    seen = printable(_INVISIBLE.sub("", name).strip())
    folded = unicodedata.normalize("NFKD", seen).casefold()
    return " ".join(unicodedata.normalize("NFKC", folded).split())


@lru_cache(2**15)  # each key that is typed goes through everyone
def search_key(name: str) -> str:
    """Without accents and punctuation too, which people leave out when they look for a name."""
    letters = unicodedata.normalize("NFKD", name_key(name)).translate(_PLAIN_LETTERS)
    return "".join(each for each in letters if not _is_accent_or_punctuation(each))


def _is_accent_or_punctuation(character: str) -> bool:
    return bool(unicodedata.combining(character)) or unicodedata.category(character)[0] == "P"


def name_search(typed: str) -> Callable[[str], bool]:
    """Tells the names that hold all of the typed words, in any order."""
    words = search_key(typed).split()
    return lambda name: all(word in search_key(name) for word in words)


def free_name(name: str, is_taken: Callable[[str], object]) -> str:
    """The name itself, or else with the first number that is free."""
    numbered = (f"{name[: LONGEST_NAME - 10]} ({number})" for number in itertools.count(2))
    return next(each for each in itertools.chain([name], numbered) if not is_taken(each))


def from_earlier_release(name: str) -> str:
    """Until format 3, a name could be invisible, in part or whole."""
    return visible(name) or ("Unnamed" if name.strip() else "")


def printable(text: str) -> str:
    """Safe to store and to show on a terminal, where control characters would act."""
    if text.isprintable():  # the usual case, and far quicker
        return text
    return "".join("\ufffd" if unicodedata.category(c) in UNPRINTABLE else c for c in text)


def stored_source(source: str) -> str:
    """A camera's or file's name, without the secrets of an address."""
    return printable(safe_url(source))
