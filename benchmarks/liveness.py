"""Photos are not people: prints, real faces before the same webcam, and swaps between them."""

from functools import cache

from benchmarks import scenes
from benchmarks.data import DATA, run_parts
from benchmarks.video import lingering, names, snapshot_of, watch
from stableface.app.sources.photos import read_photo
from stableface.core.tracks.reasons import Reason

TAKES = DATA / "liveness"
RATE = 6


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
    return run_parts([prints_and_people, poor_webcams, swaps], options)
