"""The people whom Stableface knows, with their recordings and samples."""

import hashlib
import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from stableface.core.detection import Detection
from stableface.models.faces.samples import Sample, face_from_json
from stableface.models.gallery.change import AMONG, Change, among
from stableface.models.gallery.errors import PersonGone
from stableface.models.gallery.names import name_key
from stableface.models.gallery.schema import hint, name_hint
from stableface.models.gallery.store import Store

RECORDINGS_OF = "SELECT id FROM recordings WHERE person = ?"
SAMPLES_OF = f"SELECT id FROM samples WHERE recording IN ({RECORDINGS_OF})"


class State(NamedTuple):
    """The revisions are random, so that no other gallery or backup shares one by chance."""

    engine: str | None = None  # until the gallery is first used
    fell_back: bool = False  # to `classic`, which the user never chose
    identity: int = 0  # until it is erased
    revision: int = 0
    visits_revision: int = 0
    inbox_revision: int = 0


@dataclass(frozen=True)
class Person:
    id: str
    name: str
    created: str
    recordings: int
    samples: int
    portrait: int  # a sample's id: the chosen one, or else the best
    stamp: int = 0  # changes with any edit of the person
    consented: str | None = None  # when the user first recorded that they agree
    groups: tuple[str, ...] = ()


@dataclass(frozen=True)
class Recording:
    id: str
    source: str
    created: str
    samples: int
    portrait: int  # its best sample's id


@dataclass(frozen=True)
class StoredSample:
    """All of a sample but its picture."""

    id: int
    recording: str
    face: Detection
    time: float | None
    quality: float
    sha256: str


def timestamp(moment: datetime | None = None) -> str:
    return (moment or datetime.now(UTC)).astimezone(UTC).isoformat(timespec="seconds")


class Gallery:
    """Reads, for any thread. No connection outlasts its transaction."""

    def __init__(self, folder: Path) -> None:
        self.store = Store(folder)

    @contextmanager
    def changing(self) -> Iterator[Change]:
        """One edit, in one transaction."""
        if not self.store.exists:
            self.store.open()
        with self.store.writing() as db:
            yield (change := Change(db))
            change.finish()

    @property
    def state(self) -> State:
        with self.store.reading() as db:
            query = f"SELECT {', '.join(State._fields)} FROM state"
            engine, fell_back, *rest = db.execute(query).fetchone()
            return State(engine, bool(fell_back), *rest)

    @property
    def engine(self) -> str | None:
        return self.state.engine

    def settle_engine(self, name: str, fell_back: bool = False) -> None:
        """Choose a new gallery's engine, unless another process just has."""
        with self.changing() as change:
            update = "UPDATE state SET engine = ?, fell_back = ? WHERE engine IS NULL"
            change.db.execute(update, [name, fell_back])

    def stamps(self) -> dict[str, int]:
        with self.store.reading() as db:
            return dict(db.execute("SELECT id, stamp FROM summaries"))

    def people(self) -> list[Person]:
        return sorted(self._people("1"), key=lambda person: name_key(person.name))

    def people_among(self, ids: Collection[str]) -> list[Person]:
        return self._people(f"id {AMONG}", among(ids))

    def namesakes(self, name: str) -> list[Person]:
        """One at most, but in the middle of an edit."""
        hinted = self._people("hint = ?", name_hint(name))
        return [each for each in hinted if name_key(each.name) == name_key(name)]

    def find(self, name: str) -> Person | None:
        return next(iter(self.namesakes(name)), None)

    def person(self, person: str) -> Person:
        for found in self._people("id = ?", person):
            return found
        raise PersonGone

    def _people(self, where: str, *arguments: object) -> list[Person]:
        query = f"""SELECT id, name, created, recordings, samples, summaries.portrait, stamp,
                        consented, (SELECT json_group_array(memberships.name) FROM memberships
                                    WHERE person = people.id)
                    FROM people JOIN summaries USING (id) WHERE {where}"""
        with self.store.reading() as db:
            rows = db.execute(query, arguments).fetchall()
        return [
            replace(Person(*row), groups=tuple(sorted(json.loads(groups), key=name_key)))
            for *row, groups in rows
        ]

    def was_deleted(self, person: str) -> bool:
        """Or merged into another. Only the random id is remembered."""
        query = "SELECT 1 FROM deleted_people WHERE id = ?"
        with self.store.reading() as db:
            return bool(db.execute(query, [person]).fetchone())

    def recordings(self, person: str) -> list[Recording]:
        query = """SELECT id, source, created,
                       (SELECT COUNT(*) FROM samples WHERE recording = recordings.id),
                       (SELECT id FROM samples WHERE recording = recordings.id
                        ORDER BY portrait_score DESC LIMIT 1)
                   FROM recordings WHERE person = ?
                   ORDER BY (SELECT MIN(id) FROM samples WHERE recording = recordings.id)"""
        with self.store.reading() as db:
            return [Recording(*row) for row in db.execute(query, [person])]

    def samples(self, person: str) -> list[StoredSample]:
        query = f"""SELECT id, recording, face, time, quality, sha256
                    FROM samples JOIN pictures USING (id)
                    WHERE recording IN ({RECORDINGS_OF}) ORDER BY id"""
        with self.store.reading() as db:
            rows = db.execute(query, [person]).fetchall()
        return [
            StoredSample(number, recording, face_from_json(face), *rest)
            for number, recording, face, *rest in rows
        ]

    def sample_ids(self, person: str) -> dict[str, list[int]]:
        """For each recording, oldest first. It reads no picture's row, and so is quick."""
        query = (
            f"SELECT recording, id FROM samples WHERE recording IN ({RECORDINGS_OF}) ORDER BY id"
        )
        ids: dict[str, list[int]] = {}
        with self.store.reading() as db:
            for recording, number in db.execute(query, [person]):
                ids.setdefault(recording, []).append(number)
        return ids

    def owners(self, samples: Collection[int]) -> dict[int, str]:
        """The person of each sample that is still there."""
        query = f"""SELECT samples.id, person FROM samples
                    JOIN recordings ON recording = recordings.id WHERE samples.id {AMONG}"""
        with self.store.reading() as db:
            return dict(db.execute(query, [among(samples)]))

    def holders(self, sha256: str) -> set[str]:
        """The people who have that picture."""
        query = """SELECT person FROM samples JOIN pictures USING (id)
                   JOIN recordings ON recording = recordings.id WHERE hint = ? AND sha256 = ?"""
        with self.store.reading() as db:
            return {person for (person,) in db.execute(query, [hint(sha256), sha256])}

    def sample(self, sample: int) -> Sample | None:
        """None if it is gone, or its picture no longer has the checksum that it was saved with."""
        query = """SELECT jpeg, face, time, quality, sha256
                   FROM samples JOIN pictures USING (id) WHERE id = ?"""
        with self.store.reading() as db:
            for jpeg, face, time, quality, sha256 in db.execute(query, [sample]).fetchall():
                if isinstance(jpeg, bytes) and hashlib.sha256(jpeg).hexdigest() == sha256:
                    return Sample(jpeg, face_from_json(face), time, quality)
        return None
