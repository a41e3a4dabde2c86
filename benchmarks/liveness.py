"""Pictures are not people: prints, screens and portraits, and real faces that must pass."""

import itertools
import math
from functools import cache

import numpy as np

from benchmarks import scenes
from benchmarks.data import DATA, SPEAKERS, run_parts
from benchmarks.screens import cameras_left_out
from benchmarks.video import lingering, names, snapshot_of, watch
from stableface.app.sources.photos import read_photo
from stableface.core.tracks.reasons import Reason

TAKES = DATA / "liveness"
RATE = 6
SCREENS_RATE = 12
CLIPS = ["fadg0-day2", *(f"speakers/{path.stem}" for path in SPEAKERS)]


def takes(kind):
    return sorted((TAKES / kind).iterdir())


def pictures(take):
    return [read_photo(path) for path in sorted(take.iterdir())]


def owner(take):
    return take.name.partition("_")[0]


@cache
def webcam_people():
    return snapshot_of({path.name: path for path in (DATA / "people/webcam/enroll").iterdir()})


def _tally(kind, liveness, change=None):
    first_names = []
    frames_named = 0
    marked = 0
    for take in takes(kind):
        film = scenes.changed(pictures(take), change) if change else pictures(take)
        frames = watch(webcam_people(), film, RATE, liveness)
        named = [index for index, each in enumerate(names(frames)) if each]
        first_names += [index / RATE for index in named[:1]]
        frames_named += len(named)
        marked += any(face.reason is Reason.SPOOF for faces in frames for face in faces)
    return {
        "takes": len(takes(kind)),
        "ever named": len(first_names),
        "named within 1 s": sum(time < 1 for time in first_names),
        "frames named": frames_named,
        "ever marked as a photo": marked,
    }


def prints_and_people(options):
    return {
        f"{kind}, check {'on' if liveness else 'off'}": _tally(kind, liveness)
        for kind in ("real", "print")
        for liveness in (False, True)
    }


def screen_takes(kind):
    return [pictures(take) for take in sorted((DATA / "screens" / kind).iterdir())]


def verdicts(films, rate):
    """Of people who needn't be enrolled. A face may still pass when its take has ended."""
    passed = soon = marked = 0
    for film in films:
        frames = watch(webcam_people(), film, rate, liveness=True, to_the_end=True)
        lives = [{face.live for face in faces} for faces in frames]
        passed += any(True in each for each in lives)
        soon += any(True in each for each in lives[: round(rate)])
        marked += any(False in each for each in lives)
    return {
        "takes": len(films),
        "ever passed": passed,
        "passed within 1 s": soon,
        "ever marked as a photo": marked,
    }


def screens(options):
    films = {kind: screen_takes(kind) for kind in ("real", "screen")}
    films["screen, looped for 10 s"] = [
        scenes.looped(each, 10 * SCREENS_RATE) for each in films["screen"]
    ]
    return {kind: verdicts(each, SCREENS_RATE) for kind, each in films.items()}


def before_straight_edges(options):
    return {
        f"real, before {name}": verdicts(
            [scenes.before(backdrop, scenes.clip(clip, seconds=2)) for clip in CLIPS], scenes.RATE
        )
        for name, backdrop in scenes.backdrops().items()
    }


def is_somebody(face):
    return bool(face.live or face.unchecked or face.exposed)


def portraits(options):
    """Fifteen seconds of each, on a grey camera, whose check can't help."""
    photos = [next(scenes.clip(clip)) for clip in CLIPS[:3]]
    walls = [scenes.hung(photo, width) for photo in photos for width in (160, 360)]
    rows = {}
    for name, change in scenes.ROOM_CHANGES.items():
        films = (scenes.noisy(change([wall] * 150)) for wall in scenes.changed(walls, "grey"))
        seen = [[*itertools.chain(*watch(webcam_people(), film, 10, True, True))] for film in films]
        rows[name] = {
            "portraits": sum(map(bool, seen)),
            "taken for somebody": sum(any(map(is_somebody, faces)) for faces in seen),
        }
    return rows


def still_people(options):
    """Each second of the clips in which people move least, in grey, as if they began there."""

    def waits(clips, rate, scale=1):
        for clip in clips:
            film = list(scenes.changed(scenes.clip(clip), "grey"))
            height, width = np.multiply(film[0].shape[:2], scale).astype(int)
            film = list(scenes.noisy(scenes.resized(film, width, height)))
            for start in range(0, len(film), rate):
                part = scenes.looped(film, start + 4 * rate)
                frames = watch(webcam_people(), itertools.islice(part, start, None), rate, True)
                moved = (at for at, faces in enumerate(frames) if any(map(is_somebody, faces)))
                yield next(moved, math.inf) / rate

    def row(found):
        return {
            "starts": len(found),
            "median, s": round(np.median(found), 2),
            "longest, s": round(max(found), 2),
        }

    return {
        "ten speakers": row([*waits(CLIPS[1:], scenes.RATE)]),
        "the same with faces of 50 px": row([*waits(CLIPS[1:], scenes.RATE, 0.4)]),
        "two at a desk": row([*waits(["woman", "man"], 12)]),
    }


def poor_webcams(options):
    changes = (
        "a third of the brightness, with noise",
        "colour cast",
        "warm light",
        "heavy compression",
    )
    return {
        f"{kind}, {change}": _tally(kind, True, change)
        for change in changes
        for kind in ("real", "print")
    }


def swaps(options):
    """A real take, then at once a print of the same person: as it is, and in black and white."""
    real = {owner(take): pictures(take) for take in takes("real")}

    def delays(spoil):
        found = [
            lingering(
                watch(webcam_people(), [*real[owner(take)], *spoil(pictures(take))], RATE, True),
                owner(take),
                since=len(real[owner(take)]) / RATE,
                rate=RATE,
            )
            for take in takes("print")
        ]
        return {"swaps": len(found), "the name stays for at most, s": max(found)}

    return {
        "a print": delays(list),
        "the whole picture in black and white": delays(lambda film: scenes.changed(film, "grey")),
    }


def measure(options):
    parts = [prints_and_people, screens, cameras_left_out, poor_webcams, before_straight_edges]
    return run_parts([*parts, swaps, portraits, still_people], options)
