"""The lists in an export, as docs/data.md describes them. msgspec holds a file to these types."""

from datetime import date, datetime
from typing import Annotated, Literal, Self

from msgspec import Meta, Struct, field, json

from stableface.core.detection import Detection
from stableface.models.engines.table import ENGINES
from stableface.models.faces.samples import face_from_json, face_to_json
from stableface.models.gallery.groups import Status
from stableface.models.gallery.names import checked_name, from_earlier_release

MANIFEST = "manifest.json"
VISITS = "visits.jsonl"
VERSION = 3
LONGEST_VISIT_DAYS = 366
MOST_GROUPS = 1000  # a person

Id = Annotated[str, Meta(pattern=r"\A[0-9a-f]{32}\Z")]
Point = tuple[float, float]


class NewerFormat(Exception):
    pass


class ListedFace(Struct):
    box: tuple[float, float, float, float]
    landmarks: tuple[Point, Point, Point, Point, Point] | None

    @classmethod
    def of(cls, face: Detection) -> Self:
        return json.decode(face_to_json(face), type=cls)

    def read(self) -> Detection:
        return face_from_json(json.encode(self).decode())


class ListedSample(Struct):
    sha256: Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")]
    face: ListedFace
    time: Annotated[float, Meta(ge=0, le=1e9)] | None
    quality: Annotated[float, Meta(ge=0, le=1)]

    @property
    def member(self) -> str:
        return f"samples/{self.sha256}.jpg"


class ListedRecording(Struct):
    source: str
    created: datetime
    samples: list[ListedSample]

    def __post_init__(self) -> None:
        _check_times(self.created)


class ListedGroup(Struct):
    name: str
    joined: datetime
    late_after: Annotated[str, Meta(pattern=r"\A([01][0-9]|2[0-3]):[0-5][0-9]\Z")] | None = None
    marks: dict[date, Status] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.name = checked_name(self.name)
        _check_times(self.joined)


class ListedPerson(Struct):
    id: Id
    name: str
    created: datetime
    portrait: str  # a sample's checksum
    recordings: list[ListedRecording]
    consented: datetime | None = None
    groups: Annotated[list[ListedGroup], Meta(max_length=MOST_GROUPS)] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.name = checked_name(from_earlier_release(self.name))
        _check_times(self.created, self.consented or self.created)

    @property
    def samples(self) -> list[ListedSample]:
        return [sample for recording in self.recordings for sample in recording.samples]


class ListedVisit(Struct):
    id: Annotated[str, Meta(min_length=1, max_length=64)]
    person: Id
    camera: Annotated[str, Meta(max_length=8192)]
    first: Annotated[datetime, Meta(tz=True)]
    last: Annotated[datetime, Meta(tz=True)]
    checked: bool | None = None  # before version 3, that wasn't recorded

    def __post_init__(self) -> None:
        _check_times(self.first, self.last)
        if not 0 <= (self.last - self.first).days < LONGEST_VISIT_DAYS:
            raise ValueError("a visit ends before it begins, or lasts for years")


class _Heading(Struct):
    format: Literal["stableface-export"]
    version: Annotated[int, Meta(ge=1)]


class Manifest(_Heading):
    engine: str | None
    people: list[ListedPerson]
    fell_back: bool = True  # to `classic`. Version 1 doesn't say that it was chosen.

    def __post_init__(self) -> None:
        if self.engine not in (None, *ENGINES):
            raise ValueError("an unknown engine")
        if len({each.id for each in self.people}) < len(self.people):
            raise ValueError("a person is listed twice")


def parse_manifest(content: bytes) -> Manifest:
    if json.decode(content, type=_Heading).version > VERSION:
        raise NewerFormat
    return json.decode(content, type=Manifest)


def _check_times(*moments: datetime) -> None:
    if not all(1970 < each.year < 2999 for each in moments):  # or some system can't show it
        raise ValueError("a time is out of range")
