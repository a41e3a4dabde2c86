"""Workspaces, ready-made galleries, and people made of nothing but numbers."""

import itertools
import shutil
import sqlite3
import time
import uuid
from contextlib import closing, contextmanager
from dataclasses import replace

import cv2
import numpy as np
import pytest

from benchmarks.video import ENROLLED_CLIPS, enrol
from stableface.app.demo.show import prepare_demo
from stableface.app.workspace.workspace import Workspace
from stableface.core.arrays import floats
from stableface.core.detection import Box, Detection
from stableface.core.progress import ignore
from stableface.core.tracks.presence import Visit
from stableface.enrollment.draft import Draft
from stableface.models.engines.engine import load_engine
from stableface.models.faces.best_shots import BestShot
from stableface.models.faces.samples import SIDE, Sample, Take
from stableface.models.gallery.gallery import Gallery
from stableface.models.gallery.visits import save_visits
from stableface.models.inbox.filing import Tracklet

_pictures = itertools.count()


def made_up(person, count=3, source="clip"):
    """A take for `classic` of person number so-and-so. No two of its pictures are the same."""
    p = load_engine("classic").spec.tuning.p
    chance = np.random.default_rng([1, next(_pictures)])
    ys = np.random.default_rng(person).normal(size=p) + 0.2 * chance.normal(size=(count, 1, p))
    patches = chance.integers(0, 256, (count, 8, 8, 3), np.uint8)
    jpegs = [cv2.imencode(".jpg", cv2.resize(each, (SIDE, SIDE)))[1].tobytes() for each in patches]
    samples = [Sample(jpeg, Detection(Box(48, 48, 128, 128), None), 0.0, 0.9) for jpeg in jpegs]
    return Take(source, samples, list(floats(ys / np.linalg.norm(ys, axis=2, keepdims=True))))


def add(workspace, name, *takes):
    """Enrols without the one-person check. Returns the person's id."""
    known = workspace.find(name)
    workspace.save(Draft(workspace.engine, name, known and known.id, takes, insisted=True))
    return workspace.named(name).id


def seen(workspace, person, first, last=None, camera="Door", checked=True):
    """Stores a visit at once, from datetimes. Returns it."""
    times = first.timestamp(), (last or first).timestamp()
    visit = Visit(uuid.uuid4().hex, person, camera, *times, checked)
    save_visits(Gallery(workspace.home), [visit])
    workspace.refresh()
    return visit


def contents(workspace):
    """Each name, with the pictures of each of its recordings."""
    workspace.refresh()
    return {
        person.name: sorted(
            [
                workspace.sample(sample.id).jpeg
                for sample in workspace.gallery.samples(person.id)
                if sample.recording == recording.id
            ]
            for recording in workspace.gallery.recordings(person.id)
        )
        for person in workspace.people
    }


def knows_exactly_their_faces(derived):
    fresh = derived.spec.learner().finish(derived.faces, 1)
    return np.allclose(derived.subnet.centre, fresh.centre, atol=1e-6)


def sql(home, statement, *arguments):
    """As another program would run it."""
    with closing(sqlite3.connect(home / "gallery.db")) as db, db:
        return db.execute(statement, arguments).fetchall()


@contextmanager
def locked(home, how="EXCLUSIVE"):
    with closing(sqlite3.connect(home / "gallery.db")) as db:
        db.execute(f"BEGIN {how}")
        yield


@contextmanager
def started(home):
    """Under `classic`, unless the gallery has an engine."""
    with Workspace(home) as workspace:
        Gallery(home).settle_engine("classic")
        workspace.start()
        yield workspace


@pytest.fixture
def workspace(home):
    """Ask for `demo` or `enrolled` before it."""
    with started(home) as opened:
        yield opened


@pytest.fixture
def other(workspace, home):
    """A second workspace on the same folder, which shares no more than another process would."""
    with started(home) as opened:
        yield opened


@pytest.fixture(scope="session")
def demo_original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    prepare_demo(folder, "classic", ignore, print)
    return folder


@pytest.fixture
def demo(demo_original, home):
    """The home holds Samples A, B and C under `classic`. Returns the folder with their clips."""
    home.mkdir(0o700)
    shutil.copy(demo_original / "gallery.db", home)
    return demo_original


@pytest.fixture(scope="session")
def enrolled_original(deep, tmp_path_factory):
    with Workspace(tmp_path_factory.mktemp("enrolled")) as workspace:
        workspace.start()
        return workspace.home / "gallery.db", enrol(workspace, ENROLLED_CLIPS)


@pytest.fixture
def enrolled(enrolled_original, home):
    """The home holds Ada from day 1, and speakers 01 to 05. Returns their snapshot."""
    path, snapshot = enrolled_original
    home.mkdir(0o700)
    shutil.copy(path, home)
    return snapshot


def tracklet(face, ago=60, camera="Door", seconds=5, person=None, count=3, **fields):
    """Of made-up person number `face`, as a camera under `classic` would hand it to the inbox."""
    take = made_up(face, count)
    shots = [
        BestShot(replace(sample, time=float(place)), ys[0], 1)
        for place, (sample, ys) in enumerate(zip(take.samples, take.vectors, strict=True))
    ]
    first = time.time() - ago
    where = camera, first, first + seconds, True
    recipe = load_engine("classic").spec.id
    return replace(
        Tracklet(uuid.uuid4().hex, person, *where, shots, 1, recipe, (), first - 30), **fields
    )


def filed(workspace, *items):
    """Stores them in the inbox at once. Returns its cards."""
    for item in items:
        workspace.inbox.put(item)
    workspace.inbox.flush()
    workspace.refresh()
    return workspace.inbox.cards()


@pytest.fixture
def sqlite_as_upstream_builds_it(monkeypatch):
    """Debian's overwrites what is deleted even when it isn't asked to."""
    connect = sqlite3.connect

    def plain(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.execute("PRAGMA secure_delete = OFF")
        return connection

    monkeypatch.setattr(sqlite3, "connect", plain)
