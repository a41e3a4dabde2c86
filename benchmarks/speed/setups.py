"""The galleries, clips and clocks that the speed benchmarks share."""

import itertools
import shutil
import sys
import timeit
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from app.demo.generated import write_clip
from benchmarks import scenes
from benchmarks.video import CAST, enrol
from models.engines.engine import load_engine
from models.faces.samples import Take
from models.gallery.gallery import Gallery
from models.gallery.snapshot import derive

PROGRAM = Path(sys.executable).with_name("stableface")
SCRATCH = TemporaryDirectory(prefix="stableface-speed-")
FOLDER = Path(SCRATCH.name)


def ms(seconds):
    return round(1000 * seconds, 2)


def best_of(work, number):
    work()
    return min(timeit.repeat(work, number=number, repeat=5)) / number


@cache
def home_with(people):
    """Ada and five speakers, and then copies of the speakers under other names."""
    engine, home = load_engine("deep"), FOLDER / f"{people} people"
    if people > len(CAST):
        shutil.copytree(home_with(len(CAST)), home)
    with Gallery(home) as gallery:
        if people == len(CAST):
            enrol(gallery, engine, CAST)
        takes = []
        for person in gallery.people()[:5]:
            vectors = derive(gallery, engine, person.id).vectors
            take = Take("copy", [*map(gallery.sample, vectors)], [*vectors.values()])
            takes.append((take, engine.recipe.train(take.faces)))
        for number, (take, subnet) in zip(range(people - len(CAST)), itertools.cycle(takes)):
            gallery.add(f"Copy {number}", [take], engine.recipe, subnet)
    return home


@cache
def webcam_clip(seconds):
    """Ada at 640 × 480 and 30 fps, talking and turning her head."""
    days = itertools.chain.from_iterable(scenes.clip(f"fadg0-day{day}") for day in (2, 3))
    pictures = scenes.at_rate(scenes.resized(days, 640, 480), 30)
    return write_clip(FOLDER / f"{seconds} s.mp4", itertools.islice(pictures, 30 * seconds), 30)
