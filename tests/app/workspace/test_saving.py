"""One person under one name, whatever happens between a recording and its save."""

import threading

import numpy as np
import pytest

from stableface.core.errors import StablefaceError
from stableface.enrollment.draft import Draft
from stableface.enrollment.one_person import DifferentPeople
from stableface.models.gallery.edits import NewPerson
from stableface.models.gallery.errors import PersonGone
from tests.galleries import add, contents, knows_exactly_their_faces, made_up, sql
from tests.helpers import take_of


def meanwhile(monkeypatch, edit):
    """Runs the edit once, after the next save has read the gallery and before it takes the lock."""
    train = Draft.subnet

    def late(draft, known):
        monkeypatch.setattr(Draft, "subnet", train)
        edit()
        return train(draft, known)

    monkeypatch.setattr(Draft, "subnet", late)


def test_a_draft_follows_its_person_through_a_rename(workspace, other):
    ada = add(workspace, "Ada", made_up(0))
    draft = Draft(workspace.engine, "Ada", ada, [made_up(0)])
    other.rename(ada, "Bea")
    assert workspace.save(draft) == "Added 3 samples to Bea."
    assert [(each.name, each.samples) for each in workspace.people] == [("Bea", 6)]


def test_a_deleted_person_is_not_made_again(workspace, other, monkeypatch):
    ada = add(workspace, "Ada", made_up(0))
    meanwhile(monkeypatch, lambda: other.delete(ada))
    with pytest.raises(PersonGone):
        workspace.save(Draft(workspace.engine, "Ada", ada, [made_up(0)]))
    assert contents(workspace) == {}


@pytest.mark.parametrize("insisted", [False, True])
def test_two_people_who_race_for_a_name_do_not_share_it(workspace, other, monkeypatch, insisted):
    meanwhile(monkeypatch, lambda: add(other, "ada", made_up(1)))
    with pytest.raises(DifferentPeople):
        workspace.save(Draft(workspace.engine, "Ada", takes=[made_up(0)], insisted=insisted))
    assert [len(each) for each in contents(workspace).values()] == [1]


def test_a_removed_face_loses_the_name_though_the_count_is_the_same(workspace, other, monkeypatch):
    intruder = made_up(1, 6)
    ada = add(workspace, "Ada", made_up(0), intruder)

    def swap():
        other.remove_samples([each.id for each in other.gallery.samples(ada)[3:]])
        other.refresh()
        add(other, "Ada", made_up(0, 6))

    meanwhile(monkeypatch, swap)
    workspace.save(Draft(workspace.engine, "Ada", ada, [made_up(0)], insisted=True))
    threshold = workspace.engine.spec.calibration.threshold
    stability = workspace.snapshot.isnn.stability
    assert stability(intruder.faces).max() < 0 < threshold < stability(made_up(0).faces).min()


def test_a_recording_outlasts_an_engine_switch(workspace, other, deep):
    draft = Draft(workspace.engine, "A", takes=[take_of(0)])
    other.switch_engine("deep")
    workspace.save(draft)
    assert (workspace.engine.name, workspace.snapshot.names) == ("deep", ["A"])
    assert sql(workspace.home, "SELECT DISTINCT recipe FROM vectors") == [(deep.spec.id,)]


def test_several_drafts_are_one_edit_and_are_checked_against_each_other(workspace):
    def drafts(*people):
        return [Draft(workspace.engine, name, takes=[made_up(face)]) for name, face in people]

    with pytest.raises(DifferentPeople):
        workspace.save_all(drafts(("Ada", 0), ("ADA", 1)))
    assert contents(workspace) == {}
    workspace.save_all(drafts(("Ada", 0), ("Ben", 1), ("ada", 0)))
    assert [each.samples for each in workspace.people] == [6, 3]
    assert knows_exactly_their_faces(workspace.derived(workspace.named("Ada").id))
    workspace.undo()
    assert contents(workspace) == {}


def test_merge_and_move_refuse_faces_that_differ_until_the_user_insists(workspace):
    ada, ben = add(workspace, "Ada", made_up(0)), add(workspace, "Ben", made_up(1))
    twin = add(workspace, "Twin", made_up(0))
    before = contents(workspace)
    with pytest.raises(DifferentPeople):
        workspace.merge(ada, ben)
    with pytest.raises(DifferentPeople):
        workspace.move_samples([workspace.gallery.samples(ada)[0].id], ben)
    assert contents(workspace) == before
    workspace.merge(twin, ada)
    workspace.merge(ada, ben, insisted=True)
    assert [(each.name, each.samples) for each in workspace.people] == [("Ben", 9)]


def test_part_of_a_recording_moves_to_a_new_person_in_one_step(workspace):
    ada = add(workspace, "Ada", made_up(0, 4, "party.mp4"))
    before = contents(workspace)
    faces = workspace.faces(ada)
    part = [each.id for each in workspace.gallery.samples(ada)[:1]]
    with pytest.raises(StablefaceError, match="already enrolled"):
        workspace.move_samples(part, NewPerson("ada"))
    assert workspace.move_samples(part, NewPerson(" Bea ")) == "Moved 1 sample of Ada to Bea."
    bea = workspace.named("Bea").id
    assert [(each.source, each.samples) for each in workspace.gallery.recordings(bea)] == [
        ("party.mp4", 1)
    ]
    assert np.array_equal(workspace.faces(bea), faces[:1])
    assert knows_exactly_their_faces(workspace.derived(ada))
    workspace.undo()
    assert contents(workspace) == before


def test_many_writers_at_once_lose_nothing(workspace, other):
    failures = []

    def write(where, name, takes):
        try:
            for take in takes:
                where.save(Draft(where.engine, name, takes=[take]))
        except Exception as error:
            failures.append(error)

    writers = [
        threading.Thread(target=write, args=[where, name, [made_up(ord(name), 1) for _ in "123"]])
        for where, name in zip([workspace, other] * 2, "AABC", strict=True)
    ]
    for step in (threading.Thread.start, threading.Thread.join):
        for writer in writers:
            step(writer)
    counts = {name: len(recordings) for name, recordings in contents(workspace).items()}
    assert (failures, counts) == ([], {"A": 6, "B": 3, "C": 3})
