"""An enrolment against a gallery that changes under it."""

import pytest

from stableface.app.demo.generated import RATE, Appearance, generate
from stableface.core.errors import StablefaceError
from stableface.enrollment.one_person import DifferentPeople
from stableface.enrollment.photos import PhotoPicker, shots_in
from stableface.enrollment.steps import Enrolment, Step
from tests.galleries import add, contents, made_up
from tests.helpers import generated


def shown(enrolment, *pictures):
    picker = PhotoPicker(enrolment.draft.engine)
    for number, picture in enumerate(pictures):
        picker.add(shots_in(enrolment.draft.engine, picture, "a photo"), f"{number}.jpg")
    enrolment.use([picker.finish()])
    return enrolment


def of_face(workspace, name, face, moment=20):
    return shown(Enrolment(workspace, name), generated(face, moment=moment))


def test_a_recording_is_unsaved_work_from_its_first_sample_to_its_save(workspace):
    enrolment = Enrolment(workspace, "Ada")
    enrolment.record("Door", liveness=False)
    assert not enrolment.has_unsaved_work
    for index, picture in enumerate(generate([Appearance(0, 0.5)], 4)):
        enrolment.see(picture, index / RATE)
    assert enrolment.has_unsaved_work
    enrolment.finish()
    assert enrolment.step is Step.REVIEWING and enrolment.has_unsaved_work
    first, *others = enrolment.draft.samples
    enrolment.left_out = frozenset([first])
    assert not workspace.people
    enrolment.save()
    assert contents(workspace) == {"Ada": [[each.jpeg for each in others]]}
    assert not enrolment.has_unsaved_work


def test_a_person_who_is_renamed_meanwhile_gets_the_recording(workspace, other):
    of_face(workspace, "Ada", 0).save()
    enrolment = of_face(workspace, "ada", 0, 20.1)
    other.refresh()
    other.rename(other.named("Ada").id, "Augusta")
    add(other, "Ada", made_up(1))
    assert enrolment.save() == "Added 1 sample to Augusta."
    assert {name: len(each) for name, each in contents(workspace).items()} == {
        "Ada": 1,
        "Augusta": 2,
    }


def test_a_person_who_is_deleted_meanwhile_comes_back_only_on_request(workspace):
    of_face(workspace, "Ada", 0).save()
    enrolment = of_face(workspace, "Ada", 0, 20.1)
    workspace.delete(workspace.named("Ada").id)
    with pytest.raises(StablefaceError, match="no longer"):
        enrolment.save()
    assert enrolment.review().deleted and not workspace.people
    enrolment.enrol_anew()
    assert enrolment.save() == "Enrolled Ada with 1 sample."


def test_of_two_who_race_for_one_name_the_second_is_asked(workspace, other):
    mine, theirs = of_face(workspace, "Ada", 0), of_face(other, "Ada", 3)
    assert mine.doubt() is None
    theirs.save()
    with pytest.raises(DifferentPeople):
        mine.save()
    workspace.refresh()
    doubt = mine.doubt()
    assert [each.jpeg for each in doubt.known] == contents(workspace)["Ada"][0]
    assert doubt.offered == mine.draft.samples
    mine.insist(doubt)
    assert mine.doubt() is None and mine.save() == "Added 1 sample to Ada."


def test_the_samples_outlast_a_switch_of_engine(workspace, deep):
    enrolment = of_face(workspace, "Ada", 0)
    workspace.switch_engine("deep")
    assert enrolment.review().draft.engine.name == "deep"
    enrolment.save()
    assert workspace.faces(workspace.named("Ada").id).shape == (2, deep.spec.tuning.p)


def test_two_groups_given_one_name_are_questioned(workspace):
    enrolment = shown(Enrolment(workspace), generated(0, 3))
    for group, name in zip(enrolment.groups, ("Ada", " ada"), strict=True):
        enrolment.name_group(group, name)
    with pytest.raises(DifferentPeople):
        enrolment.save()
    enrolment.insist(enrolment.doubt())
    enrolment.save()
    assert [(each.name.lower(), each.samples) for each in workspace.people] == [("ada", 2)]


def test_with_nobody_named_there_is_nothing_to_save(workspace):
    with pytest.raises(StablefaceError, match="nothing to save"):
        shown(Enrolment(workspace), generated(0, 3)).save()
