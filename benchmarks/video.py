"""Naming along tracks: other days, poor webcams, swaps, and strangers who stay."""

import itertools
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import scenes
from benchmarks.data import SPEAKERS, VIDEO, run_parts
from benchmarks.scenes import RATE
from stableface.app import enrolling
from stableface.app.cameras.saved import sources_meant
from stableface.app.recognition.recogniser import Recogniser
from stableface.app.workspace.workspace import Workspace
from stableface.models.faces.frames import Frame

ENROLLED_CLIPS = {"Ada": VIDEO / "fadg0-day1.mp4"} | {path.stem: path for path in SPEAKERS[:5]}


def enrol(workspace, paths):
    """Each name from its file or folder, in a workspace that has started. Returns the snapshot."""
    for name, path in paths.items():
        enrolling.enrol(workspace, name, sources_meant(workspace.settings, str(path)))
    return workspace.snapshot


def snapshot_of(paths, engine="deep"):
    with TemporaryDirectory() as scratch, Workspace(Path(scratch)) as workspace:
        workspace.switch_engine(engine)
        return enrol(workspace, paths)


def watch(snapshot, pictures, rate=RATE, liveness=False, to_the_end=False):
    """The faces of each frame, and `to_the_end` also those that are judged as their tracks end."""
    recogniser = Recogniser(snapshot, liveness=liveness)
    frames = []
    for index, picture in enumerate(pictures):
        frames.append(recogniser.frame(Frame(picture, index, index / rate)))
        frames[-1] += recogniser.passers_by() if to_the_end else []
    frames[-1] += recogniser.passers_by(is_over=True) if to_the_end else []
    return frames


def names(frames):
    return [{face.name for face in faces} - {None} for faces in frames]


def naming(frames, name):
    named = names(frames)
    first = next((index for index, each in enumerate(named) if name in each), None)
    return {
        "named right, %": round(100 * sum(name in each for each in named) / len(named), 1),
        "frames with another name": sum(bool(each - {name}) for each in named),
        "first name, s": None if first is None else first / RATE,
        "frames as a stranger or photo": sum(
            any(face.stranger or face.exposed for face in faces) for faces in frames
        ),
    }


def lingering(frames, name, since, rate=RATE):
    """For how long after `since` the name was still shown. It must have been shown at all."""
    last = max(index for index, each in enumerate(names(frames)) if name in each)
    return max(0, round((last + 1) / rate - since, 2))


@cache
def _enrolled():
    return snapshot_of(ENROLLED_CLIPS)


def _days(liveness):
    def row(pictures):
        return naming(watch(_enrolled(), pictures, liveness=liveness), "Ada")

    return {f"day {day}": row(scenes.clip(f"fadg0-day{day}")) for day in (2, 3)} | {
        f"day 2, {change}": row(scenes.changed(scenes.clip("fadg0-day2"), change))
        for change in scenes.WEBCAM_CHANGES
    }


def other_days(options):
    return _days(liveness=False)


def other_days_with_liveness(options):
    return _days(liveness=True)


def swaps(options):
    def row(scene):
        delays = [
            lingering(
                watch(_enrolled(), scene(f"speakers/{old}", f"speakers/{new:02}")), old, since=2
            )
            for old, new in itertools.product(("01", "03"), range(6, 11))
        ]
        return {"swaps": len(delays), "longest delay, s": max(delays)}

    return {scene.__name__: row(scene) for scene in (scenes.cut, scenes.crossing, scenes.dissolve)}


def strangers_who_stay(options):
    def row(number):
        frames = watch(_enrolled(), scenes.looped(scenes.clip(f"speakers/{number:02}"), 120 * RATE))
        numbers = [face.stranger for faces in frames for face in faces]
        return {
            "frames": len(frames),
            "frames with a name": sum(map(bool, names(frames))),
            "stranger events": len(set(numbers) - {None}),
        }

    return {f"speaker {number}": row(number) for number in range(6, 11)}


def measure(options):
    return run_parts([other_days, other_days_with_liveness, swaps, strangers_who_stay], options)
