"""How the gallery's costs grow: deleting among many people, and attendance among many visits."""

import time
import uuid
from datetime import date, datetime, timedelta
from datetime import time as clock
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from stableface.app.workspace.workspace import Workspace
from stableface.core.arrays import floats
from stableface.core.detection import Box, Detection
from stableface.models.engines.engine import load_engine
from stableface.models.faces.samples import Sample
from stableface.models.gallery.derived import keep_subnet, keep_vectors
from stableface.models.gallery.edits import add_person, add_recording, add_sample
from stableface.models.gallery.gallery import Gallery, timestamp
from stableface.models.gallery.groups import Memberships
from stableface.models.gallery.visits import midnight

SAMPLES = 40
PICTURE_BYTES = 12_000
VISITS_A_DAY = 1000
FACE = Detection(Box(48, 48, 128, 128), None)


def crowd(home, people, samples=SAMPLES, picture_bytes=PICTURE_BYTES):
    """A `classic` gallery whose pictures and vectors are random bytes. Returns the people's ids."""
    spec = load_engine("classic").spec
    chance = np.random.default_rng(0)
    ids = []
    subnet = spec.train(spec.cohort.faces[:2])
    gallery = Gallery(home)
    with gallery.changing() as change:
        gallery.settle_engine(spec.name)
        for _ in range(people):
            ids.append(add_person(change, f"Person {chance.bytes(6).hex()}"))
            recording = add_recording(change, ids[-1], f"{chance.bytes(6).hex()}.mp4")
            pictures = [Sample(chance.bytes(picture_bytes), FACE, 0, 1) for _ in range(samples)]
            vectors = {
                add_sample(change, recording, each): floats(chance.random((1, spec.tuning.p)))
                for each in pictures
            }
            keep_vectors(change.db, spec, vectors)
            keep_subnet(change.db, spec, ids[-1], subnet)
    return ids


def add_visits(home, people, days):
    """Up to today."""
    chance = np.random.default_rng(0)
    start = midnight(date.today() - timedelta(days - 1))
    times = start + np.sort(chance.integers(0, days * 86_400, days * VISITS_A_DAY))
    rows = (
        (uuid.uuid4().hex, people[index % len(people)], "Door", moment, moment + 90)
        for index, moment in enumerate(times.tolist())
    )
    with Gallery(home).store.writing() as db:
        db.execute("PRAGMA cache_size = -400000")
        db.conn.executemany("INSERT INTO visits VALUES (?, ?, ?, ?, ?, TRUE)", rows)


def simulate_term(home, people, weeks):
    """A school with a door camera, up to yesterday. Returns the days, and each name's cells.

    Lessons begin at 09:00. There are weekends and a week's holiday, and a tenth join later.
    """
    chance = np.random.default_rng(0)
    days = [date.today() - timedelta(back) for back in range(7 * weeks, 0, -1)]
    is_open = [day.weekday() < 5 and place // 7 != weeks // 2 for place, day in enumerate(days)]
    ids = crowd(home, people + 5, samples=1, picture_bytes=300)
    gallery = Gallery(home)
    expected = {}
    times = [(each, datetime.combine(day, clock(7))) for each in ids[people:] for day in days]
    with gallery.changing() as change:
        memberships = Memberships(change)
        for number, person in enumerate(ids[:people]):
            start = chance.integers(len(days)) if number % 10 == 9 else 0
            joined = timestamp(datetime.combine(days[start], clock(12)))
            memberships.add(person, "School", joined)
            change.update("people", "id = ?", person, created=joined)
            cells = expected[gallery.person(person).name] = []
            for place, day in enumerate(days):
                cell = chance.choice(["present", "late", "absent"], p=[0.8, 0.1, 0.1])
                cells.append(str(cell) if is_open[place] and place >= start else "")
                if cells[-1] in ("present", "late"):
                    off = timedelta(seconds=int(chance.integers(1, 1800)))
                    bell = datetime.combine(day, clock(9))
                    times.append((person, bell + off if cell == "late" else bell - off))
                    times += [(person, bell + timedelta(hours=each) + off) for each in (3, 4, 6)]
        rows = (
            (uuid.uuid4().hex, who, at := int(moment.timestamp()), at + 5) for who, moment in times
        )
        insert = "INSERT INTO visits VALUES (?, ?, 'Door', ?, ?, TRUE)"
        change.db.conn.executemany(insert, sorted(rows, key=lambda row: row[2]))
    return days, expected


def milliseconds(timer, work, *arguments):
    began = timer()
    work(*arguments)
    return 1000 * (timer() - began)


def deleting(scratch, sizes=(10, 1000)):
    """By the wall clock, as the disk counts; in turns, so that both meet the same load."""
    homes = [scratch / f"{people} people" for people in sizes]
    doomed = [
        crowd(home, people)[:: people // 10] for home, people in zip(homes, sizes, strict=True)
    ]
    with Workspace(homes[0]) as few, Workspace(homes[1]) as many:
        megabytes = [round((home / "gallery.db").stat().st_size / 1e6) for home in homes]
        turns = [
            [
                milliseconds(time.perf_counter, each.delete, who)
                for each, who in zip((few, many), pair, strict=True)
            ]
            for pair in zip(*doomed, strict=True)
        ]
    medians = np.median(turns, axis=0).tolist()
    return {
        f"of {people}": {"MB": size, "ms": round(median), "ratio": round(median / medians[0], 2)}
        for people, size, median in zip(sizes, megabytes, medians, strict=True)
    }


def attending(home, days):
    add_visits(home, crowd(home, 50, samples=1), days)
    starts = [date.today() - timedelta(back) for back in np.linspace(6, days - 1, 5).tolist()]
    with Workspace(home) as workspace:
        weeks = [
            milliseconds(time.process_time, workspace.attendance, day, day + timedelta(6))
            for day in starts
        ]
        whole = milliseconds(time.process_time, workspace.attendance)
    return {"a week": round(np.median(weeks)), "every day": round(whole)}


def measure(options):
    with TemporaryDirectory() as name:
        scratch = Path(name)
        return {
            "deleting one person": deleting(scratch),
            "attendance, ms of processor time": {
                f"{days * VISITS_A_DAY} visits": attending(scratch / f"{days} days", days)
                for days in (10, 1000)
            },
        }
