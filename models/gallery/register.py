"""A group's register: for each member and day, whether they came."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from stableface.core.days import parse_time
from stableface.core.errors import StablefaceError
from stableface.models.gallery.attendance import Attendance, Checked, attendance
from stableface.models.gallery.change import AMONG, Change, among
from stableface.models.gallery.gallery import Gallery, Person
from stableface.models.gallery.groups import Membership, Memberships, Status, members_of
from stableface.models.gallery.names import name_key
from stableface.models.gallery.visits import Selection, local

MOST_DAYS = 1100  # three years
LEGEND = "P present, L late, A absent, E excused; * set by hand, ? unchecked"
CAME = Status.PRESENT, Status.LATE


class Cell(NamedTuple):
    status: Status | None = None  # none before they joined, or with no meeting
    by_hand: bool = False
    first_seen: datetime | None = None
    checked: Checked = Checked.NOT_RECORDED

    @property
    def unchecked(self) -> bool:
        """It rests on a visit that didn't pass the check for photos and screens."""
        return bool(self.checked.remark) and not self.by_hand

    @property
    def symbol(self) -> str:
        return (self.status or "")[:1].upper() + "*" * self.by_hand + "?" * self.unchecked


@dataclass(frozen=True)
class Member:
    person: str
    name: str
    since: date
    cells: Sequence[Cell]  # one for each of the register's days

    @property
    def totals(self) -> Counter[Status]:
        return _totals(self.cells)


@dataclass(frozen=True)
class Register:
    group: str
    late_after: time | None
    days: Sequence[date]
    members: Sequence[Member]  # by name

    def totals_on(self, day: date) -> Counter[Status]:
        return _totals(self.cells_on(day))

    def cells_on(self, day: date) -> list[Cell]:
        place = self.days.index(day)
        return [each.cells[place] for each in self.members]

    def missing_on(self, day: date) -> list[str]:
        """Who hasn't come and isn't excused: everyone, until the first of them has."""
        return [
            member.name
            for member, cell in zip(self.members, self.cells_on(day), strict=True)
            if cell.status is Status.ABSENT or (cell.status is None and member.since <= day)
        ]


def _totals(cells: Iterable[Cell]) -> Counter[Status]:
    return Counter(each.status for each in cells if each.status)


def register(
    gallery: Gallery,
    group: str,
    first: date | None = None,
    last: date | None = None,
    late_after: time | None = None,
) -> Register:
    """Unless they are given: from the group's start, up to today, and by its own time."""
    with gallery.store.reading():
        memberships = members_of(gallery, group)
        people = gallery.people_among([each.person for each in memberships])
        since = _starts(gallery, memberships, people)
    last = last or max(date.today(), first or date.min)
    marked = [day for each in memberships for day in each.marks]
    days = _days(first, last, begun=min([*since.values(), *marked]))
    if saved := max(each.late_after or "" for each in memberships):
        late_after = late_after or parse_time(saved)
    seen = {
        (each.person, each.day): each
        for each in attendance(gallery, Selection(days[0], last, among=since))
        if each.day >= since[each.person]
    }
    marks = {each.person: each.marks for each in memberships}
    meetings = {day for _, day in seen}
    meetings |= {day for each in marks.values() for day, mark in each.items() if mark in CAME}

    def member(person: Person) -> Member:
        start = since[person.id]
        cells = [
            _cell(
                seen.get((person.id, day)),
                marks[person.id].get(day),
                late_after,
                is_expected=day in meetings and day >= start,
            )
            for day in days
        ]
        return Member(person.id, person.name, start, cells)

    members = map(member, sorted(people, key=lambda each: name_key(each.name)))
    return Register(memberships[0].group, late_after, days, list(members))


def set_marks(
    gallery: Gallery, group: str, cells: Sequence[tuple[str, date]], status: Status | None
) -> Change:
    """Each cell is a person and a day. With no `status`, the visits decide again."""
    with gallery.changing() as change:
        group = members_of(gallery, group)[0].group
        memberships = Memberships(change)
        for person, day in cells:
            if not memberships.mark(person, group, day, status):
                name = gallery.person(person).name
                raise StablefaceError(f"{group} doesn't have {name}. Check the names.")
        what = (
            f"{len(cells)} cells" if len(cells) > 1 else f"{gallery.person(person).name} on {day}"
        )
        change.sentence = f"Marked {what} {status}." if status else f"Left {what} to the visits."
    return change


def set_late_after(gallery: Gallery, group: str, late_after: time | None) -> Change:
    clock = late_after and f"{late_after:%H:%M}"
    with gallery.changing() as change:
        members = members_of(gallery, group)
        group = members[0].group
        change.touch(*(each.person for each in members))
        change.update("memberships", "name = ?", group, late_after=clock)
        change.sentence = f"{group} is late after {clock}." if clock else f"{group} is never late."
    return change


def _starts(
    gallery: Gallery, memberships: Sequence[Membership], people: Sequence[Person]
) -> Mapping[str, date]:
    """The day from which each is expected.

    A group is mostly older than its entry here. So whoever was put in it on its first day counts
    from their enrolment, or from their first visit if that was earlier.
    """
    joined = {each.person: _day_of(each.joined) for each in memberships}
    founded = min(joined.values())
    founders = {each.id: _day_of(each.created) for each in people if joined[each.id] == founded}
    query = f"""SELECT id, (SELECT arrived FROM visits WHERE person = s.id ORDER BY departed)
                FROM summaries AS s WHERE id {AMONG}"""
    with gallery.store.reading() as db:
        for person, arrived in db.execute(query, [among(founders)]):
            first_visit = local(arrived).date() if arrived else founded
            joined[person] = min(founded, founders[person], first_visit)
    return joined


def _day_of(stored: str) -> date:
    return datetime.fromisoformat(stored).astimezone().date()


def _days(first: date | None, last: date, begun: date) -> list[date]:
    count = (last - first).days + 1 if first else min(max(1, (last - begun).days + 1), MOST_DAYS)
    if count < 1:
        raise StablefaceError("The first day is later than the last. Swap them.")
    if count > MOST_DAYS:
        raise StablefaceError(f"A register has at most {MOST_DAYS:,} days. Choose fewer.")
    return [last - timedelta(back) for back in reversed(range(count))]


def _cell(
    seen: Attendance | None, mark: Status | None, late_after: time | None, is_expected: bool
) -> Cell:
    if seen is None:
        return Cell(mark or (Status.ABSENT if is_expected else None), bool(mark))
    is_late = late_after is not None and seen.first.time() > late_after
    status = mark or (Status.LATE if is_late else Status.PRESENT)
    return Cell(status, bool(mark), seen.first, seen.checked)
