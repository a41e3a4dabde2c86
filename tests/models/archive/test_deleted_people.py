"""An old backup must not bring anyone back unasked."""

import shutil
from datetime import datetime

import pytest

from stableface.app.workspace.workspace import Workspace
from stableface.models.archive.importing import DeletedPeople
from tests.galleries import add, contents, made_up, seen
from tests.helpers import FIXTURES, all_bytes


@pytest.fixture
def backup(workspace, tmp_path):
    for number, name in enumerate(("Adalheid", "Ben")):
        seen(workspace, add(workspace, name, made_up(number)), datetime(2026, 5, 4))
    workspace.export(tmp_path / "old.zip")
    return tmp_path / "old.zip"


def ids(workspace):
    return [each.id for each in workspace.people]


def test_leaving_them_out_writes_nothing_of_them_and_asks_again_next_time(workspace, backup, home):
    workspace.delete(ids(workspace)[0])
    assert "Left out Adalheid" in workspace.import_file(backup, restore=False)
    assert b"Adalheid" not in all_bytes(home) and len(workspace.visits()) == 1
    with pytest.raises(DeletedPeople):
        workspace.import_file(backup)


def test_undoing_their_return_makes_them_deleted_again(workspace, backup):
    workspace.delete(*ids(workspace))
    workspace.import_file(backup, restore=True)
    assert "0 new people" in workspace.import_file(backup)
    workspace.undo()
    with pytest.raises(DeletedPeople, match="Adalheid and Ben, who were deleted"):
        workspace.import_file(backup)


def test_a_deletion_that_was_undone_is_forgotten(workspace, backup):
    ada, _ = ids(workspace)
    workspace.delete(ada)
    workspace.undo()
    assert not workspace.gallery.was_deleted(ada)


def test_removing_the_last_samples_is_a_deletion(workspace, backup):
    workspace.remove_samples([each.id for each in workspace.gallery.samples(ids(workspace)[1])])
    with pytest.raises(DeletedPeople, match="has Ben,"):
        workspace.import_file(backup)


def test_a_merge_is_no_deletion_until_the_merged_person_is_deleted(workspace, backup):
    ada, ben = ids(workspace)
    workspace.merge(ada, ben, insisted=True)
    before = contents(workspace)
    workspace.import_file(backup)
    assert contents(workspace) == before
    workspace.delete(ben)
    with pytest.raises(DeletedPeople, match="Adalheid and Ben"):
        workspace.import_file(backup)


@pytest.mark.parametrize("released", ["format-1", "format-2"])
def test_a_released_export_is_asked_about_too(home, released):
    home.mkdir()
    shutil.copy(FIXTURES / released / "gallery.db", home)
    with Workspace(home) as workspace:
        workspace.open()
        workspace.delete(workspace.named("Sample A").id)
        with pytest.raises(DeletedPeople, match="has Sample A,"):
            workspace.import_file(FIXTURES / released / "export.zip")
