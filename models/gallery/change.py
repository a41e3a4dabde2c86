"""Edits that remember how to take themselves back. That memory is never written to disk."""

from collections.abc import Sequence
from typing import Any

from sqlite_utils import Database


class Change:
    """Undoing touches only the rows that this change did, so later work is left as it is.

    Table and column names come from the code; all values are bound.
    """

    def __init__(self, db: Database) -> None:
        self._db = db
        self._inverses: list[tuple[str, Sequence[Any]]] = []

    def insert(self, table: str, **values: Any) -> int:
        """Returns the new row's rowid."""
        rowid = self._db.execute(_insert(table, list(values)), list(values.values())).lastrowid
        assert rowid is not None
        self._inverses.append((f"DELETE FROM {table} WHERE id = ?", [values.get("id", rowid)]))
        return rowid

    def update(self, table: str, where: str, argument: object, **values: Any) -> None:
        columns = ", ".join(f"{column} = ?" for column in values)
        old = self._db.execute(
            f"SELECT {', '.join(values)}, id FROM {table} WHERE {where}", [argument]
        )
        self._inverses += [(f"UPDATE {table} SET {columns} WHERE id = ?", row) for row in old]
        self._db.execute(
            f"UPDATE {table} SET {columns} WHERE {where}", [*values.values(), argument]
        )

    def delete(self, table: str, where: str, *arguments: object) -> None:
        old = self._db.execute(f"SELECT * FROM {table} WHERE {where}", arguments)
        restore = _insert(table, [column[0] for column in old.description])
        self._inverses += [(restore, row) for row in old]
        self._db.execute(f"DELETE FROM {table} WHERE {where}", arguments)

    def revert(self, db: Database) -> None:
        """Raises sqlite3.IntegrityError where later changes are in the way."""
        for statement, arguments in reversed(self._inverses):
            db.execute(statement, arguments)


def _insert(table: str, columns: list[str]) -> str:
    return f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
