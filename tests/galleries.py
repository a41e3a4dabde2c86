"""Fixtures that put ready-made galleries in the data folder."""

import shutil

import pytest

from app.demo.show import prepare_demo
from benchmarks.video import CAST, enrol
from core.progress import unwatched
from models.gallery.gallery import Gallery


@pytest.fixture(scope="session")
def demo_original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    prepare_demo(folder, "classic", unwatched, print)
    return folder


@pytest.fixture
def demo(demo_original, home):
    """The home holds Samples A, B and C under `classic`. Returns the folder with their clips."""
    home.mkdir(0o700)
    shutil.copy(demo_original / "gallery.db", home)
    return demo_original


@pytest.fixture(scope="session")
def cast_original(deep, tmp_path_factory):
    with Gallery(tmp_path_factory.mktemp("cast")) as gallery:
        return gallery.store.path, enrol(gallery, deep, CAST)


@pytest.fixture
def cast(cast_original, home):
    """The home holds Ada from day 1, and speakers 01 to 05. Returns their snapshot."""
    path, snapshot = cast_original
    home.mkdir(0o700)
    shutil.copy(path, home)
    return snapshot
