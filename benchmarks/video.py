"""Naming along tracks: other days, poor webcams, swaps, and strangers who stay."""

import itertools
from pathlib import Path
from tempfile import TemporaryDirectory

from app.live.recogniser import Recogniser
from app.sources.kinds import expand_source
from app.workspace.gathering import gather
from benchmarks import scenes
from benchmarks.data import SPEAKERS, VIDEO
from benchmarks.scenes import RATE
from core.progress import unwatched
from enrollment.enrolment import Enrolment
from models.engines.engine import load_engine
from models.gallery.gallery import Gallery
from models.gallery.snapshot import load_snapshot

CAST = {"Ada": VIDEO / "fadg0-day1.mp4"} | {path.stem: path for path in SPEAKERS[:5]}


def enrol(gallery, engine, cast):
    gallery.settle_engine(engine.name)
    for name, path in cast.items():
        enrolment = Enrolment(gallery, engine, name)
        gather(enrolment, expand_source(str(path)), unwatched, print)
        enrolment.save(gallery)
    return load_snapshot(gallery, engine)


def watch(engine, snapshot, pictures, rate=RATE):
    """The faces of each frame."""
    recogniser = Recogniser(engine, snapshot)
    return [recogniser.frame(picture, index / rate) for index, picture in enumerate(pictures)]


def names(frames):
    return [{face.name for face in faces} - {None} for faces in frames]


def naming(frames, name):
    named = names(frames)
    first = next((index for index, each in enumerate(named) if name in each), None)
    return {
        "named right, %": round(100 * sum(name in each for each in named) / len(named), 1),
        "frames with another name": sum(bool(each - {name}) for each in named),
        "first name, s": None if first is None else first / RATE,
    }


def lingering(frames, name, since):
    """For how long after `since` the name was still shown."""
    last = max(index for index, each in enumerate(names(frames)) if name in each)
    return max(0, round((last + 1) / RATE - since, 2))


def measure(options):
    engine = load_engine("deep")
    with TemporaryDirectory() as scratch, Gallery(Path(scratch)) as gallery:
        snapshot = enrol(gallery, engine, CAST)

    def seen(pictures):
        return watch(engine, snapshot, pictures)

    days = {f"day {day}": naming(seen(scenes.clip(f"fadg0-day{day}")), "Ada") for day in (2, 3)}
    for change in scenes.WEBCAM_CHANGES:
        days[f"day 2, {change}"] = naming(
            seen(scenes.changed(scenes.clip("fadg0-day2"), change)), "Ada"
        )

    def swaps(scene):
        pairs = itertools.product([f"speakers/{n:02}" for n in (1, 3)], range(6, 11))
        delays = [
            lingering(seen(scene(first, f"speakers/{second:02}")), first[-2:], since=2)
            for first, second in pairs
        ]
        return {"swaps": len(delays), "longest delay, s": max(delays)}

    def stays(number):
        named = names(seen(scenes.looped(scenes.clip(f"speakers/{number:02}"), 120 * RATE)))
        return {"frames": len(named), "frames with a name": sum(map(bool, named))}

    return {
        "Ada on other days": days,
        "The old name after a swap": {"cut": swaps(scenes.cut), "crossing": swaps(scenes.crossing)},
        "Strangers who stay for two minutes": {f"speaker {n}": stays(n) for n in range(6, 11)},
    }
