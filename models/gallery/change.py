"""Edits that remember how to take themselves back. That memory is never written to disk."""

import json
import secrets
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from sqlite_utils import Database

AMONG = "IN (SELECT value FROM json_each(?))"
# What goes with a row when it is deleted: the table, and its column that holds the row's id.
BELONGINGS = {
    "people": [("visits", "person"), ("memberships", "person"), ("tracklets", "person")],
    "samples": [("vectors", "id"), ("pictures", "id")],
    "visits": [("evidence", "id")],
    "memberships": [("marks", "membership")],
    "tracklets": [("card_pictures", "tracklet")],
}
LOG = "evidence", "marks", "visits", "deleted_visits"  # the tables that are cleared together
VISITS_CHANGED = "UPDATE state SET visits_revision = random()"
INBOX_CHANGED = "UPDATE state SET inbox_revision = random()"
# Next to MAX, SQLite takes a bare column from the row that has the maximum.
SUMMARISE = """
REPLACE INTO summaries SELECT person, recordings, samples, best, :stamp FROM (
    SELECT person, COUNT(DISTINCT recording) AS recordings, COUNT(*) AS samples,
           samples.id AS best, MAX(portrait_score + (samples.id IS portrait) * 2)
    FROM people JOIN recordings ON person = people.id JOIN samples ON recording = recordings.id
    WHERE people.id = :person GROUP BY person
)"""


class _Inserted(NamedTuple):
    table: str
    ids: list[Any]


class _Updated(NamedTuple):
    table: str
    ids: list[Any]
    old: dict[str, Any]


class _Deleted(NamedTuple):
    table: str
    columns: list[str]
    rows: list[tuple[Any, ...]]


def among(ids: Iterable[object]) -> str:
    """The argument for AMONG."""
    return json.dumps(list(ids))


class Change:
    """One edit. Each person whom it touches gets a new stamp, and taking it back restores the old
    one. So while their stamps are as it left them, no other edit stands in the way.

    Table and column names come from the code; all values are bound.
    """

    def __init__(self, db: Database) -> None:
        self.sentence = ""  # that tells the user what was done
        self.notes: list[str] = []  # what else they should know
        self.db = db
        self._steps: list[_Inserted | _Updated | _Deleted] = []
        self._identity, self._cleared = db.execute("SELECT identity, cleared FROM state").fetchone()
        self._stamps_before: dict[str, int | None] = {}
        self._stamps_after: dict[str, int | None] = {}

    @property
    def people(self) -> Sequence[str]:
        return list(self._stamps_before)

    @property
    def is_empty(self) -> bool:
        return not self._steps

    def touch(self, *people: str) -> None:
        """Before any of their rows change."""
        for person in people:
            if person not in self._stamps_before:
                self._stamps_before[person] = self._stamp(person)

    def insert(self, table: str, **values: Any) -> Any:
        """Returns the new row's id."""
        rowid = self.db.execute(_insert(table, list(values)), list(values.values())).lastrowid
        key = values.get("id", rowid)
        last = self._steps[-1] if self._steps else None
        if isinstance(last, _Inserted) and last.table == table:
            last.ids.append(key)
        else:
            self._steps.append(_Inserted(table, [key]))
        return key

    def update(self, table: str, where: str, argument: object, **values: Any) -> None:
        ids_by_old: dict[tuple[Any, ...], list[Any]] = {}
        query = f"SELECT id, {', '.join(values)} FROM {table} WHERE {where}"
        for key, *old in self.db.execute(query, [argument]):
            ids_by_old.setdefault(tuple(old), []).append(key)
        for row, ids in ids_by_old.items():
            self._steps.append(_Updated(table, ids, dict(zip(values, row, strict=True))))
        columns = ", ".join(f"{column} = ?" for column in values)
        self.db.execute(f"UPDATE {table} SET {columns} WHERE {where}", [*values.values(), argument])

    def delete(self, table: str, where: str, argument: object) -> None:
        for owned, column in BELONGINGS.get(table, []):
            self.delete(owned, f"{column} IN (SELECT id FROM {table} WHERE {where})", argument)
        columns = [each.name for each in self.db.table(table).columns if each.name != "padding"]
        query = f"SELECT {', '.join(columns)} FROM {table} WHERE {where}"
        if rows := self.db.execute(query, [argument]).fetchall():
            self._steps.append(_Deleted(table, columns, rows))
            self.db.execute(f"DELETE FROM {table} WHERE {where}", [argument])

    def summarise(self, person: str) -> None:
        """Until then, the gallery's reads show the person as they were before the edit."""
        stamp = self._stamps_after.get(person) or secrets.randbits(63)
        self.db.execute(SUMMARISE, {"person": person, "stamp": stamp})
        self._stamps_after[person] = self._stamp(person)

    def finish(self) -> None:
        for person in self._stamps_before:
            self.summarise(person)
        self.db.execute("UPDATE state SET revision = random()")
        tables = {step.table for step in self._steps}
        if not tables.isdisjoint(LOG):
            self.db.execute(VISITS_CHANGED)
        if "tracklets" in tables:
            self.db.execute(INBOX_CHANGED)

    def follows(self, earlier: Change) -> bool:
        """Whether this is still that change's gallery, with its people as it left them."""
        stamps = earlier._stamps_after.items()
        return self._identity == earlier._identity and all(
            self._stamp(person) == stamp for person, stamp in stamps
        )

    def reverse(self, earlier: Change) -> None:
        """Visits that were cleared since stay cleared."""
        self.sentence = earlier.sentence
        self.touch(*earlier.people)
        self._stamps_after = dict(earlier._stamps_before)
        for step in reversed(earlier._steps):
            match step:
                case _Inserted(table, ids):
                    self.delete(table, f"id {AMONG}", among(ids))
                case _Updated(table, ids, old):
                    self.update(table, f"id {AMONG}", among(ids), **old)
                case _Deleted(table, columns, rows):
                    if table not in LOG or self._cleared == earlier._cleared:
                        for row in rows:
                            self.insert(table, **dict(zip(columns, row, strict=True)))

    def _stamp(self, person: str) -> int | None:
        query = "SELECT MAX(stamp) FROM summaries WHERE id = ?"
        stamp: int | None = self.db.execute(query, [person]).fetchone()[0]
        return stamp


def _insert(table: str, columns: list[str]) -> str:
    return f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
