"""What is deleted leaves no bytes, and costs no more in a large gallery than in a small one."""

import random
import shutil
from datetime import datetime

import pytest

from benchmarks.storage import crowd
from stableface.app.crashes import explain
from stableface.app.settings import passwords
from stableface.app.settings.schema import Address, Destinations, SavedCamera
from stableface.core.errors import StablefaceError
from stableface.models.gallery import edits
from stableface.models.gallery.errors import UndoBlocked
from stableface.models.gallery.gallery import Gallery
from stableface.models.gallery.schema import name_hint
from stableface.models.gallery.store import Store
from stableface.models.gallery.visits import delete_visit
from tests.galleries import add, made_up, seen, sql, started
from tests.helpers import FIXTURES, all_bytes

pytestmark = pytest.mark.usefixtures("sqlite_as_upstream_builds_it")


def traces(home, person):
    """The start of each thing that is stored of them, as that is what SQLite moves about."""
    theirs = "FROM recordings r JOIN samples s ON recording = r.id"
    rows = sql(
        home,
        f"""SELECT name, source, sha256, jpeg, data {theirs} JOIN people p ON person = p.id
            JOIN pictures ON pictures.id = s.id LEFT JOIN vectors ON vectors.id = s.id
            WHERE person = ?""",
        person,
    )
    cells = {cell for row in rows for cell in row if cell}
    return {cell.encode() if isinstance(cell, str) else cell[:24] for cell in cells}


def test_nothing_personal_lies_where_sqlite_can_leave_a_stray_copy(home):
    """It does so too rarely for a test to count on, and only in the pages of its B-trees."""
    personal = set().union(*(traces(home, each) for each in crowd(home, 5, 3, picture_bytes=9000)))
    personal |= {
        cell[:24] for row in sql(home, "SELECT template, data FROM subnets") for cell in row
    }
    stored = all_bytes(home)
    pages = [stored[start : start + 4096] for start in range(0, len(stored), 4096)]
    trees = b"".join(page for page in pages if page[0] in (2, 5, 10, 13))
    assert sql(home, "SELECT id FROM people")[0][0].encode() in trees
    assert all(trace in stored for trace in personal)
    assert [trace for trace in personal if trace in trees] == []


def test_nothing_outlasts_a_person_in_a_gallery_of_many_pages(home):
    people = crowd(home, 40, samples=2, picture_bytes=300)
    gallery = Gallery(home)
    random.Random(0).shuffle(people)
    gone = set().union(*(traces(home, each) for each in people[:30]))
    kept = traces(home, people[-1])
    for person in people[:30]:
        edits.delete(gallery, person)
    stored = all_bytes(home)
    assert all(trace in stored for trace in kept)
    assert [trace for trace in gone if trace in stored] == []


def test_nothing_is_left_of_old_names_visits_subnets_or_removed_samples(workspace, home):
    ada = add(workspace, "Wilhelmina Earlier", made_up(0, source="her-own-clip"))
    ben = add(workspace, "Ben", made_up(1))
    workspace.rename(ada, "Quennell Later")
    seen(workspace, ada, datetime(2026, 5, 4), camera="her-visit")
    workspace.regroup([ada], ["her-group"])
    hers = [b"Quennell", b"her-own-clip", b"her-visit", b"her-group"]
    hers += [
        workspace.derived(ada).subnet.centre.tobytes()[:32],
        workspace.faces(ada).tobytes()[:32],
    ]
    sample = workspace.gallery.samples(ben)[0].id
    his = [workspace.sample(sample).jpeg[-200:-170], workspace.faces(ben).tobytes()[:32]]
    assert all(trace in all_bytes(home) for trace in hers + his)
    workspace.delete(ada)
    workspace.remove_samples([sample])
    assert [trace for trace in [*hers, *his, b"Wilhelmina"] if trace in all_bytes(home)] == []
    assert sql(home, "SELECT * FROM deleted_people") == [(ada,)]


def test_nothing_is_left_of_a_person_from_format_1(home):
    home.mkdir()
    shutil.copy(FIXTURES / "format-1" / "gallery.db", home)
    old = [cell[-200:-170] for (cell,) in sql(home, "SELECT jpeg FROM pictures")]
    old += [cell[4:36] for (cell,) in sql(home, "SELECT data FROM vectors")]
    gallery = Gallery(home)
    gallery.store.open()
    for person in gallery.people():
        edits.delete(gallery, person.id)
    assert [trace for trace in [*old, b"Sample", b"sample a"] if trace in all_bytes(home)] == []


def test_clearing_the_visits_leaves_none_of_them(workspace, home):
    ada = add(workspace, "Ada", made_up(0))
    with Gallery(home).store.writing() as db:
        rows = [(f"{random.random()}", ada, "Back door", at, at) for at in range(3000)]
        db.conn.executemany("INSERT INTO visits VALUES (?, ?, ?, ?, ?, TRUE)", rows)
    assert b"Back door" in all_bytes(home)
    workspace.clear_visits()
    assert b"Back door" not in all_bytes(home)


def test_a_deletion_does_as_little_among_many_people_as_among_few(tmp_path, monkeypatch):
    connect = Store._connect_to_file
    steps = []

    def counting(store):
        db = connect(store)
        assert db.execute("PRAGMA temp_store").fetchone() == (2,)  # memory, so no temporary file
        db.conn.set_progress_handler(lambda: steps.append(1), 10)
        return db

    def work(people):
        home = tmp_path / str(people)
        person = crowd(home, people, samples=2, picture_bytes=300)[people // 2]
        with monkeypatch.context() as patch:
            patch.setattr(Store, "_connect_to_file", counting)
            steps.clear()
            edits.delete(Gallery(home), person)
        return len(steps)

    assert 0 < work(200) < 1.2 * work(10)


def test_erasing_takes_people_settings_passwords_and_the_space_they_had(home, secrets):
    person = crowd(home, 10, samples=5)[0]
    door = "rtsp://127.0.0.1/…0000"
    hook = "http://127.0.0.1/…0000"
    passwords.keep("camera Door", door, "rtsp://127.0.0.1/secret")
    passwords.keep("webhook", hook, "http://127.0.0.1/secret")
    with started(home) as workspace:
        workspace.change_settings(
            cameras=(SavedCamera("Door", "stream", door, locked=True),),
            destinations=Destinations(webhook=Address(hook, locked=True)),
        )
        workspace.rename(person, "Wilhelmina")
        workspace.erase()
        assert (workspace.snapshot.ids, workspace.history.next_undo) == ([], None)
        assert workspace.settings.cameras == ()
    assert [path.name for path in home.rglob("*.*") if path.stat().st_size] == ["gallery.db"]
    assert b"Wilhelmina" not in all_bytes(home) and len(all_bytes(home)) < 200_000
    for purpose, shown in (("camera Door", door), ("webhook", hook)):
        with pytest.raises(StablefaceError, match="no password"):
            passwords.fetch(purpose, shown)


def test_erasing_takes_the_visits_and_the_log(workspace, home):
    ada = add(workspace, "Ada", made_up(0))
    kept, deleted = (seen(workspace, ada, datetime(2026, 5, day), camera="Porch") for day in (4, 5))
    delete_visit(Gallery(home), deleted.id)
    explain(ZeroDivisionError())
    workspace.regroup([ada], ["Choir"])
    workspace.delete(ben := add(workspace, "Ben", made_up(1)))
    left = [
        b"Porch",
        b"Choir",
        ben.encode(),
        ada.encode(),
        kept.id.encode(),
        deleted.id.encode(),
        b"ZeroDivisionError",
    ]
    assert all(trace in all_bytes(home) for trace in left)
    workspace.erase()
    assert [trace for trace in left if trace in all_bytes(home)] == []


def test_another_programs_undo_brings_nobody_back_after_erasing(home):
    gallery = Gallery(home)
    deletion = edits.delete(gallery, crowd(home, 1, samples=1)[0])
    edits.erase(gallery)
    with pytest.raises(UndoBlocked):
        edits.undo(gallery, deletion)


def test_what_was_learned_from_a_sample_goes_with_it(workspace, home):
    ada = add(workspace, "Ada", made_up(0))
    learned = workspace.derived(ada).subnet.centre.tobytes()[:32]
    assert learned in all_bytes(home)
    edits.remove_samples(Gallery(home), [workspace.gallery.samples(ada)[0].id])
    assert learned not in all_bytes(home)


def test_a_person_goes_with_their_last_sample(home):
    (person,) = crowd(home, 1, samples=2)
    theirs = traces(home, person)
    gallery = Gallery(home)
    edits.remove_samples(gallery, [each.id for each in gallery.samples(person)])
    assert [trace for trace in theirs if trace in all_bytes(home)] == []


def test_a_hint_that_an_index_may_keep_fits_too_many_names_to_say_whose_it_was():
    hints = [name_hint(f"Person {number}") for number in range(20_000)]
    assert len(set(hints)) < 0.95 * len(hints)


def test_no_cameras_password_is_stored_with_a_visit(workspace, home):
    ada = add(workspace, "Ada", made_up(0))
    seen(workspace, ada, datetime(2026, 5, 4), camera="rtsp://ann:hunter2@127.0.0.1/live")
    assert b"127.0.0.1/live" in all_bytes(home) and b"hunter2" not in all_bytes(home)
