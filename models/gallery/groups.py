"""Groups, such as Family or Choir. A group is its members, and goes with the last of them."""

import json
import uuid
from collections.abc import Collection, Iterable, Sequence
from datetime import date
from enum import StrEnum
from typing import NamedTuple

import msgspec
from sqlite_utils import Database

from stableface.core.errors import StablefaceError
from stableface.core.words import enumerated, plural
from stableface.models.gallery.change import AMONG, Change, among
from stableface.models.gallery.gallery import Gallery, Person, timestamp
from stableface.models.gallery.names import checked_name, name_key, search_key


class Status(StrEnum):
    PRESENT = "present"
    LATE = "late"
    ABSENT = "absent"
    EXCUSED = "excused"


class Membership(NamedTuple):
    person: str
    group: str
    joined: str
    late_after: str | None  # HH:MM
    marks: dict[date, Status]  # the days of its register that were set by hand


def all_groups(people: Iterable[Person]) -> list[str]:
    return sorted({group for each in people for group in each.groups}, key=search_key)


def in_words(people: Sequence[Person]) -> str:
    return people[0].name if len(people) == 1 else plural(len(people), "person", "people")


def regroup(
    gallery: Gallery, people: Collection[str], join: Sequence[str], leave: Sequence[str]
) -> Change:
    with gallery.changing() as change:
        members = [gallery.person(each) for each in people]
        memberships = Memberships(change)
        sentences = []
        for group in map(memberships.spelling, leave):
            leaving = [each for each in members if memberships.remove(each.id, group)]
            if not leaving:
                raise StablefaceError(f"{group} doesn't have {in_words(members)}. Check the names.")
            sentences.append(f"Took {in_words(leaving)} out of {group}.")
        for group in map(memberships.spelling, join):
            joining = [each for each in members if memberships.add(each.id, group)]
            known = f"{group} already has {in_words(members)}."
            sentences.append(f"Put {in_words(joining)} in {group}." if joining else known)
        change.sentence = " ".join(sentences)
    return change


def memberships_of(gallery: Gallery, person: str) -> list[Membership]:
    return _memberships(gallery, "person = ?", person)


def members_of(gallery: Gallery, group: str) -> list[Membership]:
    """It raises for a group that has none."""
    with gallery.store.reading() as db:
        spellings = _spellings(db)
        if spelling := spellings.get(name_key(group)):
            return _memberships(gallery, "name = ?", spelling)
    groups = sorted(spellings.values(), key=search_key)
    advice = f"Choose from {enumerated(groups)}" if groups else "Put people in it first"
    raise StablefaceError(f'There is no group "{group}". {advice}.')


def _memberships(gallery: Gallery, where: str, argument: str) -> list[Membership]:
    query = f"""SELECT person, name, joined, late_after,
                    (SELECT json_group_object(day, status) FROM marks
                     WHERE membership = memberships.id)
                FROM memberships WHERE {where} ORDER BY name"""
    with gallery.store.reading() as db:
        return msgspec.convert(
            [(*row, json.loads(marks)) for *row, marks in db.execute(query, [argument])],
            list[Membership],
        )


def _spellings(db: Database) -> dict[str, str]:
    return {name_key(name): name for (name,) in db.execute("SELECT DISTINCT name FROM memberships")}


class Memberships:
    """Within one edit. Names are compared as people's are, and keep their first spelling."""

    def __init__(self, change: Change) -> None:
        self._change = change
        self._spellings = _spellings(change.db)
        self._late_afters: dict[str, str | None] = {}

    def spelling(self, group: str) -> str:
        return self._spellings.setdefault(name_key(group), checked_name(group, "group"))

    def add(self, person: str, group: str, joined: str | None = None) -> bool:
        """Whether they were not in it yet."""
        if self._ids(person, group):
            return False
        self._change.touch(person)
        name = self.spelling(group)
        row = {"person": person, "name": name, "joined": joined or timestamp()}
        self._change.insert("memberships", id=uuid.uuid4().hex, late_after=self._late(name), **row)
        return True

    def adopt(self, person: str, other: Membership) -> None:
        """From a merge or an import. The earlier joining counts, and what is set here stays."""
        self.add(person, other.group, other.joined)
        (key,) = self._ids(person, other.group)
        db = self._change.db
        query = "SELECT joined, late_after FROM memberships WHERE id = ?"
        joined, late_after = had = db.execute(query, [key]).fetchone()
        wanted = min(joined, other.joined), late_after or other.late_after
        if wanted != had:
            self._change.touch(person)
            self._change.update(
                "memberships", "id = ?", key, joined=wanted[0], late_after=wanted[1]
            )
        marked = {day for (day,) in db.execute("SELECT day FROM marks WHERE membership = ?", [key])}
        for day, status in other.marks.items():
            if day.isoformat() not in marked:
                self._add_mark(person, key, day, status)

    def mark(self, person: str, group: str, day: date, status: Status | None) -> bool:
        """Whether they are in it. None takes the day's mark away."""
        for key in (ids := self._ids(person, group)):
            self._change.touch(person)
            self._change.delete("marks", "id = ?", f"{key} {day}")
            if status:
                self._add_mark(person, key, day, status)
        return bool(ids)

    def remove(self, person: str, group: str) -> bool:
        """Whether they were in it."""
        if ids := self._ids(person, group):
            self._change.touch(person)
            self._change.delete("memberships", f"id {AMONG}", among(ids))
        return bool(ids)

    def _add_mark(self, person: str, membership: str, day: date, status: Status) -> None:
        self._change.touch(person)
        row = {"membership": membership, "day": day.isoformat(), "status": status.value}
        self._change.insert("marks", id=f"{membership} {day}", **row)

    def _late(self, group: str) -> str | None:
        if group not in self._late_afters:
            query = "SELECT MAX(late_after) FROM memberships WHERE name = ?"
            (self._late_afters[group],) = self._change.db.execute(query, [group]).fetchone()
        return self._late_afters[group]

    def _ids(self, person: str, group: str) -> list[str]:
        rows = self._change.db.execute(
            "SELECT id, name FROM memberships WHERE person = ?", [person]
        )
        return [key for key, name in rows if name_key(name) == name_key(group)]
