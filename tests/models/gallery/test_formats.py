"""Galleries and exports of every released format open whole."""

import shutil
from datetime import UTC, datetime

import pytest

from stableface.app.workspace.workspace import Workspace
from stableface.models.gallery.gallery import Gallery
from tests.galleries import contents, sql
from tests.helpers import FIXTURES, WITHOUT_ROOTS_POWER, all_bytes, generated, save, spawn

SIZES = {"Sample A": [2, 4], "Sample B": [4]}
SEEN = (
    datetime(2026, 12, 31, 19, 14, 21, tzinfo=UTC),
    datetime(2026, 12, 31, 19, 14, 30, tzinfo=UTC),
)


@pytest.fixture
def released(home):
    """The home holds a `deep` gallery of release 0.1.0."""
    home.mkdir()
    return shutil.copy(FIXTURES / "format-1" / "gallery.db", home / "gallery.db")


@pytest.fixture
def photo(tmp_path):
    return save(tmp_path / "three.png", generated(0, 3, 1, moment=0))


def sizes(workspace):
    return {name: sorted(map(len, each)) for name, each in contents(workspace).items()}


@pytest.mark.parametrize("stored", ["gallery.db", "export.zip"])
@pytest.mark.parametrize("version", [1, 2])
def test_it_opens_whole_under_either_engine(home, stableface, photo, deep, version, stored):
    fixture = FIXTURES / f"format-{version}" / stored
    if stored == "export.zip":
        stableface("import", fixture)
    else:
        home.mkdir()
        shutil.copy(fixture, home)
    with Workspace(home) as workspace:
        assert (sizes(workspace), workspace.engine_name) == (SIZES, "deep")
        assert all(each.checked is None for each in workspace.visits())
        visits = [(each.name, each.first, each.last, each.camera) for each in workspace.visits()]
    has_visits = (version, stored) != (1, "export.zip")
    assert visits == [("Sample A", *SEEN, "generated.mp4")] * has_visits
    assert stableface("identify", "--json", photo).names == [["Sample A", None, "Sample B"]]
    stableface("engine", "classic")
    assert stableface("identify", "--json", photo).names == [["Sample A", None, "Sample B"]]


@pytest.mark.parametrize("version", [1, 2])
def test_its_visits_make_a_register_and_its_inbox_is_off(home, stableface, version):
    home.mkdir()
    shutil.copy(FIXTURES / f"format-{version}" / "gallery.db", home)
    for name in SIZES:
        stableface("people", "group", name, "Choir")
    day = SEEN[0].astimezone().date()
    sheet = stableface("register", "Choir", "--from", day, "--until", day, "--csv").out
    assert sheet.splitlines() == [f"name,{day}", "Sample A,present", "Sample B,absent"]
    assert "is off" in stableface("inbox").err


def test_the_upgrade_keeps_every_field(released, home):
    sql(home, "UPDATE people SET portrait = 2 WHERE name = 'Sample A'")
    queries = [
        "SELECT id, name, created, portrait FROM people ORDER BY id",
        "SELECT id, person, source, created FROM recordings ORDER BY id",
        """SELECT id, recording, face, time, quality, sha256, jpeg
           FROM samples JOIN pictures USING (id) ORDER BY id""",
    ]
    before = [sql(home, query) for query in queries]
    with Workspace(home) as workspace:
        assert workspace.named("Sample A").portrait == 2
    assert [sql(home, query) for query in queries] == before
    assert sql(home, "PRAGMA foreign_key_check") == []


@pytest.mark.parametrize("stage", ["Upgrading", "Learning"])
def test_an_interrupted_upgrade_loses_nothing(released, home, deep, stage):
    def interrupt(what, done, total):
        if what.startswith(stage) and done == total:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Workspace(home).start(interrupt)
    assert sql(home, "PRAGMA user_version") == [(1 if stage == "Upgrading" else 3,)]
    shown = []
    workspace = Workspace(home)
    workspace.start(lambda what, done, total: shown.append(total))
    assert (sizes(workspace), workspace.snapshot.names) == (SIZES, list(SIZES))
    assert shown[-1] == (10 if stage == "Upgrading" else 4)  # it goes on from the last person


def test_names_that_looked_alike_are_told_apart_and_keep_their_pictures(home, deep):
    home.mkdir()
    shutil.copy(FIXTURES / "format-2" / "gallery.db", home)
    sql(home, "UPDATE people SET name = 'Sample\u200b B\u202e' WHERE name = 'Sample A'")
    with Workspace(home) as workspace:
        assert sizes(workspace) == {"Sample B": [4], "Sample B (2)": [2, 4]}
        assert [each.name for each in workspace.visits()] == ["Sample B (2)"]
    gallery = Gallery(home)
    gallery.store.open()
    assert gallery.find("sample b (2)").samples == 6


def test_the_upgrade_cleans_stored_urls(released, home, stableface, tmp_path):
    sql(home, "UPDATE recordings SET source = 'http://127.0.0.1@hunter2'")
    sql(home, "UPDATE sightings SET source = 'rtsp://127.0.0.1:554/live?pw=hunter2'")
    assert "rtsp://127.0.0.1:554/live" in stableface("sightings").out
    assert b"hunter2" not in all_bytes(home)


def test_a_released_gallery_that_cannot_be_written_still_names(released, home, photo, deep):
    before = released.read_bytes()
    home.chmod(0o500)
    names = spawn("identify", "--json", photo, before=WITHOUT_ROOTS_POWER).names
    renamed = spawn("people", "rename", "Sample A", "X", before=WITHOUT_ROOTS_POWER)
    home.chmod(0o700)
    assert names == [["Sample A", None, "Sample B"]]
    assert "read-only" in renamed.err and released.read_bytes() == before


def test_without_the_new_network_it_says_what_to_fetch(released, photo, tmp_path, monkeypatch):
    monkeypatch.setenv("STABLEFACE_MODELS", str(tmp_path))
    outcome = spawn("identify", photo)
    assert outcome.status == 1 and "face_recognition_sface" in outcome.err
    with Workspace(released.parent) as workspace:
        assert (sizes(workspace), workspace.engine_name) == (SIZES, "deep")
