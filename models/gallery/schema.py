"""The gallery's tables. A released migration never changes or is renamed: add another.

When SQLite rearranges a page, it can leave a stray copy of a row there, which no deletion
reaches. But what doesn't fit a row's first page goes to overflow pages, which are never moved or
shared, and which `secure_delete` zeroes. So whatever is personal comes after a page of `padding`,
and deleting it needs no VACUUM. An index can't be padded: it holds a `hint`, a hash too short to
say whose it is.
"""

import hashlib
import zlib
from contextlib import suppress

from sqlite_utils import Database, Migrations

from stableface.core.progress import Progress, counted
from stableface.core.urls import safe_url
from stableface.models.faces.portraits import portrait_score
from stableface.models.faces.samples import Sample, face_from_json
from stableface.models.gallery.change import SUMMARISE
from stableface.models.gallery.names import free_name, from_earlier_release, name_key

APPLICATION_ID = 0x53744661  # "StFa"
FORMAT = 3
PADDING = "padding BLOB NOT NULL DEFAULT (zeroblob(4096))"
PICTURES_AT_ONCE = 200

FORMAT_2 = f"""
PRAGMA user_version = 2;

CREATE TABLE state (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    engine TEXT,
    fell_back INTEGER NOT NULL,
    identity INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    visits_revision INTEGER NOT NULL,
    cleared REAL NOT NULL
);

CREATE TABLE people (
    id TEXT PRIMARY KEY,
    hint INTEGER NOT NULL,
    created TEXT NOT NULL,
    portrait INTEGER,
    {PADDING},
    name TEXT NOT NULL
);
CREATE INDEX people_by_hint ON people (hint);
CREATE TABLE summaries (
    id TEXT PRIMARY KEY REFERENCES people ON DELETE CASCADE,
    recordings INTEGER NOT NULL,
    samples INTEGER NOT NULL,
    portrait INTEGER NOT NULL,
    stamp INTEGER NOT NULL
) WITHOUT ROWID;
CREATE TABLE recordings (
    id TEXT PRIMARY KEY,
    person TEXT NOT NULL REFERENCES people,
    created TEXT NOT NULL,
    {PADDING},
    source TEXT NOT NULL
);
CREATE INDEX recordings_by_person ON recordings (person, id);
CREATE TABLE samples (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    recording TEXT NOT NULL REFERENCES recordings,
    hint INTEGER NOT NULL,
    time REAL,
    quality REAL NOT NULL
);
CREATE INDEX samples_by_recording ON samples (recording, quality);
CREATE INDEX samples_by_hint ON samples (hint);
CREATE TABLE pictures (
    id INTEGER PRIMARY KEY REFERENCES samples,
    {PADDING},
    face TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    jpeg BLOB NOT NULL
);

CREATE TABLE visits (
    id TEXT NOT NULL UNIQUE,
    person TEXT NOT NULL,  -- as a foreign key, it would make SQLite clear the table row by row
    camera TEXT NOT NULL,
    arrived INTEGER NOT NULL,
    departed INTEGER NOT NULL
);
CREATE INDEX visits_by_person ON visits (person, departed);
CREATE INDEX visits_by_time ON visits (departed, arrived);
CREATE INDEX visits_by_length ON visits (departed - arrived);
CREATE TABLE deleted_visits (id TEXT PRIMARY KEY);

CREATE TABLE vectors (
    id INTEGER PRIMARY KEY REFERENCES samples ON DELETE CASCADE,
    recipe TEXT NOT NULL,
    {PADDING},
    data BLOB NOT NULL
);
CREATE TABLE subnets (
    id TEXT PRIMARY KEY REFERENCES people ON DELETE CASCADE,
    recipe TEXT NOT NULL,
    {PADDING},
    template BLOB NOT NULL,
    data BLOB NOT NULL
);

CREATE TRIGGER sample_added AFTER INSERT ON samples BEGIN
    DELETE FROM subnets WHERE id = (SELECT person FROM recordings WHERE id = new.recording);
END;
CREATE TRIGGER sample_removed AFTER DELETE ON samples BEGIN
    DELETE FROM subnets WHERE id = (SELECT person FROM recordings WHERE id = old.recording);
END;
CREATE TRIGGER sample_moved AFTER UPDATE OF recording ON samples BEGIN
    DELETE FROM subnets WHERE id IN (
        SELECT person FROM recordings WHERE id IN (old.recording, new.recording)
    );
END;
CREATE TRIGGER recording_moved AFTER UPDATE OF person ON recordings BEGIN
    DELETE FROM subnets WHERE id IN (old.person, new.person);
END;
"""

FORMAT_3 = f"""
PRAGMA user_version = 3;

ALTER TABLE visits ADD COLUMN checked INTEGER;
CREATE INDEX visits_by_arrival ON visits (arrived);
ALTER TABLE samples ADD COLUMN portrait_score REAL NOT NULL DEFAULT 0;
ALTER TABLE people ADD COLUMN consented TEXT;

CREATE TABLE memberships (
    id TEXT PRIMARY KEY,
    person TEXT NOT NULL REFERENCES people,
    joined TEXT NOT NULL,
    late_after TEXT,  -- HH:MM, the same for a whole group
    {PADDING},
    name TEXT NOT NULL
);
CREATE INDEX memberships_by_person ON memberships (person);
CREATE TABLE marks (
    id TEXT PRIMARY KEY,
    membership TEXT NOT NULL REFERENCES memberships,
    day TEXT NOT NULL,
    status TEXT NOT NULL,
    UNIQUE (membership, day)
);
CREATE TABLE deleted_people (id TEXT PRIMARY KEY);

ALTER TABLE state ADD COLUMN inbox_revision INTEGER NOT NULL DEFAULT 0;
CREATE TABLE tracklets (
    id TEXT PRIMARY KEY,
    card TEXT NOT NULL,
    person TEXT REFERENCES people,  -- whose new look it is; a visitor has none
    visit TEXT NOT NULL,  -- shared by those of one stay
    camera TEXT NOT NULL,
    arrived INTEGER NOT NULL,
    departed INTEGER NOT NULL,
    checked INTEGER NOT NULL
);
CREATE INDEX tracklets_by_card ON tracklets (card);
CREATE INDEX tracklets_by_person ON tracklets (person);
CREATE INDEX tracklets_by_time ON tracklets (departed);
CREATE TABLE card_pictures (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    tracklet TEXT NOT NULL REFERENCES tracklets ON DELETE CASCADE,
    time REAL NOT NULL,
    quality REAL NOT NULL,
    recipe TEXT NOT NULL,
    {PADDING},
    vector BLOB NOT NULL,
    face TEXT NOT NULL,
    jpeg BLOB NOT NULL
);
CREATE INDEX card_pictures_by_tracklet ON card_pictures (tracklet);
CREATE TABLE evidence (
    id TEXT PRIMARY KEY,  -- its visit's
    taken INTEGER NOT NULL,
    {PADDING},
    jpeg BLOB NOT NULL
);
CREATE INDEX evidence_by_time ON evidence (taken);
"""

# Children before their parents. Format 1's vectors and subnets are of engines that are gone.
KEPT_FROM_1 = ["sightings", "pictures", "samples", "recordings", "people", "state"]
SET_ASIDE_1 = """
DROP TRIGGER sample_added; DROP TRIGGER sample_removed; DROP TRIGGER recording_moved;
DROP TABLE vectors; DROP TABLE subnets;
"""
# Format 1 doesn't say why it uses `classic`. Next to MAX, SQLite takes a bare column from the row
# that has the maximum.
COPY_FROM_1 = """
INSERT INTO state SELECT 1, engine, engine IS 'classic', random(), random(), random(), 0
    FROM old_state;
INSERT INTO people (id, hint, created, portrait, name)
    SELECT id, name_hint(name), created, portrait, name FROM old_people;
INSERT INTO recordings (id, person, created, source)
    SELECT id, person, created, safe_url(source) FROM old_recordings;
INSERT INTO samples SELECT id, recording, hint(sha256), time, quality FROM old_samples;
INSERT INTO summaries SELECT person, recordings, samples, best, random() FROM (
    SELECT person, COUNT(DISTINCT recording) AS recordings, COUNT(*) AS samples,
           samples.id AS best, MAX(quality + (samples.id IS portrait) * 2)
    FROM people JOIN recordings ON person = people.id JOIN samples ON recording = recordings.id
    GROUP BY person
);
INSERT INTO visits
    SELECT lower(hex(randomblob(16))), person, safe_url(source),
           strftime('%s', arrived), strftime('%s', departed)
    FROM old_sightings ORDER BY id;
"""


def hint(text: str) -> int:
    return zlib.crc32(text.encode()) & 0xFFFF


def name_hint(name: str) -> int:
    return hint(name_key(name))


def migrations(progress: Progress) -> Migrations:
    steps = Migrations("stableface")

    @steps()
    def create_format_1(db: Database) -> None:
        """Its tables are only ever read, so a new gallery starts with the next format's."""
        db.execute(f"PRAGMA application_id = {APPLICATION_ID}")

    @steps()
    def upgrade_to_format_2(db: Database) -> None:
        if not db["people"].exists():
            db.executescript(FORMAT_2)
            db.execute("INSERT INTO state VALUES (1, NULL, 0, random(), random(), random(), 0)")
            return
        for function in (hint, name_hint, safe_url):
            db.conn.create_function(function.__name__, 1, function)
        db.executescript(SET_ASIDE_1)
        for table in KEPT_FROM_1:
            db.execute(f"ALTER TABLE {table} RENAME TO old_{table}")
        db.executescript(FORMAT_2 + COPY_FROM_1)
        _move_pictures(db, progress)
        for table in KEPT_FROM_1:
            db.execute(f"DROP TABLE old_{table}")

    @steps()
    def upgrade_to_format_3(db: Database) -> None:
        db.executescript(FORMAT_3)
        _make_names_visible(db)
        _choose_portraits(db, progress)

    return steps


def _make_names_visible(db: Database) -> None:
    """Of two that then read alike, the one that was plain already, or else the older, stays."""
    people = db.execute("SELECT id, name FROM people ORDER BY created, rowid").fetchall()
    rename = """UPDATE people SET hint = :hint, name = :name
                WHERE id = :id AND (hint, name) != (:hint, :name)"""
    taken: set[str] = set()
    clashing = []

    def store(person: str, name: str) -> None:
        taken.add(name_key(name))
        db.execute(rename, {"id": person, "hint": name_hint(name), "name": name})

    for person, old in sorted(people, key=lambda row: from_earlier_release(row[1]) != row[1]):
        name = from_earlier_release(old)
        if name_key(name) in taken:
            clashing.append((person, name))
        else:
            store(person, name)
    for person, name in clashing:  # last, so that they take nobody's own name
        store(person, free_name(name, lambda each: name_key(each) in taken))


def _choose_portraits(db: Database, progress: Progress) -> None:
    """Those that the user chose stay."""
    query = "SELECT jpeg, sha256, face, quality FROM samples JOIN pictures USING (id) WHERE id = ?"
    ids = [number for (number,) in db.execute("SELECT id FROM pictures")]
    for number in counted(ids, "Choosing portraits", progress):
        with suppress(ValueError, TypeError, KeyError):  # damage is reported where it is met
            jpeg, sha256, face, quality = db.execute(query, [number]).fetchone()
            if hashlib.sha256(jpeg).hexdigest() == sha256:
                score = portrait_score(Sample(jpeg, face_from_json(face), None, quality))
                db.execute("UPDATE samples SET portrait_score = ? WHERE id = ?", [score, number])
    for person, stamp in db.execute("SELECT id, stamp FROM summaries").fetchall():
        db.execute(SUMMARISE, {"person": person, "stamp": stamp})


def _move_pictures(db: Database, progress: Progress) -> None:
    """A few at a time, so that the new rows take the pages of the old ones."""
    ids = [number for (number,) in db.execute("SELECT id FROM samples ORDER BY id")]
    for start in counted(range(0, len(ids), PICTURES_AT_ONCE), "Upgrading the gallery", progress):
        last = ids[start : start + PICTURES_AT_ONCE][-1]
        db.execute(
            """INSERT INTO pictures (id, face, sha256, jpeg) SELECT id, face, sha256, jpeg
               FROM old_pictures JOIN old_samples USING (id) WHERE id <= ?""",
            [last],
        )
        db.execute("DELETE FROM old_pictures WHERE id <= ?", [last])
