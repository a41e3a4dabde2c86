"""The list of contents of an export, as docs/data.md describes it, and its strict reading."""

import json
import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any, TypeVar

from core.faces import Face
from models.engines.recipes import TUNINGS
from models.faces.samples import face_from_json, face_to_json
from models.gallery.gallery import timestamp
from models.gallery.names import checked_name

T = TypeVar("T")
KIND, VERSION = "stableface-export", 1


class NewerFormat(Exception):
    pass


@dataclass(frozen=True)
class ListedSample:
    sha256: str
    face: Face
    time: float | None
    quality: float

    @property
    def member(self) -> str:
        return f"samples/{self.sha256}.jpg"


@dataclass(frozen=True)
class ListedRecording:
    source: str
    created: str
    samples: list[ListedSample]


@dataclass(frozen=True)
class ListedPerson:
    id: str
    name: str
    created: str
    portrait: str  # a sample's checksum
    recordings: list[ListedRecording]

    @property
    def samples(self) -> list[ListedSample]:
        return [sample for recording in self.recordings for sample in recording.samples]


@dataclass(frozen=True)
class Manifest:
    engine: str | None
    people: list[ListedPerson]

    def to_json(self) -> str:
        def plain(value: object) -> object:
            return json.loads(face_to_json(value)) if isinstance(value, Face) else vars(value)

        return json.dumps({"format": KIND, "version": VERSION} | vars(self), default=plain)


def parse_manifest(content: bytes) -> Manifest:
    """Raises ValueError, TypeError or KeyError for anything that `to_json` would not write."""
    fields = json.loads(content)
    if fields["format"] != KIND or _typed(fields["version"], int) < 1:
        raise ValueError("not an export")
    if fields["version"] > VERSION:
        raise NewerFormat
    people = [_person(each) for each in _typed(fields["people"], list)]
    if fields["engine"] not in (None, *TUNINGS) or len({each.id for each in people}) < len(people):
        raise ValueError("an unknown engine, or a person listed twice")
    return Manifest(fields["engine"], people)


def _person(fields: Any) -> ListedPerson:
    return ListedPerson(
        _hex(fields["id"], 32),
        checked_name(_typed(fields["name"], str)),
        _moment(fields["created"]),
        _typed(fields["portrait"], str),
        [_recording(each) for each in _typed(fields["recordings"], list)],
    )


def _recording(fields: Any) -> ListedRecording:
    samples = [_sample(each) for each in _typed(fields["samples"], list)]
    return ListedRecording(_typed(fields["source"], str), _moment(fields["created"]), samples)


def _sample(fields: Any) -> ListedSample:
    time = None if fields["time"] is None else _number(fields["time"], 1e9)
    face = face_from_json(json.dumps(fields["face"]))
    return ListedSample(_hex(fields["sha256"], 64), face, time, _number(fields["quality"], 1))


def _typed(value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"not a {kind.__name__}")
    return value


def _hex(value: Any, digits: int) -> str:
    if not re.fullmatch(f"[0-9a-f]{{{digits}}}", value):
        raise ValueError("not an id")
    return str(value)


def _number(value: Any, most: float) -> float:
    if not 0 <= value <= most:
        raise ValueError("out of range")
    return float(value)


def _moment(value: Any) -> str:
    moment = datetime.fromisoformat(value)
    if not 1970 < moment.year < 9999:  # or else local time can't show it everywhere
        raise ValueError("out of range")
    return timestamp(moment)
