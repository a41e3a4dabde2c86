"""Every feature through the command and through Python, on a small and a large input."""

import itertools
import shutil
import time

from PIL import Image

import stableface
from benchmarks import scenes
from benchmarks.data import VIDEO
from benchmarks.program import start_program
from benchmarks.speed.setups import FOLDER, home_with
from benchmarks.video import ENROLLED_CLIPS
from stableface.app.sources.writing import write_clip

FEW = len(ENROLLED_CLIPS)
_numbers = itertools.count()


def _new(suffix=""):
    return FOLDER / f"new {next(_numbers)}{suffix}"


def _copy(home):
    return shutil.copytree(home, _new())


def _command(home, *arguments):
    began = time.monotonic()
    with start_program(*arguments, home=home) as process:
        process.stdout.read()
    assert process.returncode == 0
    return round(time.monotonic() - began, 2)


def _call(home, work):
    """In a gallery whose engine is loaded."""
    with stableface.open(home) as gallery:
        gallery.identify(_photo(640))
        began = time.monotonic()
        work(gallery)
        return round(time.monotonic() - began, 3)


def _photo(width):
    path = FOLDER / f"photo {width}.jpg"
    if not path.exists():
        picture = Image.fromarray(next(scenes.clip("speakers/02"))[..., ::-1])
        picture.resize((width, width * 3 // 4)).save(path, quality=90)
    return path


def _clip(width, height):
    pictures = scenes.resized(scenes.looped(scenes.clip("woman-and-man"), 100), width, height)
    return write_clip(_new(".mp4"), pictures)


def _classic():
    home = _copy(home_with(FEW))
    _command(home, "engine", "classic")
    return home


def interfaces(options):
    table = {}

    def row(name, home, arguments, work=None):
        table[name] = {"command, s": _command(_copy(home), *arguments)}
        table[name] |= {"Python, s": _call(_copy(home), work)} if work else {}

    photos = {"0.3 MP": _photo(640), "12 MP": _photo(4000)}
    clips = {"100 frames of 480p": _clip(854, 480), "100 frames of 4K": _clip(3840, 2160)}
    for engine, home in {"": home_with(FEW), ", classic": _classic()}.items():
        for size, photo in photos.items():
            row(
                f"identify {size}{engine}",
                home,
                ["identify", photo],
                lambda g, p=photo: g.identify(p),
            )
        for size, clip in clips.items():
            row(
                f"identify {size}{engine}",
                home,
                ["identify", clip],
                lambda g, c=clip: [0 for _ in g.track(c)],
            )
    home = home_with(FEW)
    for size, photo in photos.items():
        row(
            f"verify {size}",
            home,
            ["verify", photo, photo],
            lambda _, p=photo: stableface.verify(p, p),
        )
    for size, source in (photos | clips).items():
        row(f"annotate {size}", home, ["identify", source, "--annotate", _new()])
    clip = VIDEO / "fadg0-day2.mp4"
    row("enrol from 26 s", home, ["enroll", "Ada", clip], lambda g: g.enroll("Ada", clip))
    for count in (FEW, 100):
        home = home_with(count)
        archive = _new(".zip")
        row(f"export {count}", home, ["export", archive], lambda g: g.export(_new(".zip")))
        empty = _new()
        empty.mkdir()
        row(f"import {count}", empty, ["import", archive], lambda g, a=archive: g.import_file(a))
        row(
            f"switch {count} to classic",
            home,
            ["engine", "classic"],
            lambda g: g.switch_engine("classic"),
        )
    return table
