"""The gallery's file: opening it with care, transactions, and what its errors mean to a user."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlite_utils import Database

from core.errors import StablefaceError
from models.folders import close_to_others, make_private
from models.gallery.schema import APPLICATION_ID, FORMAT, migrations

FILE_NAME = "gallery.db"
PATIENCE_SECONDS = 30  # with another program's transaction
CHECKED_WHOLE_BYTES = 100_000_000  # reading a larger file would hold up every start
SMALL_TABLES = {"state", "people", "recordings", "sightings"}
BIG_TABLES = {"samples", "pictures", "vectors", "subnets"}

DAMAGED = "is damaged. Restore a backup, or move it away and import an export"
UNWRITABLE = "can't be written: it or its folder is read-only. Allow writing and try again"
TROUBLES = {
    sqlite3.SQLITE_BUSY: "is busy in another program. Try again when that has finished",
    sqlite3.SQLITE_CANTOPEN: UNWRITABLE,
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_FULL: "can't be written: the disk is full. Free some space and try again",
    sqlite3.SQLITE_IOERR: "can't be read or written: the disk is full or failing. Check it",
    sqlite3.SQLITE_NOTADB: DAMAGED,
    sqlite3.SQLITE_READONLY: UNWRITABLE,
}


class Store:
    """One connection, for the thread that opened it.

    The rollback journal is used rather than WAL: the gallery is then one file to back up, opens
    in a read-only folder, and leaves no deleted bytes in a log.
    """

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        try:
            make_private(folder)
            if not self.path.exists():
                self.path.touch(0o600)  # SQLite gives its journal the same mode
            close_to_others(self.path)  # a restored backup may not be
        except OSError as error:
            raise StablefaceError(
                f"Can't keep a gallery in {folder}: {error.strerror}. "
                "Allow writing there, or point STABLEFACE_HOME at another folder."
            ) from error
        with self._explained():
            connection = sqlite3.connect(self.path, timeout=PATIENCE_SECONDS)
            self._db = Database(connection, execute_plugins=False)
        try:
            self._prepare()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._db.close()

    def trouble(self, what: str) -> StablefaceError:
        return StablefaceError(f"The gallery {self.path} {what}.")

    @contextmanager
    def reading(self) -> Iterator[Database]:
        """One consistent view."""
        with self._explained(), self._db.atomic():
            yield self._db

    @contextmanager
    def writing(self) -> Iterator[Database]:
        """All or nothing. The lock is taken first: a reader that turns writer can't wait for it."""
        with self._explained():
            self._db.execute("BEGIN IMMEDIATE")
            try:
                yield self._db
                self._db.commit()
            except BaseException:
                self._db.rollback()
                raise

    def scrub(self) -> None:
        """Rewrite the file. secure_delete misses copies that rows leave when pages are split."""
        with suppress(sqlite3.OperationalError):  # no room for the copy; the deletion stands
            self._db.vacuum()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            what = TROUBLES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
            if what is None:
                raise
            raise self.trouble(what) from error

    def _prepare(self) -> None:
        with self._explained():
            self._db.execute("PRAGMA foreign_keys = ON")
            self._db.execute("PRAGMA secure_delete = ON")
        with self.reading() as db:
            ((owner,),), ((version,),) = (
                db.execute("PRAGMA application_id"),
                db.execute("PRAGMA user_version"),
            )
            if owner != APPLICATION_ID and db.table_names():
                raise self.trouble("is another program's database. Move it away")
            if version > FORMAT or len(migrations.applied(db)) > FORMAT:
                raise self.trouble("was made by a newer Stableface. Upgrade to open it")
            if not self._intact(db):
                raise self.trouble(DAMAGED)
        if version < FORMAT:
            with self.writing() as db:
                migrations.apply(db)

    def _intact(self, db: Database) -> bool:
        tables, checks = set(db.table_names()), ["PRAGMA quick_check"]
        if tables and not tables >= SMALL_TABLES | BIG_TABLES:
            return False
        if self.path.stat().st_size > CHECKED_WHOLE_BYTES:
            checks = [f"PRAGMA quick_check({table})" for table in SMALL_TABLES]
        return all(db.execute(check).fetchall() == [("ok",)] for check in checks)
