import itertools

import cv2
import numpy as np
import pytest

from benchmarks import liveness, scenes
from benchmarks.scenes import RATE
from stableface.app.demo.generated import Appearance, generate
from stableface.core.tracks.reasons import Reason
from stableface.enrollment.coverage import Direction
from stableface.enrollment.draft import Draft
from stableface.enrollment.guide import COUNTDOWN, HINTS, PATIENCE, Guidance, Guide
from stableface.enrollment.prompts import LAST_PROMPT, PROMPTS
from stableface.enrollment.recorder import Recorder
from stableface.enrollment.verdict import HIGHLIGHTS, verdict_on
from stableface.models.engines.engine import load_engine
from stableface.models.faces.samples import Take
from tests.helpers import generated


def guide_for(engine, chosen=None, **options):
    return Guide(Recorder(engine, "the scene", **options), Draft(engine, "").faces, chosen)


def guided(guide, pictures, rate=RATE):
    return [guide.see(picture, index / rate) for index, picture in enumerate(pictures)]


def held(picture, seconds):
    return [picture] * round(seconds * RATE)


def first(steps, condition):
    return next(index for index, step in enumerate(steps) if condition(step)) / RATE


def tilted_face():
    return next(scenes.clip("fadg0-day2", start=9.4))


def level_face():
    return next(scenes.clip("fadg0-day2", start=18))


@pytest.fixture(scope="module")
def turning(deep):
    """After the countdown she turns to her right, then left, and looks up, then down."""
    guide = guide_for(deep)
    scene = itertools.chain(held(level_face(), 3.3), scenes.clip("fadg0-day2", seconds=16))
    return guide, guided(guide, scene)


def test_head_turns_fill_the_ring_and_meet_the_prompts(turning):
    _, steps = turning
    ways = [Direction.RIGHT, Direction.LEFT, Direction.UP, Direction.DOWN]
    reached = [first(steps, lambda step, way=way: way in step.ring) for way in ways]
    assert reached == sorted(reached)
    assert not steps[-1].missing and steps[-1].prompts_met >= 4
    assert steps[-1].seconds_left == pytest.approx(44, abs=1)


def test_the_subnet_grown_while_recording_agrees_with_a_retrained_one(turning, deep):
    guide, _ = turning
    take = guide.finish()
    spec = deep.spec
    grown = Draft(deep, "Ada", takes=[take], learner=guide.learner).subnet(take.faces[:0])
    templates = np.array([spec.template(each) for each in (grown, spec.train(take.faces))])
    assert np.abs(np.diff(spec.isnn(templates).stability(take.faces))).max() < 0.03


def test_the_countdown_waits_for_a_level_head(deep):
    tilted = tilted_face()
    steps = guided(guide_for(deep), held(tilted, 2) + held(level_face(), 4))
    assert {(step.hint, step.countdown) for step in steps[5:50]} == {
        ("Lower your chin a little", None)
    }
    assert [*dict.fromkeys(step.countdown for step in steps)] == [None, 3, 2, 1]
    assert first(steps, lambda step: step.started) == pytest.approx(2 + COUNTDOWN, abs=0.4)


def test_a_head_that_is_never_level_is_taken_as_it_is(deep):
    steps = guided(guide_for(deep), held(tilted_face(), 2 * PATIENCE)[::5], 5)
    assert steps[-1].started and not steps[-1].ring


def test_up_lights_though_the_recording_starts_tilted(deep):
    steps = guided(
        guide_for(deep),
        itertools.islice(scenes.clip("fadg0-day1", seconds=13), 0, None, 3),
        RATE / 3,
    )
    assert steps[-1].started and {Direction.UP, Direction.DOWN} <= steps[-1].ring


@pytest.mark.parametrize("side", [Direction.LEFT, Direction.RIGHT])
def test_the_sideways_prompts_hold_in_a_mirror_too(deep, side):
    (face,) = deep.front_end.detect(generated(0))
    assert [each.is_met([face], 0, {side}) for each in PROMPTS[:2]] == [True, False]
    assert PROMPTS[1].is_met([face], 0, {Direction.LEFT, Direction.RIGHT})


def test_under_classic_variety_fills_the_ring(classic):
    steps = guided(guide_for(classic), generate([Appearance(0, 0.5)], 8))
    assert not steps[-1].missing and not steps[5].ring


@pytest.mark.parametrize("engine", ["deep", "classic"])
def test_a_motionless_picture_fills_nothing(shared, engine):
    still = level_face()
    random = np.random.default_rng(0)
    noisy = (cv2.add(still, random.integers(0, 12, still.shape, np.uint8)) for _ in range(30))
    last = guided(guide_for(load_engine(engine)), noisy, 5)[-1]
    assert last.started and not last.ring and 1 <= last.samples < 10 and last.missing


def test_the_ring_stays_on_the_chosen_person_and_waits_for_them(classic):
    earlier = (generated(1, moment=20 + step / 2) for step in range(8))
    chosen = np.vstack([classic.embed(each, classic.front_end.detect(each)) for each in earlier])
    guide = guide_for(classic, chosen)
    appearances = [Appearance(0, 0.2), Appearance(1, 0.8, since=1, until=5)]
    steps = guided(guide, generate(appearances, 7))
    assert all(step.face and step.face.centre[0] > 400 for step in steps[40:120])
    for step in (steps[20], steps[-1]):
        assert step.face is None and step.hint.startswith("Waiting for")
    assert steps[-1].started and steps[-1].seconds_left == steps[135].seconds_left
    times = [sample.time for sample in guide.finish().samples]
    assert min(times) >= 1 and max(times) < 5


def test_hints(deep):
    far = cv2.resize(generated(0), None, fx=0.5, fy=0.5)
    hints = [
        guided(guide_for(deep), [each])[0].hint for each in (generated(), generated(0, 1), far)
    ]
    assert [each[:11] for each in hints] == ["Bring your ", "One person ", "Come closer"]


def test_only_a_lasting_fault_takes_the_prompts_place(classic):
    guide = guide_for(classic)
    away = [(4.5, 4.8), (6, 8)]
    appearances = [Appearance(0, 0.5, 0, 4.5), Appearance(0, 0.5, 4.8, 6), Appearance(0, 0.5, 8)]
    steps = guided(guide, generate(appearances, 9))
    briefly, for_long = (steps[round(RATE * until) - 1] for _, until in away)
    assert briefly.instruction == briefly.prompt.text and briefly.started
    assert for_long.instruction == "Bring your face into the circle"
    assert steps[-1].instruction == steps[-1].prompt.text


def test_the_verdict_says_what_is_lacking(turning, deep):
    take = turning[0].finish()

    def verdict(keep, person=None):
        kept = [place for place, each in enumerate(take.samples) if keep(each.face.pose)]
        part = Take("", [take.samples[each] for each in kept], [take.vectors[k] for k in kept])
        return verdict_on(Draft(deep, "Ada", person, [part]))

    whole = verdict(lambda _: True)
    assert whole.headline[:4] in ("Good", "Fair") and "both sides" not in whole.advice
    assert 1 < len(whole.highlights) <= HIGHLIGHTS < len(take.samples)
    no_turns = verdict(lambda pose: abs(pose.yaw) < 10)
    assert "Good" not in no_turns.headline and "turning to both sides" in no_turns.advice
    assert verdict(lambda pose: abs(pose.yaw) < 10, person="id").headline.startswith("Adds")


def test_a_print_never_starts_the_recording(deep):
    printed = liveness.pictures(liveness.TAKES / "print/0001_00_03_03")
    last = guided(guide_for(deep, liveness=True), printed * 2, liveness.RATE)[-1]
    assert (last.hint, last.started, last.countdown) == (HINTS[Reason.SPOOF], False, None)


def test_a_recording_is_complete_after_its_minute_or_with_all_done():
    full = frozenset(Direction)
    assert Guidance(PROMPTS[0], seconds_left=0).complete
    assert Guidance(LAST_PROMPT, ring=full).complete
    assert not Guidance(PROMPTS[0], ring=full).complete and not Guidance(LAST_PROMPT).complete


def test_what_is_missing_is_counted():
    assert Guidance(samples=19, ring=frozenset({Direction.UP})).missing == (
        "1 more sample and 2 more head poses"
    )
    assert Guidance(samples=20, ring=frozenset(list(Direction)[:3])).missing == ""
