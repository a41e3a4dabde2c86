"""Who was seen when: one row a visit, and only of people who are enrolled."""

import csv
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import TextIO

from models.gallery.gallery import Gallery, timestamp
from models.gallery.names import printable

ABSENCE = timedelta(seconds=30)  # that ends a visit
SAVE_EVERY = timedelta(seconds=5)


@dataclass(frozen=True)
class Sighting:
    name: str
    arrived: datetime  # in local time
    departed: datetime
    source: str


@dataclass
class _Visit:
    row: int | None
    seen_at: datetime
    saved_at: datetime


class VisitLog:
    def __init__(self, gallery: Gallery, source: str) -> None:
        self._gallery, self._source = gallery, printable(source)
        self._visits: dict[str, _Visit] = {}

    def note(self, people: Iterable[str], now: datetime) -> None:
        """The ids of those in view."""
        for person, visit in list(self._visits.items()):
            if now - visit.seen_at > ABSENCE:
                self._save(self._visits.pop(person))
        for person in people:
            if person not in self._visits:
                self._visits[person] = _Visit(self._begin(person, now), now, now)
            self._visits[person].seen_at = now
        for person, visit in list(self._visits.items()):
            if now - visit.saved_at >= SAVE_EVERY and not self._save(visit):
                del self._visits[person]  # cleared meanwhile, so a new visit begins

    def close(self) -> None:
        while self._visits:
            self._save(self._visits.popitem()[1])

    def _begin(self, person: str, now: datetime) -> int | None:
        insert = """INSERT INTO sightings (person, arrived, departed, source)
                    SELECT id, :now, :now, :source FROM people WHERE id = :person"""
        values = {"now": timestamp(now), "source": self._source, "person": person}
        with self._gallery.store.writing() as db:
            cursor = db.execute(insert, values)
            return cursor.lastrowid if cursor.rowcount else None

    def _save(self, visit: _Visit) -> bool:
        if visit.saved_at == visit.seen_at:
            return True
        visit.saved_at = visit.seen_at
        update = "UPDATE sightings SET departed = ? WHERE id = ?"
        with self._gallery.store.writing() as db:
            return bool(db.execute(update, [timestamp(visit.seen_at), visit.row]).rowcount)


def list_sightings(
    gallery: Gallery, person: str | None = None, day: date | None = None
) -> list[Sighting]:
    """Oldest first. A visit that runs past midnight belongs to both days."""
    query = """SELECT name, arrived, departed, source
               FROM sightings JOIN people ON person = people.id
               WHERE :person IS NULL OR person = :person ORDER BY arrived, sightings.id"""
    with gallery.store.reading() as db:
        rows = db.execute(query, {"person": person}).fetchall()
    sightings = [
        Sighting(name, _local(arrived), _local(departed), source)
        for name, arrived, departed, source in rows
    ]
    return [
        each for each in sightings if not day or each.arrived.date() <= day <= each.departed.date()
    ]


def clear_sightings(gallery: Gallery) -> None:
    with gallery.store.writing() as db:
        db.execute("DELETE FROM sightings")
    gallery.store.scrub()


def write_csv(sightings: Iterable[Sighting], file: TextIO) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(["name", "from", "until", "source"])
    for each in sightings:
        times = each.arrived.isoformat(), each.departed.isoformat()
        writer.writerow([_as_text(each.name), *times, _as_text(each.source)])


def _as_text(cell: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _local(stored: str) -> datetime:
    return datetime.fromisoformat(stored).astimezone()
