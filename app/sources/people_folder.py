"""Who is who in a folder of people: a sub-folder each, or files that bear their names."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from stableface.app.sources.formats import Content, content_of
from stableface.app.sources.kinds import entries
from stableface.core.errors import StablefaceError
from stableface.models.gallery.names import name_key

SUFFIX = re.compile(r"(?:\.(?:jpe?g|png|heic))?\.\w{2,4}$", re.IGNORECASE)  # also a doubled one
# One of "(2)", "-1", a date's parts or " - Copy", at the end.
NUMBERING = re.compile(r"(?: ?\(\d+\)|[ .-]+\d+|[ -]+copy)[ -]*$", re.IGNORECASE)
ATTACHED_NUMBER = re.compile(r"(?<=[^\W\d]{3})\d{1,2}$")  # as in obama2
# The DCF standard's names, such as SAM_0042, and any with a long number that is no numbering.
FROM_A_CAMERA = re.compile(r"[A-Z\d_]{4}\d{4}")
MOST_DIGITS = 2
NOT_NAMES = set(
    "bild,capture,cover,download,dsc,fb img,folder,foto,image,images,img,photo,pic,picture,pxl,"
    "received,scan,screenshot,selfie,signal,unnamed,untitled,vid,video".split(",")
)


@dataclass
class PeopleFolder:
    people: dict[str, list[Path]] = field(default_factory=dict)  # files and folders, by name
    nameless: list[Path] = field(default_factory=list)


def why_nameless(file: Path) -> str:
    return f"{file.name} is nobody's name. Rename it, or put it in a sub-folder with their name."


def people_in(folder: Path) -> PeopleFolder:
    """A sub-folder's name is taken as it is, and a file's without its numbering."""
    paths = entries(folder)
    folders = [each for each in paths if each.is_dir()]
    alike = {name_key(each.name): each.name for each in folders}  # "ada" beside "Ada"
    names: dict[Path, str | None] = {each: alike[name_key(each.name)] for each in folders}
    spellings = {_key(name): name for name in alike.values()}
    files = [each for each in paths if each not in names and content_of(each) is not Content.OTHER]
    in_files = {each: _name_in(each.name) for each in files}
    # A number on a name's end is part of it, unless others in the folder have the rest too.
    bases = Counter(_key(_base(name)) for name in {*spellings.values(), *in_files.values()} if name)
    for file, name in in_files.items():
        if name and bases[_key(_base(name))] > 1:
            name = _base(name)
        names[file] = name and spellings.setdefault(_key(name), name)
    found = PeopleFolder()
    for path, name in sorted(names.items(), key=lambda pair: (name_key(pair[1] or ""), pair[0])):
        (found.people.setdefault(name, []) if name else found.nameless).append(path)
    if not found.people:
        raise StablefaceError(
            why_nameless(files[0])
            if files
            else f"{folder} has nobody. Give each person a sub-folder, or a photo with their name."
        )
    return found


def _name_in(file_name: str) -> str | None:
    stem = SUFFIX.sub("", unicodedata.normalize("NFC", file_name))
    name = " ".join(stem.replace("_", " ").split())
    while numbering := NUMBERING.search(name):
        name = name[: numbering.start()]
    is_a_name = (
        any(map(str.isalpha, name))
        and sum(map(str.isdecimal, name)) <= MOST_DIGITS
        and name_key(_base(name)) not in NOT_NAMES
    )
    return name if is_a_name and not FROM_A_CAMERA.match(stem) else None


def _base(name: str) -> str:
    return ATTACHED_NUMBER.sub("", name)


def _key(name: str) -> str:
    return name_key(name.replace("_", " "))
