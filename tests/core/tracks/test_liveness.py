import pytest

from stableface.core.tracks.liveness import Liveness, Verdict, passes_at_one_look
from stableface.core.tracks.parameters import Parameters


def verdicts(chances, rate=25, liveness=None):
    """For a network that would give these chances frame by frame, if it were asked."""
    liveness = liveness or Liveness(Parameters())
    found = []
    for index, chance in enumerate(chances):
        if liveness.is_due(index / rate):
            liveness.add(chance, index / rate)
        found.append(liveness.verdict)
    return found


def test_a_plainly_real_face_passes_at_the_first_look():
    assert verdicts([0.99]) == [Verdict.REAL]


def test_a_weak_cameras_real_face_passes_in_a_few_frames():
    assert verdicts([0.4] * 4, rate=12) == [Verdict.PENDING] * 3 + [Verdict.REAL]


@pytest.mark.parametrize("chances", [[0.9] + [0.001] * 50, [0.001] * 20 + [0.999, 0.001] * 20])
def test_lucky_frames_do_not_let_a_print_pass(chances):
    assert Verdict.REAL not in verdicts(chances, rate=12)


@pytest.mark.parametrize("rate", [6, 15, 30])
def test_an_hour_in_the_flesh_buys_a_print_less_than_a_second(rate):
    found = verdicts([0.999] * 3600 * rate + [0.005] * 2 * rate, rate)
    assert Verdict.REAL not in found[-rate - 1 :] and found[-1] is Verdict.SPOOF


def test_after_a_jump_one_look_at_a_print_takes_the_name():
    liveness = Liveness(Parameters())
    verdicts([0.99] * 50, liveness=liveness)
    liveness.jump()
    assert liveness.passed
    liveness.add(0.01, 2)
    assert not liveness.passed


def test_one_bad_frame_in_five_changes_nothing():
    assert set(verdicts([0.99, 0.99, 0.99, 0.99, 0.0] * 50)) == {Verdict.REAL}


def test_a_person_who_lowers_the_print_passes_within_a_second():
    assert verdicts([0.0] * 250 + [0.9] * 25)[-1] is Verdict.REAL


def test_a_moment_as_a_print_raises_no_alarm():
    brief = Liveness(Parameters())
    long = Liveness(Parameters())
    assert verdicts([0.0] * 5, liveness=brief)[-1] is Verdict.SPOOF
    verdicts([0.0] * 30, liveness=long)
    assert long.exposed and not brief.exposed
    long.add(0.9, 1.2)
    assert not long.exposed


def test_an_unchecked_face_is_judged_once_it_can_be():
    liveness = Liveness(Parameters())
    liveness.add(None, 0)
    assert liveness.passed and liveness.is_due(1)
    liveness.add(0.001, 1)
    assert not liveness.passed


def test_a_photo_must_do_better_than_a_video_that_gets_more_looks():
    assert verdicts([0.25] * 25)[-1] is Verdict.REAL
    assert not passes_at_one_look(0.25, 4)
    assert not passes_at_one_look(0.99, -1)
    assert passes_at_one_look(0.5, 4)


def test_no_single_look_clears_a_known_print():
    assert Verdict.REAL not in verdicts([0.0] * 3 + [1.0], rate=1)


def test_a_print_that_scores_a_little_above_nothing_never_passes():
    assert Verdict.REAL not in verdicts([0.1] * 250)


@pytest.mark.parametrize(("before", "after"), [(0.99, 0.4), (0.0, 0.99)], ids=["trust", "doubt"])
def test_another_face_in_the_spot_inherits_doubt_but_no_trust(before, after):
    liveness = Liveness(Parameters())
    verdicts([before] * 25, liveness=liveness)
    liveness.distrust()
    liveness.add(after, 1)
    assert not liveness.passed


@pytest.mark.parametrize(("chance", "verdict"), [(0.4, Verdict.REAL), (0.3, Verdict.PENDING)])
def test_a_slow_cameras_second_look_is_enough_if_both_would_pass_as_photos(chance, verdict):
    assert verdicts([chance] * 2, rate=0.1) == [Verdict.PENDING, verdict]


def test_fair_looks_do_not_pass_a_face_that_was_doubted_just_before():
    assert Verdict.REAL not in verdicts([0.001, 0.4, 0.4, 0.4], rate=1)


def test_blur_does_not_clear_a_print():
    liveness = Liveness(Parameters())
    verdicts([0.0] * 50, liveness=liveness)
    liveness.add(0.05, 3, soft=True)
    assert liveness.exposed
