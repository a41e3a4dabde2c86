"""The gallery's file: opening it with care, transactions, and what its errors mean to a user."""

import os
import sqlite3
import threading
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from sqlite_utils import Database

from stableface.core.errors import StablefaceError
from stableface.core.progress import Progress, ignore
from stableface.models.folders import close_to_others, make_private, signature
from stableface.models.gallery.errors import GalleryBusy, GalleryGone
from stableface.models.gallery.schema import APPLICATION_ID, FORMAT, migrations

FILE_NAME = "gallery.db"
PATIENCE_SECONDS, HURRIED_SECONDS = 30.0, 0.25  # with another program's transaction
CHECKED_WHOLE_BYTES = 100_000_000  # reading a larger file would hold up every start
TABLES = {
    1: {"state", "people", "recordings", "samples", "pictures", "sightings", "vectors", "subnets"},
    2: {"state", "people", "recordings", "samples", "pictures", "visits", "vectors", "subnets"}
    | {"summaries", "deleted_visits"},
}
TABLES[3] = TABLES[2] | {"memberships", "marks", "deleted_people"}
TABLES[3] |= {"tracklets", "card_pictures", "evidence"}
SMALL_TABLES = {"state", "people", "summaries"}
# With temporary data in memory, nothing is ever written outside the data folder.
SETUP = "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY"

DAMAGED = "is damaged. Restore a backup, or move it away and import an export"
UNWRITABLE = "can't be written: it or its folder is read-only. Allow writing and try again"
BUSY = "is busy in another program. Try again when that has finished"
GONE = "has been removed, so nobody is named. Enrol people, or import an export"
TROUBLES = {
    sqlite3.SQLITE_BUSY: BUSY,
    sqlite3.SQLITE_CANTOPEN: UNWRITABLE,
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_FULL: "can't be written: the disk is full. Free some space and try again",
    sqlite3.SQLITE_IOERR: "can't be read or written: the disk is full or failing. Check it",
    sqlite3.SQLITE_NOTADB: DAMAGED,
    sqlite3.SQLITE_READONLY: UNWRITABLE,
}


class _PerThread(threading.local):
    db: Database | None = None  # during a transaction
    patience = PATIENCE_SECONDS


class Store:
    """Any thread may use it. Each transaction opens the file anew, so none ever reads a gallery
    that has been removed or replaced; one inside another joins it.

    The rollback journal is used rather than WAL: the gallery is then one file to back up, opens
    in a read-only folder, and leaves no deleted bytes in a log.
    """

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        self._thread = _PerThread()
        # Read in place of a file that is gone, or is of an old format and can't be upgraded.
        self._stand_in: tuple[object, Database] | None = None
        self._standing_in = threading.Lock()

    @property
    def exists(self) -> bool:
        """An empty file doesn't count: it may be a backup that is just being copied in."""
        return signature(self.path) is not None

    def open(self, progress: Progress = ignore) -> None:
        """Make the file, or check it and bring it to the current format."""
        try:
            make_private(self.path.parent)
            if not self.path.exists():
                self.path.touch(0o600)  # SQLite gives its journal the same mode
            close_to_others(self.path)  # a restored backup may not be
        except OSError as error:
            raise StablefaceError(
                f"Can't keep a gallery in {self.path.parent}: {error.strerror}. "
                "Allow writing there, or point STABLEFACE_HOME at another folder."
            ) from error
        with self._explained(), closing(self._connect_to_file()) as db:
            self._prepare(db, progress)

    def trouble(self, what: str) -> StablefaceError:
        kind = {BUSY: GalleryBusy, GONE: GalleryGone}.get(what, StablefaceError)
        return kind(f"The gallery {self.path} {what}.")

    @contextmanager
    def hurried(self) -> Iterator[None]:
        """For work that can be done later, and so shouldn't wait for another program."""
        usual = self._thread.patience
        self._thread.patience = HURRIED_SECONDS
        try:
            yield
        finally:
            self._thread.patience = usual

    @contextmanager
    def reading(self) -> Iterator[Database]:
        """One consistent view."""
        with self._transaction("BEGIN") as db:
            yield db

    @contextmanager
    def writing(self) -> Iterator[Database]:
        """All or nothing. The lock is taken first: a reader that turns writer can't wait for it."""
        if not self.exists:
            raise self.trouble(GONE)
        with self._transaction("BEGIN IMMEDIATE") as db:
            yield db

    def purge(
        self, conditions: Mapping[str, str], values: Mapping[str, object], then: Iterable[str]
    ) -> None:
        """Deletes each table's rows that meet its condition. With none, it writes nothing."""
        rows = [f"FROM {table} WHERE {condition}" for table, condition in conditions.items()]
        with self.reading() as db:
            if not any(db.execute(f"SELECT 1 {each}", dict(values)).fetchone() for each in rows):
                return
        with self.writing() as db:
            for each in rows:
                db.execute(f"DELETE {each}", dict(values))
            for statement in then:
                db.execute(statement)

    def shrink(self) -> None:
        """Give an emptied gallery's space back. The copy that this takes is made in memory."""
        with suppress(sqlite3.OperationalError), closing(self._connect_to_file()) as db:
            db.vacuum()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Database]:
        with self._explained():
            if self._thread.db:
                yield self._thread.db
                return
            with closing(self._connect()) as db:  # closing rolls back what is not committed
                db.execute(begin)
                self._thread.db = db
                try:
                    yield db
                    db.commit()
                finally:
                    self._thread.db = None

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            if (what := _meaning(error)) is None:
                raise
            raise self.trouble(what) from error

    def _connect(self) -> Database:
        if not self.exists:
            self._stand_in_for(None)
        elif not self._stands_in():
            db = self._connect_to_file()
            try:
                if _header(db) == (APPLICATION_ID, FORMAT) or self._prepare(db, ignore):
                    return db
            except BaseException:
                db.close()
                raise
            db.close()
        with self._standing_in:
            assert self._stand_in
            db = Database(memory_name=self._stand_in[1].memory_name, execute_plugins=False)
        db.execute("PRAGMA query_only = ON")
        return db

    def _connect_to_file(self) -> Database:
        uri = f"file:{quote(os.fsencode(self.path), safe='')}?mode=rw"  # which never creates it
        connection = sqlite3.connect(uri, timeout=self._thread.patience, uri=True)
        connection.executescript(SETUP)
        return Database(connection, execute_plugins=False)

    def _prepare(self, db: Database, progress: Progress) -> bool:
        """Returns whether the file itself is ready, rather than its stand-in."""
        with db.atomic():
            (owner, version) = _header(db)
            tables = set(db.table_names())
            if owner != APPLICATION_ID and tables:
                raise self.trouble("is another program's database. Move it away")
            if version > FORMAT:
                raise self.trouble("was made by a newer Stableface. Upgrade to open it")
            if tables and not (version in TABLES and tables >= TABLES[version] and self._sound(db)):
                raise self.trouble(DAMAGED)
        if version < FORMAT:
            try:
                db.execute("BEGIN IMMEDIATE")
                migrations(progress).apply(db)
                db.commit()
            except sqlite3.OperationalError as error:
                if _meaning(error) != UNWRITABLE:
                    raise
                db.rollback()
                self._stand_in_for(db, progress)
                return False
        return True

    def _sound(self, db: Database) -> bool:
        checks = ["PRAGMA quick_check"]
        if self.path.stat().st_size > CHECKED_WHOLE_BYTES:
            checks = [f"PRAGMA quick_check({name})" for name in SMALL_TABLES & {*db.table_names()}]
        return all(db.execute(check).fetchall() == [("ok",)] for check in checks)

    def _stands_in(self) -> bool:
        return self._stand_in is not None and self._stand_in[0] == signature(self.path)

    def _stand_in_for(self, original: Database | None, progress: Progress = ignore) -> None:
        with self._standing_in:
            if not self._stands_in():
                # Taken first, so that a file that changes meanwhile is read again.
                seen = signature(self.path) if original else None
                copy = Database(memory_name=uuid.uuid4().hex, execute_plugins=False)
                copy.conn.executescript(SETUP)
                if original:
                    original.conn.backup(copy.conn)
                migrations(progress).apply(copy)
                self._stand_in = seen, copy


def _header(db: Database) -> tuple[int, int]:
    query = "PRAGMA application_id", "PRAGMA user_version"
    owner, version = (db.execute(each).fetchone()[0] for each in query)
    return owner, version


def _meaning(error: sqlite3.DatabaseError) -> str | None:
    return TROUBLES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
