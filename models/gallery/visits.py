"""Who was seen when: one row a visit and camera, and only of people who are enrolled."""

import itertools
import time
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import NamedTuple

from stableface.core.errors import StablefaceError
from stableface.core.tracks.presence import Visit
from stableface.models.gallery.change import AMONG, LOG, VISITS_CHANGED, Change, among
from stableface.models.gallery.gallery import Gallery
from stableface.models.gallery.names import stored_source

EARLIEST, LATEST = date(1970, 1, 3), date(2999, 1, 1)  # that every system has a local time for
# No visit ends later than this after it begins, so one index bounds a search at both ends.
LONGEST = "(SELECT MAX(departed - arrived) FROM visits)"
ROWS_AT_ONCE = 10_000
# A visit that goes on stays with whoever the user has given it to, stays deleted, and starts
# anew where the log was cleared.
SAVE = """
INSERT INTO visits SELECT :id, people.id, :camera, MAX(:first, :cleared), :last, :checked
FROM people WHERE id = :person AND :last >= :cleared AND :id NOT IN deleted_visits
ON CONFLICT (id) DO UPDATE SET departed = MAX(arrived, :last), checked = :checked"""


@dataclass(frozen=True)
class Sighting:
    """A stored visit, as the user sees it."""

    id: str
    person: str
    name: str
    camera: str
    first: datetime  # in local time
    last: datetime
    checked: bool | None  # for photos and screens; None for one from before that was recorded


@dataclass(frozen=True)
class Selection:
    """The visits that touch some local days. An end that is None is open."""

    first_day: date | None = None
    last_day: date | None = None
    person: str | None = None
    among: Collection[str] | None = None  # or else anybody's

    @property
    def start(self) -> int:
        return midnight(self.first_day or EARLIEST)

    @property
    def end(self) -> int:
        return midnight(min(self.last_day or LATEST, LATEST) + timedelta(1))


class Row(NamedTuple):
    arrived: int
    rowid: int
    departed: int
    id: str
    person: str
    camera: str
    checked: int | None


def midnight(day: date) -> int:
    """The first second of a local day, however long the one before it was."""
    return int(datetime.combine(min(max(day, EARLIEST), LATEST), datetime.min.time()).timestamp())


def local(seconds: int) -> datetime:
    return datetime.fromtimestamp(seconds).astimezone()


def named_rows(gallery: Gallery, selection: Selection) -> Iterator[tuple[Row, str]]:
    """Oldest first, a few at a time. The gallery isn't held while a slow reader takes them."""
    query = f"""SELECT {", ".join(Row._fields)} FROM visits INDEXED BY visits_by_arrival
                WHERE arrived >= MAX(:arrived, :start - {LONGEST}) AND arrived < :end
                  AND (arrived > :arrived OR rowid > :rowid) AND departed >= :start
                  AND (:among IS NULL OR person IN (SELECT value FROM json_each(:among)))
                ORDER BY arrived, rowid LIMIT {ROWS_AT_ONCE}"""
    people = [selection.person] if selection.person else selection.among
    whose = None if people is None else among(people)
    values = {"start": selection.start, "end": selection.end, "among": whose}
    after = {"arrived": -1, "rowid": 0}
    while True:
        with gallery.store.reading() as db:
            rows = list(map(Row._make, db.execute(query, values | after)))
            names = {p.id: p.name for p in gallery.people_among({row.person for row in rows})}
        yield from ((row, names[row.person]) for row in rows)
        if len(rows) < ROWS_AT_ONCE:
            return
        after = {"arrived": rows[-1].arrived, "rowid": rows[-1].rowid}


def each_visit(gallery: Gallery, selection: Selection) -> Iterator[Sighting]:
    """Oldest first. A visit that runs past midnight belongs to both days."""
    return itertools.starmap(_sighting, named_rows(gallery, selection))


def latest_visits(gallery: Gallery, person: str, most: int) -> tuple[list[Sighting], int]:
    """The latest first, and how many they have in all."""
    theirs = "FROM visits WHERE person = ?"
    query = f"SELECT {', '.join(Row._fields)} {theirs} ORDER BY departed DESC LIMIT ?"
    with gallery.store.reading() as db:
        name = gallery.person(person).name
        (count,) = db.execute(f"SELECT COUNT(*) {theirs}", [person]).fetchone()
        return [_sighting(Row(*row), name) for row in db.execute(query, [person, most])], count


def last_seen(gallery: Gallery) -> dict[str, int]:
    """For each person with a visit, in seconds since the epoch."""
    query = (
        "SELECT id, (SELECT MAX(departed) FROM visits WHERE person = summaries.id) FROM summaries"
    )
    with gallery.store.reading() as db:
        return {person: seconds for person, seconds in db.execute(query) if seconds}


def _sighting(row: Row, name: str) -> Sighting:
    first, last = local(row.arrived), local(row.departed)
    checked = None if row.checked is None else bool(row.checked)
    return Sighting(row.id, row.person, name, row.camera, first, last, checked)


def visit_span(gallery: Gallery) -> tuple[date, date] | None:
    """The first and the last day with a visit."""
    first_end = "(SELECT MIN(departed) FROM visits WHERE departed >= ?)"
    query = f"""SELECT MIN(arrived), (SELECT MAX(departed) FROM visits) FROM visits
                WHERE departed BETWEEN ? AND {first_end} + {LONGEST}"""
    with gallery.store.reading() as db:
        first, last = db.execute(query, [midnight(EARLIEST)] * 2).fetchone()
    return None if first is None else (local(first).date(), local(last).date())


def save_visits(gallery: Gallery, visits: Iterable[Visit], forgotten: Collection[str] = ()) -> None:
    """Saving a visit again changes its end, so none is ever doubled."""
    with gallery.store.writing() as db:
        (cleared,) = db.execute("SELECT cleared FROM state").fetchone()
        cleared = int(cleared) if cleared <= time.time() else 0  # the clock was wrong then
        for visit in visits:
            times = {"first": int(visit.first), "last": int(visit.last), "cleared": cleared}
            row = {"id": visit.id, "person": visit.person, "camera": stored_source(visit.camera)}
            db.execute(SAVE, row | times | {"checked": visit.checked})
        for table in ("evidence", "visits"):
            db.execute(f"DELETE FROM {table} WHERE id {AMONG}", [among(forgotten)])
        db.execute(VISITS_CHANGED)


def delete_visit(gallery: Gallery, visit: str) -> Change:
    with gallery.changing() as change:
        change.sentence = f"Deleted {_touched(gallery, change, visit)}."
        change.delete("visits", "id = ?", visit)
        change.delete("deleted_visits", "id = ?", visit)  # if an import has brought it back
        change.insert("deleted_visits", id=visit)
    return change


def reassign_visit(gallery: Gallery, visit: str, person: str) -> Change:
    with gallery.changing() as change:
        name = gallery.person(person).name
        change.sentence = f"Gave {_touched(gallery, change, visit)} to {name}."
        change.touch(person)
        change.update("visits", "id = ?", visit, person=person)
    return change


def clear_visits(gallery: Gallery) -> None:
    with gallery.store.writing() as db:
        for table in LOG:
            db.execute(f"DELETE FROM {table}")
        db.execute("UPDATE state SET cleared = ?, visits_revision = random()", [time.time()])


def kept_from(days: int | None) -> int:
    """Whole days expire, so that no day's attendance is ever shown in part."""
    return midnight(date.today() - timedelta(days)) if days else 0


def expire_visits(gallery: Gallery, days: int) -> None:
    cutoff = kept_from(days)
    expired = {
        "evidence": "(SELECT departed FROM visits WHERE id = evidence.id) < :cutoff",
        "visits": "departed < :cutoff",
        "marks": "day < :day",
    }
    values = {"cutoff": cutoff, "day": local(cutoff).date().isoformat()}
    gallery.store.purge(expired, values, then=[VISITS_CHANGED])


def _touched(gallery: Gallery, change: Change, visit: str) -> str:
    """Returns the words for the visit."""
    query = "SELECT person, arrived FROM visits WHERE id = ?"
    for person, arrived in change.db.execute(query, [visit]).fetchall():
        change.touch(person)
        return f"the visit of {gallery.person(person).name} at {local(arrived):%Y-%m-%d %H:%M}"
    raise StablefaceError("That visit is no longer in the gallery. Choose another.")
