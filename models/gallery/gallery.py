"""The people whom Stableface knows, their recordings and samples, and every way to edit them."""

import hashlib
import sqlite3
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from core.errors import StablefaceError
from core.faces import Face
from core.iss.subnet import Subnet
from models.engines.recipes import Recipe
from models.faces.samples import Sample, Take, face_from_json, face_to_json
from models.gallery.change import Change
from models.gallery.names import checked_name, name_key, printable
from models.gallery.packing import pack, pack_subnet
from models.gallery.store import Store

RECORDINGS_OF = "SELECT id FROM recordings WHERE person = ?"
SAMPLES_OF = f"SELECT id FROM samples WHERE recording IN ({RECORDINGS_OF})"


class UndoBlocked(StablefaceError):
    pass


@dataclass(frozen=True)
class Person:
    id: str
    name: str
    created: str
    recordings: int
    samples: int
    portrait: int  # a sample's id: the chosen one, or else the best


@dataclass(frozen=True)
class Recording:
    id: str
    source: str
    created: str


@dataclass(frozen=True)
class StoredSample:
    """All of a sample but its picture."""

    id: int
    recording: str
    face: Face
    time: float | None
    quality: float
    sha256: str


def timestamp(moment: datetime | None = None) -> str:
    return (moment or datetime.now(UTC)).astimezone(UTC).isoformat(timespec="seconds")


class Gallery:
    """Each edit is one transaction, and returns the Change that `undo` takes back."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.store = Store(folder)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.store.close()

    @property
    def engine(self) -> str | None:
        """None until the gallery is first used."""
        with self.store.reading() as db:
            engine: str | None = db.execute("SELECT engine FROM state").fetchone()[0]
            return engine

    def settle_engine(self, name: str) -> None:
        """Choose a new gallery's engine, unless another process just has."""
        with self.changing(), self.store.reading() as db:
            db.execute("UPDATE state SET engine = ? WHERE engine IS NULL", [name])

    @property
    def revision(self) -> int:
        """Goes up with every edit, by this process or another."""
        with self.store.reading() as db:
            return int(db.execute("SELECT revision FROM state").fetchone()[0])

    def people(self) -> list[Person]:
        return self._people("1")

    def find(self, name: str) -> Person | None:
        return next(iter(self._people("name_key = ?", name_key(name))), None)

    def named(self, name: str) -> Person:
        if person := self.find(name):
            return person
        raise StablefaceError(f'Nobody is enrolled as "{name}". See `stableface people list`.')

    def person(self, person: str) -> Person:
        for found in self._people("people.id = ?", person):
            return found
        raise StablefaceError("That person is no longer in the gallery. Choose someone else.")

    def _people(self, where: str, *arguments: str) -> list[Person]:
        # Next to MAX, SQLite takes a bare column from the row that has the maximum.
        query = f"""
            SELECT people.id, name, people.created, COUNT(DISTINCT recording), COUNT(*),
                   samples.id, MAX(quality + (samples.id IS portrait) * 2)
            FROM people JOIN recordings ON person = people.id
                        JOIN samples ON recording = recordings.id
            WHERE {where} GROUP BY name_key ORDER BY name_key"""
        with self.store.reading() as db:
            return [Person(*row[:-1]) for row in db.execute(query, arguments)]

    def recordings(self, person: str) -> list[Recording]:
        query = """SELECT recordings.id, source, created
                   FROM recordings JOIN samples ON recording = recordings.id
                   WHERE person = ? GROUP BY recordings.id ORDER BY MIN(samples.id)"""
        with self.store.reading() as db:
            return [Recording(*row) for row in db.execute(query, [person])]

    def samples(self, person: str) -> list[StoredSample]:
        query = f"""SELECT id, recording, face, time, quality, sha256 FROM samples
                    WHERE recording IN ({RECORDINGS_OF}) ORDER BY id"""
        with self.store.reading() as db:
            return [
                StoredSample(number, recording, face_from_json(face), *rest)
                for number, recording, face, *rest in db.execute(query, [person])
            ]

    def sample(self, sample: int) -> Sample | None:
        """None if it is gone, or its picture no longer has the checksum that it was saved with."""
        query = """SELECT jpeg, face, time, quality, sha256
                   FROM samples JOIN pictures USING (id) WHERE id = ?"""
        with self.store.reading() as db:
            for jpeg, face, time, quality, sha256 in db.execute(query, [sample]).fetchall():
                if isinstance(jpeg, bytes) and hashlib.sha256(jpeg).hexdigest() == sha256:
                    return Sample(jpeg, face_from_json(face), time, quality)
        return None

    @contextmanager
    def changing(self) -> Iterator[Change]:
        with self.store.writing() as db:
            people = db.table("people").count
            yield Change(db)
            db.execute("UPDATE state SET revision = revision + 1")
            somebody_left = db.table("people").count < people
        if somebody_left:
            self.store.scrub()

    def add(
        self, name: str, takes: Sequence[Take], recipe: Recipe, subnet: Subnet, continues: int = 0
    ) -> Change:
        """Save an enrolment. `subnet` also knows the `continues` samples that the person had."""
        name, packed = checked_name(name), pack_subnet(subnet, recipe)
        with self.changing() as change, self.store.reading() as db:
            known = self.find(name)
            person = known.id if known else add_person(change, name)
            for take in takes:
                recording = add_recording(change, person, take.source)
                for sample, vectors in zip(take.samples, take.vectors, strict=True):
                    row = [add_sample(change, recording, sample), recipe.id, pack(vectors)]
                    db.execute("INSERT INTO vectors VALUES (?, ?, ?)", row)
            if continues == (known.samples if known else 0):  # or else it is trained afresh
                db.execute("INSERT INTO subnets VALUES (?, ?, ?)", [person, recipe.id, packed])
        return change

    def rename(self, person: str, name: str) -> Change:
        name = checked_name(name)
        with self.changing() as change:
            self.person(person)
            if (holder := self.find(name)) and holder.id != person:
                raise StablefaceError(
                    f'"{holder.name}" is already enrolled. Choose another name, or merge the two.'
                )
            change.update("people", "id = ?", person, name=name, name_key=name_key(name))
        return change

    def choose_portrait(self, person: str, sample: int) -> Change:
        with self.changing() as change:
            change.update("people", "id = ?", person, portrait=sample)
        return change

    def merge(self, person: str, into: str) -> Change:
        with self.changing() as change:
            if self.person(person) == self.person(into):
                raise StablefaceError("A person can't be merged with themselves. Name two people.")
            change.update("recordings", "person = ?", person, person=into)
            change.update("sightings", "person = ?", person, person=into)
            _drop_the_empty(change)
        return change

    def move_recording(self, recording: str, to: str) -> Change:
        with self.changing() as change:
            change.update("recordings", "id = ?", recording, person=self.person(to).id)
            _drop_the_empty(change)
        return change

    def delete(self, person: str) -> Change:
        return self._remove(SAMPLES_OF, person)

    def remove_recording(self, recording: str) -> Change:
        return self._remove("SELECT id FROM samples WHERE recording = ?", recording)

    def remove_samples(self, samples: Sequence[int]) -> Change:
        return self._remove("SELECT value FROM json_each(?)", str(list(samples)))

    def _remove(self, samples: str, argument: str) -> Change:
        with self.changing() as change:
            for table in ("vectors", "pictures", "samples"):
                change.delete(table, f"id IN ({samples})", argument)
            _drop_the_empty(change)
        return change

    def erase(self) -> None:
        """Everyone, for good."""
        with self.changing(), self.store.reading() as db:
            for table in ("sightings", "pictures", "samples", "recordings", "people"):
                db.execute(f"DELETE FROM {table}")

    def undo(self, change: Change) -> None:
        try:
            with self.changing() as tidying, self.store.reading() as db:
                change.revert(db)
                _drop_the_empty(tidying)
        except sqlite3.IntegrityError as error:
            raise UndoBlocked("That can't be undone: a later change is in the way.") from error


def add_person(
    change: Change, name: str, person: str | None = None, created: str | None = None
) -> str:
    person, created = person or uuid.uuid4().hex, created or timestamp()
    change.insert("people", id=person, name=name, name_key=name_key(name), created=created)
    return person


def add_recording(change: Change, person: str, source: str, created: str | None = None) -> str:
    recording, created = uuid.uuid4().hex, created or timestamp()
    change.insert(
        "recordings", id=recording, person=person, source=printable(source), created=created
    )
    return recording


def add_sample(change: Change, recording: str, sample: Sample) -> int:
    number = change.insert(
        "samples",
        recording=recording,
        face=face_to_json(sample.face),
        time=sample.time,
        quality=sample.quality,
        sha256=hashlib.sha256(sample.jpeg).hexdigest(),
    )
    change.insert("pictures", id=number, jpeg=sample.jpeg)
    return number


def _drop_the_empty(change: Change) -> None:
    """A recording is its samples, and a person their recordings."""
    change.delete(
        "recordings", "NOT EXISTS (SELECT 1 FROM samples WHERE recording = recordings.id)"
    )
    empty = "SELECT id FROM people WHERE id NOT IN (SELECT person FROM recordings)"
    change.delete("sightings", f"person IN ({empty})")
    change.delete("people", f"id IN ({empty})")
