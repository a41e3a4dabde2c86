"""The galleries, clips and clocks that the speed benchmarks share."""

import itertools
import shutil
import timeit
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from benchmarks import scenes
from benchmarks.data import DATA
from benchmarks.program import megabytes
from benchmarks.video import ENROLLED_CLIPS, enrol
from stableface.app.sources.videos import VideoFile
from stableface.app.sources.writing import write_clip
from stableface.app.workspace.workspace import Workspace
from stableface.models.gallery.derived import keep_subnet, keep_vectors
from stableface.models.gallery.edits import add_person, add_recording, add_sample
from stableface.models.gallery.gallery import Gallery

SCRATCH = TemporaryDirectory(prefix="stableface-speed-")
FOLDER = Path(SCRATCH.name)


def ms(seconds):
    return round(1000 * seconds, 2)


def best_of(work, number):
    work()
    return min(timeit.repeat(work, number=number, repeat=5)) / number


def peak_megabytes(process):
    return int(megabytes(process.pid, "VmHWM"))


@cache
def home_with(people):
    """Ada and five speakers, and then copies of the last speaker under other names."""
    home = FOLDER / f"{people} people"
    if people > len(ENROLLED_CLIPS):
        shutil.copytree(home_with(len(ENROLLED_CLIPS)), home)
    with Workspace(home) as workspace:
        spec = workspace.start().spec
        if people == len(ENROLLED_CLIPS):
            enrol(workspace, ENROLLED_CLIPS)
        derived = workspace.derived(workspace.named([*ENROLLED_CLIPS][-1]).id)
        pairs = [(workspace.sample(key), ys) for key, ys in derived.vectors.items()][:12]
    with Gallery(home).changing() as change:
        for number in range(people - len(ENROLLED_CLIPS)):
            person = add_person(change, f"Copy {number}")
            recording = add_recording(change, person, "copy")
            vectors = {add_sample(change, recording, sample): ys for sample, ys in pairs}
            keep_vectors(change.db, spec, vectors)
            keep_subnet(change.db, spec, person, derived.subnet)
    return home


@cache
def webcam_clip(seconds):
    """Ada at 640 × 480 and 30 fps, talking and turning her head."""
    days = itertools.chain.from_iterable(scenes.clip(f"fadg0-day{day}") for day in (2, 3))
    pictures = scenes.at_rate(scenes.resized(days, 640, 480), 30)
    return write_clip(FOLDER / f"{seconds} s.mp4", itertools.islice(pictures, 30 * seconds), 30)


def photo_folder(count):
    """Frames of that clip, as JPEG files."""
    folder = FOLDER / f"{count} photos"
    folder.mkdir()
    frames = VideoFile(webcam_clip(25 if count < 750 else 60)).frames()
    for number, frame in enumerate(itertools.islice(frames, 0, None, max(1, 750 // count))):
        if number < count:
            Image.fromarray(frame.picture[..., ::-1]).save(folder / f"{number:04}.jpg", quality=90)
    return folder


@cache
def one_photo_each(count):
    """A folder of people."""
    folder = FOLDER / f"{count} portraits"
    for path in sorted((DATA / "background").iterdir())[:count]:
        (folder / path.stem).mkdir(parents=True)
        shutil.copy(path, folder / path.stem)
    return folder
