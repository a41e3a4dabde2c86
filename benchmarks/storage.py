"""How the gallery's costs grow: deleting among many people, and attendance among many visits."""

import statistics
import time
import uuid
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from app.workspace.workspace import Workspace
from core.arrays import floats
from core.faces import Box, Face
from models.engines.engine import load_engine
from models.faces.samples import Sample
from models.gallery.derived import keep_subnet, keep_vectors
from models.gallery.edits import add_person, add_recording, add_sample
from models.gallery.gallery import Gallery
from models.gallery.visits import midnight

SAMPLES, PICTURE_BYTES = 40, 12_000
VISITS_A_DAY = 1000
FACE = Face(Box(48, 48, 128, 128), None)


def crowd(home, people, samples=SAMPLES, picture_bytes=PICTURE_BYTES):
    """A `classic` gallery whose pictures and vectors are random bytes. Returns the people's ids."""
    recipe, chance, ids = load_engine("classic").recipe, np.random.default_rng(0), []
    subnet = recipe.train(recipe.strangers.faces[:2])
    with Gallery(home) as gallery, gallery.changing() as change:
        gallery.settle_engine(recipe.name)
        for _ in range(people):
            ids.append(add_person(change, f"Person {chance.bytes(6).hex()}"))
            recording = add_recording(change, ids[-1], f"{chance.bytes(6).hex()}.mp4")
            pictures = [Sample(chance.bytes(picture_bytes), FACE, 0, 1) for _ in range(samples)]
            vectors = {
                add_sample(change, recording, each): floats(chance.random((1, recipe.tuning.p)))
                for each in pictures
            }
            keep_vectors(change.db, recipe, vectors)
            keep_subnet(change.db, recipe, ids[-1], subnet)
    return ids


def add_visits(home, people, days):
    """Up to today."""
    chance, start = np.random.default_rng(0), midnight(date.today() - timedelta(days - 1))
    times = start + np.sort(chance.integers(0, days * 86_400, days * VISITS_A_DAY))
    rows = (
        (uuid.uuid4().hex, people[index % len(people)], "Door", moment, moment + 90)
        for index, moment in enumerate(times.tolist())
    )
    with Gallery(home).store.writing() as db:
        db.execute("PRAGMA cache_size = -400000")
        db.conn.executemany("INSERT INTO visits VALUES (?, ?, ?, ?, ?)", rows)


def milliseconds(work, arguments):
    def timed(argument):
        began = time.perf_counter()
        work(argument)
        return 1000 * (time.perf_counter() - began)

    return round(statistics.median(map(timed, arguments)), 1)


def deleting(home, people):
    ids = crowd(home, people)
    with Workspace(home) as workspace:
        size = (home / "gallery.db").stat().st_size
        return {"MB": round(size / 1e6), "ms": milliseconds(workspace.delete, ids[:: people // 10])}


def attending(home, days):
    add_visits(home, crowd(home, 50, samples=1), days)
    with Workspace(home) as workspace:
        weeks = [date.today() - timedelta(back) for back in np.linspace(6, days - 1, 5).tolist()]
        return {
            "a week, ms": milliseconds(lambda d: workspace.attendance(d, d + timedelta(6)), weeks),
            "the span of days, ms": milliseconds(lambda _: workspace.visit_span(), weeks),
            "all of it, ms": milliseconds(workspace.attendance, [None]),
        }


def measure(options):
    with TemporaryDirectory() as name:
        scratch = Path(name)
        deletions = {f"of {n}": deleting(scratch / f"{n} people", n) for n in (10, 1000)}
        for each in deletions.values():
            each["ratio"] = round(each["ms"] / deletions["of 10"]["ms"], 2)
        visits = {
            f"{days * VISITS_A_DAY} visits": attending(scratch / f"{days} days", days)
            for days in (10, 1000)
        }
    return {"deleting one person": deletions, "attendance": visits}
