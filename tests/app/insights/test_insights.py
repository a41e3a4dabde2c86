from dataclasses import replace
from datetime import date, datetime, timedelta

import pytest

from stableface.app.insights.days import latest_days
from stableface.app.insights.face_space import profile
from stableface.app.insights.hints import HintFinder
from stableface.app.insights.likeness import differing_faces, likeliest_owners
from stableface.app.insights.parts import Judge, Kind
from stableface.models.engines.spec import EngineSpec
from stableface.models.faces.samples import Take
from stableface.models.gallery.edits import NewPerson
from tests.galleries import add, made_up, seen, sql

ADA, BEN, CY, NOBODY = range(4)


def mixed(*takes):
    """Several people in one recording."""
    samples = [sample for take in takes for sample in take.samples]
    return Take("clip", samples, [vectors for take in takes for vectors in take.vectors])


def samples_of(workspace, person):
    return tuple(each.id for each in workspace.gallery.samples(person))


def hints(workspace):
    found = HintFinder(workspace).find()
    return [(each.kind, each.person, each.other, each.samples) for each in found]


@pytest.fixture
def ada(workspace):
    add(workspace, "Cy", made_up(CY, 1))
    return add(workspace, "Ada", made_up(ADA, 20), made_up(ADA, 5))


def test_a_sound_gallery_has_no_hints(workspace):
    assert hints(workspace) == []
    for person, count in enumerate((1, 2, 30)):
        add(workspace, str(person), made_up(person, count), made_up(person, count))
        assert hints(workspace) == []


@pytest.mark.parametrize("within_one_recording", [False, True])
@pytest.mark.parametrize(("own", "misfiled"), [(40, 1), (22, 22), (5, 22)])
def test_misfiled_samples_are_found_and_make_no_duplicate(
    workspace, ada, own, misfiled, within_one_recording
):
    takes = made_up(BEN, own), made_up(ADA, misfiled)
    ben = add(workspace, "Ben", *([mixed(*takes)] if within_one_recording else takes))
    assert hints(workspace) == [(Kind.MISFILED, ben, ada, samples_of(workspace, ben)[own:])]


def test_two_misfiled_recordings_are_one_hint(workspace, ada):
    ben = add(workspace, "Ben", made_up(BEN, 4), made_up(ADA, 9), made_up(ADA, 9))
    assert hints(workspace) == [(Kind.MISFILED, ben, ada, samples_of(workspace, ben)[4:])]


@pytest.mark.parametrize(
    ("recordings", "strays"),
    [
        ([[(BEN, 5)], [(NOBODY, 20)]], slice(5, None)),  # Ben had the name first
        ([[(NOBODY, 20)], [(BEN, 5)], [(BEN, 5)]], slice(20)),  # and here has more recordings
        ([[(BEN, 10), (NOBODY, 2), (BEN, 10)]], slice(10, 12)),
    ],
)
def test_samples_that_fit_nobody_are_found(workspace, ada, recordings, strays, monkeypatch):
    ben = add(workspace, "Ben", *(mixed(*(made_up(*each) for each in r)) for r in recordings))
    assert hints(workspace) == []  # `classic` can't tell another day from another person
    trusted = replace(workspace.engine.spec.calibration, judges_photos=True)
    monkeypatch.setattr(EngineSpec, "calibration", trusted)
    assert hints(workspace) == [(Kind.STRAY, ben, None, samples_of(workspace, ben)[strays])]


def test_a_duplicate_is_told_once_and_goes_into_the_older(workspace, ada):
    twin = add(workspace, "A twin", made_up(ADA, 30))
    assert hints(workspace) == [(Kind.DUPLICATE, twin, ada, samples_of(workspace, twin))]


def test_a_person_split_off_later_is_the_newer_though_their_samples_are_older(workspace, ada, home):
    sql(home, "UPDATE people SET created = '2020-01-01T00:00:00+00:00'")
    first = samples_of(workspace, ada)[:20]
    workspace.move_samples(first, NewPerson("Again"))
    assert hints(workspace) == [(Kind.DUPLICATE, workspace.named("Again").id, ada, first)]


def test_an_edit_has_few_people_judged_again(workspace, ada, monkeypatch):
    for person in range(10, 40):
        add(workspace, str(person), made_up(person, 1))
    finder = HintFinder(workspace)
    judged = []
    judge = Judge.hints
    assert finder.find() == []
    monkeypatch.setattr(Judge, "hints", lambda *given: judged.append(True) or judge(*given))
    twin = add(workspace, "Twin", made_up(ADA))
    assert [each.person for each in finder.find()] == [twin] and len(judged) < 10
    workspace.delete(ada)
    assert finder.find() == []


def test_only_different_faces_are_shown_side_by_side(workspace, ada):
    ben = add(workspace, "Ben", made_up(BEN, 5), made_up(ADA, 5))
    own = samples_of(workspace, ben)[:5]
    misfiled = samples_of(workspace, ben)[5:]
    assert differing_faces(workspace, ben, misfiled, ada) is None
    left, right = differing_faces(workspace, ben, own, ada)
    assert len(left) == len(right) == 2
    assert set(left) <= {workspace.sample(each).jpeg for each in own}

    add(workspace, "Zoe", made_up(BEN))
    assert likeliest_owners(workspace, ben, own)[0][0].name == "Zoe"


def test_a_profile_follows_the_strictness(workspace, ada):
    balanced = profile(workspace, ada).threshold
    workspace.change_settings(strictness="strict")
    assert profile(workspace, ada).threshold > balanced


def test_days_come_whole_and_the_latest_first(workspace, ada):
    days = [datetime(2024, 6, 1, 9) - timedelta(40 * n) for n in range(5)]
    for day in days:
        for person in workspace.people:
            seen(workspace, person.id, day, day + timedelta(minutes=30))
    read = []
    last = date.max
    while last:
        more = latest_days(workspace, date.min, last, None, lines_wanted=1)
        read += [(each.total.day, each.total.name, each.spans) for each in more.lines]
        last = more.goes_on
    assert read == [(day.date(), name, [(540, 570)]) for day in days for name in ("Ada", "Cy")]
