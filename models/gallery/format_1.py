"""The tables of release 0.1.0. Every gallery starts from them, so they never change."""

APPLICATION_ID = 0x53744661  # "StFa"

FORMAT_1 = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = 1;

CREATE TABLE state (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    engine TEXT,
    revision INTEGER NOT NULL
);
INSERT INTO state VALUES (1, NULL, 0);

CREATE TABLE people (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL UNIQUE,
    created TEXT NOT NULL,
    portrait INTEGER
);
CREATE TABLE recordings (
    id TEXT PRIMARY KEY,
    person TEXT NOT NULL REFERENCES people,
    source TEXT NOT NULL,
    created TEXT NOT NULL
);
CREATE INDEX recordings_of_person ON recordings (person);
CREATE TABLE samples (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    recording TEXT NOT NULL REFERENCES recordings,
    face TEXT NOT NULL,
    time REAL,
    quality REAL NOT NULL,
    sha256 TEXT NOT NULL
);
CREATE INDEX samples_of_recording ON samples (recording, quality);
CREATE TABLE pictures (
    id INTEGER PRIMARY KEY REFERENCES samples,
    jpeg BLOB NOT NULL
);
CREATE TABLE sightings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    person TEXT NOT NULL REFERENCES people,
    arrived TEXT NOT NULL,
    departed TEXT NOT NULL,
    source TEXT NOT NULL
);
CREATE INDEX sightings_of_person ON sightings (person);

CREATE TABLE vectors (
    id INTEGER PRIMARY KEY REFERENCES samples ON DELETE CASCADE,
    recipe TEXT NOT NULL,
    data BLOB NOT NULL
);
CREATE TABLE subnets (
    id TEXT PRIMARY KEY REFERENCES people ON DELETE CASCADE,
    recipe TEXT NOT NULL,
    data BLOB NOT NULL
);

CREATE TRIGGER sample_added AFTER INSERT ON samples BEGIN
    DELETE FROM subnets WHERE id = (SELECT person FROM recordings WHERE id = new.recording);
END;
CREATE TRIGGER sample_removed AFTER DELETE ON samples BEGIN
    DELETE FROM subnets WHERE id = (SELECT person FROM recordings WHERE id = old.recording);
END;
CREATE TRIGGER recording_moved AFTER UPDATE OF person ON recordings BEGIN
    DELETE FROM subnets WHERE id IN (old.person, new.person);
END;
"""
