"""Attendance: for each person and local day, when they were first and last seen, and how long."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from enum import StrEnum
from functools import lru_cache

from stableface.models.gallery.gallery import Gallery
from stableface.models.gallery.names import name_key
from stableface.models.gallery.visits import Selection, local, midnight, named_rows


class Checked(StrEnum):
    """Whether visits passed the check for photos and screens."""

    YES = "yes"
    PARTLY = "partly"
    NO = "no"
    NOT_RECORDED = ""

    @classmethod
    def of(cls, checked: int | None) -> Checked:
        return cls.NOT_RECORDED if checked is None else cls.YES if checked else cls.NO

    def joined(self, other: Checked) -> Checked:
        if self is other:
            return self
        return Checked.NO if {self, other} <= {Checked.NO, Checked.NOT_RECORDED} else Checked.PARTLY

    @property
    def remark(self) -> str:
        """Where there is something to doubt."""
        return {Checked.NO: "unchecked", Checked.PARTLY: "partly unchecked"}.get(self, "")


@dataclass(frozen=True)
class Attendance:
    day: date
    person: str
    name: str
    first: datetime  # in local time
    last: datetime  # the next midnight, for someone who stayed past it
    present: timedelta  # as time passes, whatever the clocks did; overlapping visits count once
    visits: int
    checked: Checked

    @property
    def span(self) -> timedelta:
        """From first to last seen: the stay, where a camera sees only the door."""
        return self.last - self.first


@dataclass(slots=True)
class _Tally:
    name: str
    first: int
    last: int
    checked: Checked
    seconds: int = 0
    visits: int = 0

    def add(self, start: int, end: int, checked: Checked) -> None:
        """In the order of their starts."""
        if end > self.last:
            self.seconds += end - max(start, self.last)
            self.last = end
        self.visits += 1
        self.checked = self.checked.joined(checked)


def attendance(gallery: Gallery, selection: Selection) -> Iterator[Attendance]:
    """By day, and then by name. Each day is given as soon as it is complete."""
    open_days: dict[date, dict[str, _Tally]] = {}
    days = _Days(selection)
    for row, name in named_rows(gallery, selection):
        checked = Checked.of(row.checked)
        for day, start, end in days.split(row.arrived, row.departed):
            tallies = open_days.setdefault(day, {})
            if row.person not in tallies:
                tallies[row.person] = _Tally(name, start, start, checked)
            tallies[row.person].add(start, end, checked)
        while open_days and days.end_of(earliest := min(open_days)) <= row.arrived:
            yield from _summed(earliest, open_days.pop(earliest))
    for day in sorted(open_days):
        yield from _summed(day, open_days[day])


def _summed(day: date, tallies: dict[str, _Tally]) -> Iterator[Attendance]:
    for person, each in sorted(tallies.items(), key=lambda item: name_key(item[1].name)):
        first = local(each.first)
        last = local(each.last)
        present = timedelta(seconds=each.seconds)
        yield Attendance(day, person, each.name, first, last, present, each.visits, each.checked)


class _Days:
    def __init__(self, selection: Selection) -> None:
        self._start, self._end = selection.start, selection.end
        self.end_of = lru_cache(None)(lambda day: midnight(day + timedelta(1)))

    def split(self, arrived: int, departed: int) -> Iterator[tuple[date, int, int]]:
        """A visit's share of each selected day. One that ends at midnight has none of the next."""
        start, end = max(arrived, self._start), min(departed, self._end)
        if arrived < start == end:
            return
        day = date.fromtimestamp(start)
        while end > (boundary := self.end_of(day)):
            if boundary > start:  # or else the clocks skipped the whole day
                yield day, start, boundary
            day = day + timedelta(1)
            start = boundary
        yield day, start, end
