"""A running workspace keeps up with other processes, and none of them can hold it up."""

import shutil
import subprocess
import sys
import threading
import time
from dataclasses import replace

import pytest

from benchmarks.waiting import eventually
from stableface.app.settings.file import load_settings
from stableface.app.workspace.changes import Changed
from stableface.app.workspace.workspace import Workspace
from stableface.core.errors import StablefaceError
from stableface.core.tracks.presence import Visit
from stableface.models.engines.engine import load_front_end
from stableface.models.gallery import snapshot
from tests.galleries import add, locked, made_up, sql, started
from tests.helpers import take_of


@pytest.fixture
def ada(workspace):
    """Her id, in a workspace that follows."""
    workspace.follow()
    return add(workspace, "Ada", made_up(0))


def visit_of(person, seconds=0, key="a" * 32):
    return Visit(key, person, "Door", now := time.time(), now + seconds)


def test_importing_it_loads_nothing_slow():
    code = "import sys, stableface.app.workspace.workspace; print(*sys.modules)"
    modules = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "sqlite3" in modules
    assert not modules & {"PySide6", "numba", "onnx", "onnxruntime", "keyring"}


def test_settings_are_parsed_only_when_their_file_changes(workspace, home, monkeypatch):
    reads = []
    monkeypatch.setattr("stableface.app.workspace.polling.AGAIN_SECONDS", 0.01)
    monkeypatch.setattr(
        "stableface.app.workspace.workspace.load_settings",
        lambda folder: reads.append(folder) or load_settings(folder),
    )
    workspace.follow()
    eventually(lambda: reads)
    time.sleep(0.3)
    assert len(reads) == 1
    (home / "settings.json").write_text('{"mirror": false}')
    eventually(lambda: not workspace.settings.mirror)


def test_subscribers_hear_what_another_process_changed(workspace, other, ada):
    heard = []
    workspace.subscribe(heard.append)
    other.log_visit(visit_of(ada))
    eventually(lambda: heard)
    other.change_settings(strictness="strict")
    eventually(lambda: len(heard) == 2)
    other.rename(ada, "Bea")
    eventually(lambda: len(heard) == 3)
    assert heard == [Changed.VISITS, Changed.SETTINGS, Changed.PEOPLE | Changed.SNAPSHOT]
    assert (workspace.snapshot.names, workspace.settings.strictness) == (["Bea"], "strict")


def test_an_edit_reads_only_the_person_whom_it_touched(workspace, other, monkeypatch):
    people = [add(workspace, name, made_up(ord(name))) for name in "ABCD"]
    other.refresh()
    before = other.snapshot
    read = []
    unpack = snapshot.unpack
    other.refresh()
    assert other.snapshot is before
    workspace.rename(people[0], "E")
    monkeypatch.setattr(snapshot, "unpack", lambda blob: read.append(blob) or unpack(blob))
    other.refresh()
    assert (len(read), other.snapshot.names) == (1, ["B", "C", "D", "E"])
    assert other.snapshot.isnn.stability(made_up(ord("A")).faces).argmax(axis=1).tolist() == [3] * 3


def test_an_engine_switch_by_another_process_is_followed(workspace, other, deep):
    add(workspace, "A", take_of(0))
    workspace.follow()
    other.switch_engine("deep")
    eventually(lambda: workspace.engine.name == "deep")
    assert (workspace.engine_name, workspace.snapshot.names) == ("deep", ["A"])


def test_an_engine_that_cannot_be_loaded_names_nobody(workspace, ada, monkeypatch, tmp_path):
    monkeypatch.setenv("STABLEFACE_MODELS", str(tmp_path))
    monkeypatch.setattr(
        "stableface.models.engines.engine.load_front_end", load_front_end.__wrapped__
    )
    sql(workspace.home, "UPDATE state SET engine = 'deep', revision = 1")
    assert ".onnx" in eventually(lambda: workspace.trouble)
    assert workspace.snapshot.ids == []
    workspace.switch_engine("classic")
    eventually(lambda: workspace.snapshot.ids == [ada] and not workspace.trouble)


def test_an_erased_folder_names_nobody_and_is_not_made_again(workspace, ada, home):
    shutil.rmtree(home)
    assert "removed" in eventually(lambda: workspace.trouble)
    workspace.log_visit(visit_of(ada))
    assert (workspace.snapshot.ids, workspace.people, workspace.visits()) == ([], [], [])
    workspace.close()
    assert not home.exists()


def test_enrolling_goes_on_after_the_folder_was_erased(workspace, ada, home):
    shutil.rmtree(home)
    eventually(lambda: workspace.trouble)
    add(workspace, "Ben", made_up(1))
    assert (workspace.snapshot.names, workspace.engine_name) == (["Ben"], "classic")
    eventually(lambda: not workspace.trouble)


@pytest.mark.parametrize("put", [shutil.copyfile, shutil.move])
def test_a_replaced_gallery_names_its_own_people(workspace, ada, home, tmp_path, put):
    with started(tmp_path / "elsewhere") as elsewhere:
        add(elsewhere, "Ben", made_up(1))
    put(tmp_path / "elsewhere" / "gallery.db", home / "gallery.db")
    eventually(lambda: workspace.snapshot.names == ["Ben"])


def test_a_spoiled_gallery_names_nobody_until_it_is_restored(workspace, ada, home):
    sound = (home / "gallery.db").read_bytes()
    (home / "gallery.db").write_bytes(b"a shopping list" * 99)
    eventually(lambda: "damaged" in workspace.trouble)
    assert workspace.snapshot.ids == []
    (home / "gallery.db").write_bytes(sound)
    eventually(lambda: workspace.snapshot.ids == [ada] and not workspace.trouble)


def test_a_locked_gallery_goes_on_naming_and_loses_no_visit(workspace, ada, home):
    visit = visit_of(ada)
    with locked(home):
        workspace.log_visit(visit)
        assert "busy" in eventually(lambda: workspace.trouble)
        workspace.log_visit(replace(visit, last=visit.first + 9))
        assert (workspace.snapshot.names, workspace.named("ada").id) == (["Ada"], ada)
    (stored,) = eventually(workspace.visits)
    assert (stored.last - stored.first).seconds == 9
    eventually(lambda: not workspace.trouble)


def test_it_starts_and_closes_while_another_program_writes(workspace, home):
    ada = add(workspace, "Ada", made_up(0))
    sql(home, "DELETE FROM subnets")
    with locked(home, "IMMEDIATE"), Workspace(home) as second:
        second.start()
        second.follow()
        second.log_visit(visit_of(ada))
    assert second.snapshot.names == ["Ada"] and "Visits are not being saved" in second.trouble


def test_a_deletion_is_not_held_up_by_a_long_training(workspace, other, ada, monkeypatch):
    training = threading.Event()
    may_go_on = threading.Event()
    derive = snapshot.derive
    ben = add(workspace, "Ben", made_up(1))

    def slowly(*arguments):
        if threading.current_thread().name == "stableface-workspace":
            training.set()
            may_go_on.wait()
        return derive(*arguments)

    monkeypatch.setattr(snapshot, "derive", slowly)
    sql(workspace.home, "DELETE FROM subnets WHERE id = ?", ben)
    sql(workspace.home, "UPDATE summaries SET stamp = 1 WHERE id = ?", ben)
    sql(workspace.home, "UPDATE state SET revision = 1")
    deleting = threading.Thread(target=workspace.delete, args=[ada])
    try:
        assert training.wait(30)
        deleting.start()
        eventually(lambda: workspace.snapshot.names == ["Ben"])
    finally:
        may_go_on.set()
    deleting.join()


@pytest.mark.parametrize("mistake", ['{"strictness": "strict",}', '{"strictness": "strikt"}'])
def test_a_mistake_in_the_settings_loosens_and_overwrites_nothing(workspace, ada, home, mistake):
    workspace.change_settings(strictness="strict")
    (home / "settings.json").write_text(mistake)
    assert "settings.json" in eventually(lambda: workspace.trouble)
    for attempt in (lambda: workspace.change_settings(mirror=False), Workspace(home).start):
        with pytest.raises(StablefaceError, match="mistake"):
            attempt()
    assert workspace.settings.strictness == "strict"
    assert (home / "settings.json").read_text() == mistake
