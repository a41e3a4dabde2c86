import json
import resource
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from benchmarks.data import ROOT
from stableface.core.errors import StablefaceError
from stableface.models.gallery import store
from tests.galleries import add, contents, made_up
from tests.helpers import WITHOUT_ROOTS_POWER, generated, save, spawn


def overwrite(path, at, content):
    with path.open("r+b") as file:
        file.seek(at)
        file.write(content)


def execute(path, statement):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(statement)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_bytes(b"a shopping list" * 99), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:200_000]), "damaged"),
        (lambda path: overwrite(path, 100_000, b"\xff" * 100_000), "damaged"),
        (lambda path: execute(path, "DROP TABLE state"), "damaged"),
        (lambda path: execute(path, "PRAGMA user_version = 4"), "newer"),
        (lambda path: execute(path, "PRAGMA application_id = 7"), "another program"),
    ],
    ids=["text", "cut", "overwritten", "a table gone", "newer", "foreign"],
)
def test_a_bad_gallery_is_refused_and_left_alone(demo, home, stableface, spoil, cause):
    spoil(home / "gallery.db")
    before = (home / "gallery.db").read_bytes()
    for command in (
        ["people", "list"],
        ["engine", "classic"],
        ["people", "delete", "Sample A", "--yes"],
    ):
        (line,) = stableface(*command, status=1).err.splitlines()
        assert cause in line and "gallery.db" in line
    assert (home / "gallery.db").read_bytes() == before


def test_a_full_disk_changes_nothing(workspace, monkeypatch):
    add(workspace, "A", made_up(0))
    before = contents(workspace)
    monkeypatch.setattr(store, "SETUP", f"{store.SETUP}; PRAGMA max_page_count = 1")
    with pytest.raises(StablefaceError, match="disk is full"):
        add(workspace, "B", made_up(1))
    assert contents(workspace) == before


def test_a_write_that_the_system_refuses_changes_nothing(demo, home, tmp_path):
    photo = save(tmp_path / "d.jpg", generated(3))
    before = (home / "gallery.db").read_bytes()
    assert spawn("identify", photo).status == 0  # so that Numba's cache needs no writing

    def limit(size):
        return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    enrolled = spawn("enroll", "D", photo, preexec_fn=limit(len(before)))
    exported = spawn("export", tmp_path / "all.zip", preexec_fn=limit(5000))
    assert enrolled.status == 1 and "disk is full" in enrolled.err
    assert exported.status == 1 and "Can't write" in exported.err
    assert (home / "gallery.db").read_bytes() == before
    assert sorted(path.name for path in tmp_path.iterdir()) == ["d.jpg", "home"]


def test_a_read_only_folder_names_people_and_refuses_edits(demo, home, tmp_path):
    photo = save(tmp_path / "a.jpg", generated(0))
    home.chmod(0o500)
    renamed = spawn("people", "rename", "Sample A", "X", before=WITHOUT_ROOTS_POWER)
    assert renamed.status == 1 and "read-only" in renamed.err
    assert spawn("identify", "--json", photo, before=WITHOUT_ROOTS_POWER).names == [["Sample A"]]
    home.chmod(0o700)


def test_kills_leave_the_state_before_or_after(shared):
    command = [sys.executable, "-m", "benchmarks", "kills", "--count", "12", "--json"]
    edits = json.loads(subprocess.check_output(command, cwd=ROOT))["kills"].values()
    assert [each["before"] + each["after"] for each in edits] == [2] * 6
    assert sum(each["killed in a transaction"] for each in edits) > 0
