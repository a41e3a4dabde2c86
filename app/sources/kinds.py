"""What a SOURCE can be: a camera, a stream, a video, a photo, or a folder of files."""

import re
from dataclasses import dataclass
from pathlib import Path

from core.errors import StablefaceError

VIDEO_SUFFIXES = (
    ".3gp", ".avi", ".flv", ".m2ts", ".m4v", ".mjpeg", ".mjpg", ".mkv", ".mov", ".mp4", ".mpeg",
    ".mpg", ".mts", ".ogv", ".ts", ".webm", ".wmv",
)  # fmt: skip
# What systems and photo programs leave beside pictures. Hidden files are passed over too.
SYSTEM_NAMES = {"thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r", "__macosx", "@eadir"}
SIDECAR_SUFFIXES = {".aae", ".xmp"}

_SECRET_FIELD = r"(?<![a-z])((?:\w*(?:pass(?:word|wd)?|pwd|token|secret|key)|loginpas|auth|p)=)"


@dataclass(frozen=True)
class Camera:
    index: int
    name: str = ""
    identity: str = ""  # stays the same when cameras are renumbered; empty for "whichever is there"

    @property
    def label(self) -> str:
        return self.name or str(self.index)


@dataclass(frozen=True, repr=False)  # the URL must not slip into a traceback or a log
class Stream:
    url: str

    @property
    def label(self) -> str:
        return without_password(self.url)


@dataclass(frozen=True)
class File:
    label: str  # the path as given

    @property
    def path(self) -> Path:
        return Path(self.label)


class Video(File):
    pass


class Photo(File):
    pass


Source = Camera | Stream | Video | Photo
LiveSource = Camera | Stream | Video


def without_password(text: str) -> str:
    """Takes out what follows `user:`, and the values of fields such as `password=`.

    People paste passwords unescaped, with @, / or # in them, so a URL parser won't do.
    """
    text = re.sub(r"(://[^:/\[]*):.*@", r"\1@", text, flags=re.DOTALL)
    head, scheme, url = text.partition("://")
    return head + scheme + re.sub(_SECRET_FIELD + r"[^&]*", r"\1", url, flags=re.IGNORECASE)


def is_system_file(path: Path) -> bool:
    name = path.name.lower()
    return name.startswith(".") or name in SYSTEM_NAMES or path.suffix.lower() in SIDECAR_SUFFIXES


def parse_source(text: str) -> Source:
    if text.isdecimal() and len(text) < 5 and not Path(text).exists():
        return Camera(int(text))
    if "://" in text:
        return Stream(text.strip())
    return _file(text)


def expand_source(text: str) -> list[Source]:
    """A folder stands for the files in it and below it, in order of name."""
    if not text:  # as a path it would be the current folder
        raise StablefaceError("A source is empty. Give a file, folder, camera number or URL.")
    if "://" in text or not Path(text).is_dir():
        return [parse_source(text)]
    files = _files_below(Path(text))
    if not files:
        raise StablefaceError(f"{text} holds no files. Put photos or videos in it.")
    return [_file(str(path)) for path in files]


def person_folders(folder: Path) -> list[Path]:
    found = [path for path in _entries(folder) if path.is_dir()]
    if not found:
        raise StablefaceError(f"{folder} has no sub-folders. Make one for each person.")
    return found


def _entries(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if not is_system_file(path))
    except OSError as error:
        raise StablefaceError(f"Can't read {folder}: {error.strerror}. Check the path.") from error


def _files_below(folder: Path) -> list[Path]:
    files = []
    for path in _entries(folder):
        if not path.is_dir():
            files.append(path)
        elif not path.is_symlink():  # links to folders can go round in circles
            files += _files_below(path)
    return files


def _file(text: str) -> Video | Photo:
    return Video(text) if text.lower().endswith(VIDEO_SUFFIXES) else Photo(text)
