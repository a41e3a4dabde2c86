"""What a SOURCE can be: a camera, a stream, a video, a photo, or a folder of files."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from urllib.request import url2pathname

import numpy as np

from stableface.app.sources.formats import Content, content_of
from stableface.core.errors import StablefaceError
from stableface.core.urls import safe_url
from stableface.core.zones import Zone

# What systems and photo programs keep among pictures. Hidden files are passed over too.
SYSTEM_NAMES = (
    "#recycle,#snapshot,$recycle.bin,@eadir,@recycle,@recently-snapshot,__macosx,ehthumbs.db,"
    "lost+found,system volume information,thumbs.db"
).split(",")
THUMBNAIL_SUFFIX = ".thm"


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
    unlock: Callable[[], str] | None = field(default=None, compare=False)  # gives the whole URL
    certificate: str = ""  # the fingerprint of one that the user trusts for this camera

    @property
    def label(self) -> str:
        return safe_url(self.url)

    def address(self) -> str:
        """With its password, for which it may have to wait."""
        return self.unlock() if self.unlock else self.url


class LoginRefused(StablefaceError):
    def __init__(self, stream: Stream) -> None:
        super().__init__(
            f"Can't open {stream.label}: it refused the user name or password. Check them."
        )


@dataclass(frozen=True)
class File:
    label: str  # the path as given
    below: Path = field(default=Path(), compare=False)  # its sub-folder in the folder given

    @property
    def path(self) -> Path:
        return Path(self.label)


class Video(File):
    pass


@dataclass(frozen=True)
class Photo(File):
    array: np.ndarray | None = field(default=None, compare=False)  # RGB, in place of a file


Source = Camera | Stream | Video | Photo
LiveSource = Camera | Stream | Video


class NamedSource(NamedTuple):
    """A source as it is to be used, whether it was saved or given."""

    name: str
    source: Source
    rotation: int = 0
    liveness: bool | None = None  # None for what is usual with its kind
    zones: tuple[Zone, ...] = ()  # to ignore

    @classmethod
    def of(cls, source: Source) -> NamedSource:
        return cls(source.label, source)

    @property
    def is_checked(self) -> bool:
        """Whether its faces must be there in the flesh."""
        return isinstance(self.source, Camera | Stream) if self.liveness is None else self.liveness


def about(name: str, message: str) -> str:
    """The message, with its source's name in front unless it says that already."""
    return message if name.removeprefix("./") in message else f"{name}: {message}"


def is_system_file(path: Path) -> bool:
    name = path.name.lower()
    return name.startswith(".") or name in SYSTEM_NAMES or name.endswith(THUMBNAIL_SUFFIX)


def parse_source(text: str) -> Source:
    if text.isdecimal() and len(text) < 5 and not Path(text).exists():
        return Camera(int(text))
    text = _as_path(text)
    if "://" in text:
        return Stream(text.strip())
    return _kind(content_of(Path(text)))(text)


def expand_source(text: str) -> list[Source]:
    """A folder stands for the photos and videos in it and below it, in order of name."""
    if not text:  # as a path it would be the current folder
        raise StablefaceError("A source is empty. Give a file, folder, camera number or URL.")
    text = _as_path(text)
    if "://" in text or not Path(text).is_dir():
        return [parse_source(text)]
    found: list[Source] = [
        _kind(content)(str(path), path.parent.relative_to(text))
        for path in _files_below(Path(text))
        if (content := content_of(path)) is not Content.OTHER
    ]
    if not found:
        raise StablefaceError(f"{text} holds no photos or videos. Put some in it.")
    return found


def person_folders(folder: Path) -> list[Path]:
    found = [path for path in entries(folder) if path.is_dir()]
    if not found:
        raise StablefaceError(f"{folder} has no sub-folders. Make one for each person.")
    return found


def _as_path(text: str) -> str:
    """A file:// URL, as file managers copy it, is a file and no stream."""
    found = re.fullmatch(r"file://(?:localhost(?=/))?(.+)", text.strip(), re.IGNORECASE)
    return url2pathname(found[1]) if found else text


def entries(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if not is_system_file(path))
    except OSError as error:
        raise StablefaceError(f"Can't read {folder}: {error.strerror}. Check the path.") from error


def _files_below(folder: Path) -> list[Path]:
    files = []
    for path in entries(folder):
        if not path.is_dir():
            files.append(path)
        elif not path.is_symlink():  # links to folders can go round in circles
            files += _files_below(path)
    return files


def _kind(content: Content) -> type[Video | Photo]:
    return Video if content in (Content.VIDEO, Content.ANIMATION) else Photo
