"""Which sample shows a person, unless the user has chosen one."""

import re
import shutil
from dataclasses import replace

import cv2
import pytest

from benchmarks.data import DATA, SPEAKERS
from stableface.app.sources.photos import read_photo
from stableface.app.sources.videos import VideoFile
from stableface.app.workspace.workspace import Workspace
from stableface.core.detection import Box, Detection
from stableface.models.faces.portraits import portrait_score
from stableface.models.faces.samples import Take, cut_sample
from tests.galleries import add, sql
from tests.helpers import FIXTURES, generated


def sample_of(engine, picture, others=()):
    return cut_sample(picture, engine.front_end.detect(picture)[0], others, 0.0, 0.9)


def frames(clip):
    return [each.picture for each in VideoFile(clip).frames()]


def test_it_faces_the_camera(deep):
    """The weights were chosen on these sweeps."""
    angles = []
    for folder in (DATA / "people/pointing04/enroll").iterdir():
        photos = {each.stem: read_photo(each) for each in folder.iterdir()}
        found = {stem: each for stem, each in photos.items() if deep.front_end.detect(each)}
        best = max(found, key=lambda stem: portrait_score(sample_of(deep, found[stem])))
        angles.append([*map(int, re.findall(r"\d+", best))])
    assert max(pan for _, pan in angles) <= 15 and sum(tilt > 15 for tilt, _ in angles) <= 2


@pytest.mark.parametrize(("speaker", "blink"), [(3, 29), (5, 38)])  # model-labelled
def test_a_blink_scores_far_below_open_eyes(deep, speaker, blink):
    pictures = frames(SPEAKERS[speaker])
    closed, opened = (portrait_score(sample_of(deep, pictures[each])) for each in (blink, 10))
    assert closed < opened / 2


def test_a_plain_wall_is_no_blanked_block(deep):
    scores = [portrait_score(sample_of(deep, each)) for each in frames(SPEAKERS[1])[45:55]]
    assert min(scores) > max(scores) / 2


def test_a_sharp_whole_sample_wins_whatever_the_others_quality(workspace, classic):
    picture = generated(0)
    whole = sample_of(classic, picture)
    face = classic.front_end.detect(picture)[0]
    x, y, width, height = face.box
    blanked = sample_of(classic, picture, [Detection(Box(x + width, y, width, height))])
    blurred = cut_sample(cv2.blur(picture, (7, 7)), face, [], 0.0, 0.9)
    samples = [replace(blanked, quality=1), blurred, replace(whole, quality=0.8)]
    add(workspace, "Ada", Take("clip", samples, [classic.vectors(whole)] * 3))
    assert workspace.sample(workspace.named("Ada").portrait).jpeg == whole.jpeg


def test_an_upgrade_chooses_anew_past_a_damaged_picture(home):
    home.mkdir()
    shutil.copy(FIXTURES / "format-2" / "gallery.db", home)
    ((damaged, jpeg),) = sql(home, "SELECT id, jpeg FROM pictures LIMIT 1")
    enormous = jpeg.replace(b"\x08\x00\xe0\x00\xe0", b"\x08\xff\x00\xff\x00")
    assert enormous != jpeg
    sql(home, "UPDATE pictures SET jpeg = ? WHERE id = ?", enormous, damaged)
    with Workspace(home) as workspace:
        workspace.open()
    assert sql(home, "SELECT id FROM samples WHERE NOT portrait_score") == [(damaged,)]
