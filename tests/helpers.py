import json
import os
import subprocess
from functools import cache
from pathlib import Path
from typing import NamedTuple

import cv2

from benchmarks.data import DATA
from benchmarks.program import start_program
from stableface.app.cameras.views import live_views
from stableface.app.demo.generated import Appearance, generate
from stableface.app.sources.kinds import NamedSource, Video
from stableface.app.sources.writing import write_clip
from stableface.app.workspace.workspace import Workspace
from stableface.models.engines.engine import load_engine
from stableface.models.faces.samples import Take, cut_sample
from stableface.models.folders import home_folder

FIXTURES = Path(__file__).parent / "fixtures"
# Two people who aren't clearly different, as a quarter of all strangers aren't.
STRANGERS = [DATA / f"people/georgia-tech/enroll/{each}/01.jpg" for each in ("s37", "s41")]
AWKWARD_NAMES = ["张伟", "محمد", "Anne-Marie O'Neil", "a/b", "<b>x", "=1+1", "Unknown", "a&b';--"]
# Root may write anywhere, unless it gives up that power.
WITHOUT_ROOTS_POWER = (
    ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
    if os.geteuid() == 0
    else []
)


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def names(self):
        """For each line of `identify --json`, the names from left to right."""
        return [
            [face["name"] for face in sorted(line["faces"], key=lambda face: face["box"])]
            for line in self.lines
        ]


def spawn(*arguments, **options):
    """Runs the installed program to its end."""
    with start_program(*arguments, stderr=subprocess.PIPE, text=True, **options) as process:
        out, err = process.communicate(timeout=120)
    assert "Traceback" not in err
    return Outcome(process.returncode, out, err)


def people(stableface):
    """What `people list` says of each, by name."""
    return {each["name"]: each for each in json.loads(stableface("people", "list", "--json").out)}


def change_settings(home, **changes):
    return Workspace(home).change_settings(**changes)


def live_frames(source, seconds=None, tell=print, rotation=0):
    """As `enroll` gets them."""
    named = NamedSource(source.label, source, rotation)
    views = live_views(Workspace(home_folder()), [named], seconds, tell, recognises=False)
    return (view.frame for view in views)


def generated(*faces, moment=20):
    """One picture of the demo's faces, side by side."""
    appearances = [
        Appearance(face, (place + 1) / (len(faces) + 1)) for place, face in enumerate(faces)
    ]
    return next(generate(appearances, 1, moment))


def save(path, picture):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(cv2.imencode(path.suffix, picture)[1].tobytes())
    return path


@cache
def take_of(face, start=0, count=3):
    engine = load_engine("classic")
    pictures = [generated(face, moment=start + step / 2) for step in range(count)]
    samples = [
        cut_sample(each, engine.front_end.detect(each)[0], [], 0.0, 0.9) for each in pictures
    ]
    return Take(f"clip {face}", samples, [engine.vectors(sample) for sample in samples])


def all_bytes(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def video_of(tmp_path, *faces):
    appearances = [
        Appearance(face, (place + 1) / (len(faces) + 1)) for place, face in enumerate(faces)
    ]
    return Video(str(write_clip(tmp_path / "clip.mp4", generate(appearances, 3, start=30))))
