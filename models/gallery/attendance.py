"""Attendance: for each person and local day, when they were first and last seen, and how long."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import lru_cache

from models.gallery.gallery import Gallery
from models.gallery.names import name_key
from models.gallery.visits import Selection, local, midnight, names_of


@dataclass(frozen=True)
class Attendance:
    day: date
    person: str
    name: str
    first: datetime  # in local time
    last: datetime  # the next midnight, for someone who stayed past it
    present: timedelta  # as time passes, whatever the clocks did; overlapping visits count once
    visits: int


@dataclass(slots=True)
class _Tally:
    first: int
    last: int
    seconds: int = 0
    visits: int = 0

    def add(self, start: int, end: int) -> None:
        """In the order of their starts."""
        if end > self.last:
            self.seconds += end - max(start, self.last)
            self.last = end
        self.visits += 1


def attendance(gallery: Gallery, selection: Selection) -> list[Attendance]:
    """By day, and then by name."""
    with gallery.store.reading() as db:
        rows = selection.rows(db, "arrived, departed, person")
        names = names_of(gallery, {person for _, _, person in rows})
    tallies: dict[tuple[date, str], _Tally] = {}
    days = _Days(selection)
    for arrived, departed, person in sorted(rows):
        for day, start, end in days.split(arrived, departed):
            tallies.setdefault((day, person), _Tally(start, start)).add(start, end)
    keys = {person: name_key(name) for person, name in names.items()}
    return [
        Attendance(
            day, person, names[person], local(each.first), local(each.last),
            timedelta(seconds=each.seconds), each.visits,
        )
        for (day, person), each in sorted(
            tallies.items(), key=lambda item: (item[0][0], keys[item[0][1]])
        )
    ]  # fmt: skip


class _Days:
    def __init__(self, selection: Selection) -> None:
        self._start, self._end = selection.start, selection.end
        self._end_of = lru_cache(None)(lambda day: midnight(day + timedelta(1)))

    def split(self, arrived: int, departed: int) -> Iterator[tuple[date, int, int]]:
        """A visit's share of each selected day. One that ends at midnight has none of the next."""
        start, end = max(arrived, self._start), min(departed, self._end)
        if arrived < start == end:
            return
        day = date.fromtimestamp(start)
        while end > (boundary := self._end_of(day)):
            if boundary > start:  # or else the clocks skipped the whole day
                yield day, start, boundary
            day, start = day + timedelta(1), boundary
        yield day, start, end
