"""People's names: stored as typed, and compared as a reader would."""

import unicodedata

from core.errors import StablefaceError

LONGEST_NAME = 200
# Control characters, line breaks, and the bytes of a name that was not valid text.
UNPRINTABLE = {"Cc", "Zl", "Zp", "Cs"}


def checked_name(name: str) -> str:
    name = name.strip()
    if not name:
        raise StablefaceError("The name is empty. Give the person a name.")
    if len(name) > LONGEST_NAME:
        raise StablefaceError(f"A name can have at most {LONGEST_NAME} characters. Shorten it.")
    if printable(name) != name:
        raise StablefaceError("A name can't hold line breaks or control characters. Retype it.")
    return name


def name_key(name: str) -> str:
    """Equal for names that differ only in case, outer spaces or Unicode normal form."""
    folded = unicodedata.normalize("NFKD", printable(name.strip())).casefold()
    return unicodedata.normalize("NFKC", folded)


def printable(text: str) -> str:
    """Safe to store and to show on a terminal, where control characters would act."""
    if text.isprintable():  # the usual case, and far quicker
        return text
    return "".join("\ufffd" if unicodedata.category(c) in UNPRINTABLE else c for c in text)
