"""Undo and Redo do what they say, or refuse and change nothing."""

import shutil
from datetime import datetime, timedelta

import pytest

from stableface.core.errors import StablefaceError
from stableface.models.gallery.errors import UndoBlocked
from tests.galleries import add, contents, made_up, seen
from tests.helpers import FIXTURES

NOON = datetime(2026, 5, 4, 12)


def visitors(workspace):
    return [each.name for each in workspace.visits()]


def test_each_step_says_what_it_will_do(workspace):
    assert (workspace.history.next_undo, workspace.history.next_redo) == (None, None)
    ada = add(workspace, "Ada", made_up(0))
    assert workspace.rename(ada, "Bea") == workspace.history.next_undo == "Renamed Ada to Bea."
    assert workspace.undo() == "Undone: Renamed Ada to Bea."
    assert workspace.history.next_undo == "Enrolled Ada with 3 samples."
    assert workspace.history.next_redo == "Renamed Ada to Bea."
    assert workspace.redo() == "Redone: Renamed Ada to Bea."
    workspace.undo()
    workspace.delete(ada)
    with pytest.raises(StablefaceError, match="nothing to redo"):
        workspace.redo()


@pytest.mark.parametrize("way_in", ["enrolment", "import"])
def test_a_newcomer_can_be_undone_after_they_were_seen(workspace, way_in):
    if way_in == "import":
        workspace.import_file(FIXTURES / "format-1" / "export.zip")
    else:
        add(workspace, "Sample A", made_up(0))
    before = contents(workspace)
    seen(workspace, workspace.named("Sample A").id, NOON)
    workspace.undo()
    assert (contents(workspace), visitors(workspace), workspace.snapshot.ids) == ({}, [], [])
    workspace.redo()
    assert (contents(workspace), visitors(workspace)) == (before, ["Sample A"])


def test_an_undone_deletion_gives_back_the_embeddings_too(workspace):
    ada = add(workspace, "Ada", made_up(0))
    before = workspace.faces(ada).tolist()
    workspace.delete(ada)
    workspace.undo()
    assert workspace.faces(ada).tolist() == before


LATER_EDITS = {
    "a rename over a rename": (lambda w, a, b: w.rename(a, "X"), lambda w, a, b: w.rename(a, "Y")),
    "nobody left of a merge": (lambda w, a, b: w.merge(a, b, True), lambda w, a, b: w.delete(b)),
    "the name taken": (lambda w, a, b: w.delete(a), lambda w, a, b: add(w, "ada", made_up(2))),
    "the old name taken": (lambda w, a, b: w.rename(a, "X"), lambda w, a, b: w.rename(b, "Ada")),
    "all erased": (lambda w, a, b: w.delete(a), lambda w, a, b: w.erase()),
    "more samples": (
        lambda w, a, b: add(w, "Ada", made_up(0)),
        lambda w, a, b: add(w, "Ada", made_up(0)),
    ),
}


@pytest.mark.parametrize(("mine", "theirs"), LATER_EDITS.values(), ids=LATER_EDITS)
def test_undo_refuses_when_another_process_is_in_the_way(workspace, other, mine, theirs):
    people = add(workspace, "Ada", made_up(0)), add(workspace, "Ben", made_up(1))
    mine(workspace, *people)
    other.refresh()
    theirs(other, *people)
    before = contents(workspace)
    step = workspace.history.next_undo
    with pytest.raises(UndoBlocked, match=f'"{step[:-1]}".*Nothing was changed'):
        workspace.undo()
    assert contents(workspace) == before
    assert workspace.history.next_undo != step and workspace.history.next_redo is None


def test_undo_leaves_another_process_its_work_on_others(workspace, other):
    ada, ben = add(workspace, "Ada", made_up(0)), add(workspace, "Ben", made_up(1))
    workspace.delete(ada)
    other.rename(ben, "Benjamin")
    workspace.undo()
    assert workspace.snapshot.names == ["Ada", "Benjamin"]


def test_undo_brings_nobody_into_an_erased_folder(workspace, home):
    workspace.delete(add(workspace, "Ada", made_up(0)))
    shutil.rmtree(home)
    with pytest.raises(UndoBlocked):
        workspace.undo()
    assert contents(workspace) == {}


def test_visits_follow_merge_delete_and_undo(workspace):
    ada, ben = add(workspace, "Ada", made_up(0)), add(workspace, "Ben", made_up(1))
    seen(workspace, ada, NOON)
    workspace.merge(ada, ben, insisted=True)
    seen(workspace, ben, NOON + timedelta(1))
    assert visitors(workspace) == ["Ben", "Ben"]
    workspace.delete(ben)
    seen(workspace, ada, NOON)
    assert visitors(workspace) == []
    workspace.undo()
    workspace.undo()
    assert visitors(workspace) == ["Ada", "Ben"]


def test_visits_go_with_the_last_of_a_persons_samples(workspace):
    ada, ben = add(workspace, "Ada", made_up(0)), add(workspace, "Ben", made_up(0))
    seen(workspace, ada, NOON)
    ((first, *rest),) = workspace.gallery.sample_ids(ada).values()
    steps = []
    for samples in ([first], rest):
        workspace.move_samples(samples, ben)
        steps.append(visitors(workspace))
    workspace.undo()
    assert [*steps, visitors(workspace)] == [["Ada"], ["Ben"], ["Ada"]]


def test_cleared_visits_stay_cleared(workspace, other):
    ada = add(workspace, "Ada", made_up(0))
    first, _ = seen(workspace, ada, NOON), seen(workspace, ada, NOON + timedelta(1))
    workspace.delete_visit(first.id)
    workspace.delete(ada)
    other.clear_visits()
    workspace.undo()
    assert (list(contents(workspace)), visitors(workspace)) == (["Ada"], [])
    with pytest.raises(UndoBlocked, match="visits have been deleted since"):
        workspace.undo()
    assert visitors(workspace) == []


def test_a_visit_is_deleted_or_reassigned_and_comes_back(workspace):
    ada, ben = add(workspace, "Ada", made_up(0)), add(workspace, "Ben", made_up(1))
    visit = seen(workspace, ada, NOON)
    said = workspace.reassign_visit(visit.id, ben)
    assert said == "Gave the visit of Ada at 2026-05-04 12:00 to Ben."
    workspace.delete_visit(visit.id)
    steps = [visitors(workspace)]
    for step in (workspace.undo, workspace.undo, workspace.redo, workspace.redo):
        step()
        steps.append(visitors(workspace))
    assert steps == [[], ["Ben"], ["Ada"], ["Ben"], []]
    with pytest.raises(StablefaceError, match="no longer"):
        workspace.delete_visit(visit.id)
