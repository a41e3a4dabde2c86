"""What the inbox costs a camera and the disk, and how quickly a full one and a register show."""

import subprocess
import time
import uuid
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import stableface
from benchmarks import scenes
from benchmarks.program import start_program
from benchmarks.replay import replay, with_inbox
from benchmarks.storage import milliseconds, simulate_term
from benchmarks.video import ENROLLED_CLIPS
from stableface.core.arrays import floats
from stableface.models.faces.best_shots import BestShot
from stableface.models.inbox.filing import MOST_PICTURES, Tracklet


def inbox_frames(options):
    """Processor time of all threads. Off and on take turns, and the best of three counts."""
    films = {
        "Ada at a desk": (list(scenes.clip("fadg0-day2")), scenes.RATE),
        "a stranger at a desk": (list(scenes.looped(scenes.clip("speakers/06"), 500)), scenes.RATE),
        "a doorway": (list(scenes.clip("doorway")), 30),
    }
    rows = {}
    with with_inbox(ENROLLED_CLIPS) as workspace:

        def cost(on, pictures, rate):
            workspace.change_settings(inbox=on)
            work = partial(replay, workspace, pictures, rate=rate)
            return milliseconds(time.process_time, work) / len(pictures)

        for name, film in films.items():
            off, on = np.min([[cost(each, *film) for each in (False, True)] for _ in range(3)], 0)
            rows[name] = {"off, ms": round(off, 2), "on": round(on, 2), "ratio": round(on / off, 2)}
    return rows


def passer_by(spec, sample, chance, pictures=2):
    """With real pictures, and a made-up embedding."""
    y = floats(chance.normal(size=spec.tuning.p))
    shots = [BestShot(replace(sample, time=float(each)), y, 1) for each in range(pictures)]
    first = time.time() - chance.uniform(0, 86_400)
    return Tracklet(uuid.uuid4().hex, None, "Street", first, first + 2, True, shots, 1, spec.id)


def fill_inbox(workspace, sample, cards):
    chance = np.random.default_rng()
    if not workspace.inbox.is_on:
        workspace.change_settings(inbox=True)
    for count in range(1, cards + 1):
        workspace.inbox.put(passer_by(workspace.engine.spec, sample, chance))
        if count % 100 == 0 or count == cards:
            workspace.inbox.flush()


def _command(home, *arguments):
    with start_program(*arguments, home=home, stderr=subprocess.DEVNULL) as process:
        process.communicate()
    assert process.returncode == 0


def _best(work, *arguments):
    return round(min(milliseconds(time.perf_counter, work, *arguments) for _ in range(3)))


def full_inbox(options):
    with with_inbox(ENROLLED_CLIPS) as workspace:
        size = workspace.gallery.store.path.stat
        empty = size().st_size
        fill = partial(fill_inbox, workspace, workspace.sample(workspace.named("Ada").portrait))
        fill(MOST_PICTURES)  # twice its limit
        filing = [milliseconds(time.process_time, fill, 1) for _ in range(10)]
        with stableface.open(workspace.home) as gallery:
            row = {
                "MB": round((size().st_size - empty) / 1e6),
                "filing one more, ms": round(np.median(filing)),
                "API": _best(lambda: gallery.inbox.cards),
                "command": _best(_command, workspace.home, "inbox", "list", "--json"),
                "people list": _best(_command, workspace.home, "people", "list"),
            }
        return {f"{len(workspace.inbox.cards())} cards": row}


def registers(options):
    """Milliseconds by the wall clock. A command's include its start, as `people list` shows."""
    rows = {}
    for people, weeks in ((20, 2), (200, 13), (1000, 40)):
        with TemporaryDirectory() as scratch:
            home = Path(scratch)
            simulate_term(home, people, weeks)
            with stableface.open(home) as gallery:
                rows[f"{people} people, {weeks} weeks"] = {
                    "API": _best(gallery.register, "School"),
                    "command": _best(_command, home, "register", "School", "--csv"),
                    "people list": _best(_command, home, "people", "list"),
                }
    return rows
