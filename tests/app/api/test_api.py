"""The API, as a script uses it."""

import gc
import logging
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import stableface as api
from benchmarks.data import DATA
from benchmarks.waiting import eventually
from stableface.app.workspace.workspace import Workspace
from stableface.models.engines.engine import load_front_end
from tests.helpers import STRANGERS, all_bytes, generated, save


def rgb(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGB"))


def as_json(faces):
    return [asdict(face) | {"box": list(face.box)} for face in faces]


@pytest.fixture
def samples(demo):
    with api.open() as gallery:
        yield gallery


@pytest.fixture
def empty(deep):
    with api.open() as gallery:
        yield gallery


def test_a_photo_and_its_array_get_the_commands_result(samples, stableface, tmp_path):
    photo = save(tmp_path / "two.png", generated(0, 3))
    (line,) = stableface("identify", "--json", photo).lines
    assert [face["name"] for face in line["faces"]] == ["Sample A", None]
    opaque = np.dstack([rgb(photo), np.full((360, 640), 255, np.uint8)])
    for given in (photo, str(photo), rgb(photo), opaque, generated(0, 3)[..., ::-1]):
        assert as_json(samples.identify(given)) == line["faces"]


def test_a_video_gets_the_commands_result(samples, stableface, plain):
    lines = stableface("identify", "--json", plain).lines
    frames = list(samples.track(plain))
    assert [as_json(frame.faces) for frame in frames] == [line["faces"] for line in lines]
    assert [round(frame.time, 4) for frame in frames] == [line["time"] for line in lines]
    assert [face.name for face in samples.identify(frames[0].image)] == ["Sample A", None]
    red, _, blue = frames[0].image[5, 5]
    assert blue > red  # the demo's room
    assert len(list(samples.track(plain, seconds=0.2))) == 5


def test_a_slow_reader_gets_a_cameras_newest_frame_and_leaving_releases_it(samples, webcam):
    for frame in islice(samples.track(0, liveness=False), 1):
        assert frame.time == 0
    eventually(lambda: not webcam.in_use)

    frames = samples.track(0, liveness=False)
    eventually(lambda: [face.name for face in next(frames).faces] == ["Sample A"])
    before = next(frames)
    time.sleep(1)
    assert next(frames).time - before.time > 0.5
    samples.close()
    assert not webcam.in_use


def test_trouble_in_the_background_is_told_while_tracking(demo, home, webcam):
    heard = []
    with api.open(on_message=heard.append) as gallery:
        frames = gallery.track(0, liveness=False)
        (home / "settings.json").write_text("{")
        eventually(lambda: next(frames) and any("has a mistake" in each for each in heard))


def test_a_camera_is_checked_unless_told_otherwise(samples, webcam, monkeypatch, tmp_path):
    monkeypatch.setenv("STABLEFACE_MODELS", str(tmp_path))
    for call in (lambda: samples.track(0), lambda: samples.enroll("Ben", 0)):
        with pytest.raises(api.StablefaceError, match="pass liveness=False"):
            call()
    assert samples.enroll("Sample A", 0, seconds=1, liveness=False).samples


def test_a_camera_that_wont_open_raises(samples, webcam):
    with pytest.raises(api.StablefaceError, match="Can't open camera 5"):
        next(samples.track(5, liveness=False))


def test_two_people_share_no_name_unless_forced(empty):
    one, other = STRANGERS
    assert empty.enroll("Ada", one) == api.Enrolled("Ada", 1, [])
    with pytest.raises(api.DifferentPeople, match="force=True"):
        empty.enroll("ada", rgb(other))
    empty.enroll("Ben", rgb(other))
    with pytest.raises(api.DifferentPeople, match="force=True"):
        empty.merge("Ben", "Ada")
    assert [(each.name, each.samples) for each in empty.people] == [("Ada", 1), ("Ben", 1)]
    empty.merge("Ben", "Ada", force=True)
    assert empty.enroll("ADA", other, force=True).name == "Ada"
    assert [(each.name, each.recordings) for each in empty.people] == [("Ada", 3)]


def test_what_was_left_out_is_in_the_notes(deep, tmp_path):
    heard = []
    with api.open(tmp_path / "Zoë 张", heard.append) as gallery:
        blank = np.zeros((90, 90, 3), np.uint8)
        (note,) = gallery.enroll("Ada", rgb(STRANGERS[0]), blank).notes
        assert "No usable face in array 2" in note and heard == [note]
        (note,) = gallery.enroll("Twin", STRANGERS[0]).notes
        assert "looks like Ada" in note and "gallery.merge()" in note


def test_edits_and_backups(samples, home, tmp_path):
    backup = tmp_path / "people.zip"
    samples.rename("sample a", "Wilhelmina")
    samples.export(backup)
    kept = backup.read_bytes()
    samples.delete("Wilhelmina")
    assert b"Wilhelmina" not in all_bytes(home)
    with pytest.raises(api.StablefaceError, match="overwrite=True"):
        samples.export(backup)
    assert backup.read_bytes() == kept
    with api.open(tmp_path / "another") as another:
        another.import_file(backup)
        assert another.engine == "classic"
        assert another.identify(generated(0)[..., ::-1])[0].name == "Wilhelmina"


def test_each_call_follows_other_programs(samples, stableface):
    picture = generated(0)[..., ::-1]
    assert samples.identify(picture)[0].name == "Sample A"
    stableface("people", "delete", "Sample A", "--yes")
    assert samples.identify(picture)[0].name is None
    stableface("settings", "strictness", "strict")
    samples.identify(picture)
    assert samples._workspace.settings.strictness == "strict"


def test_threads_share_a_gallery(samples):
    pictures = [generated(face)[..., ::-1] for face in (0, 1, 2, 3)] * 2
    with ThreadPoolExecutor(4) as pool:
        names = [faces[0].name for faces in pool.map(samples.identify, pictures)]
    assert names == ["Sample A", "Sample B", "Sample C", None] * 2


def test_a_gallery_that_is_dropped_closes_itself(demo, plain, monkeypatch):
    closed = []
    close = Workspace.close
    monkeypatch.setattr(Workspace, "close", lambda self: closed.append(close(self)))
    assert next(api.open().track(plain)).faces
    gc.collect()
    assert closed


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda g: g.identify("absent.jpg"), "no such file"),
        (lambda g: g.identify("plain.mp4"), "Use track"),
        (lambda g: g.identify("."), "is a folder"),
        (lambda g: g.identify(""), "empty"),
        (lambda g: g.identify(None), "NoneType"),
        (lambda g: g.identify(b"a.jpg"), "bytes"),
        (lambda g: g.identify("a\0.jpg"), "no such file"),
        (lambda g: g.identify("a" * 5000), "too long|no such file"),
        (lambda g: g.identify(np.zeros((9, 9, 3))), "uint8"),
        (lambda g: g.identify(np.zeros((3, 9, 9), np.uint8)), "height, width, 3"),
        (lambda g: g.identify(np.zeros((0, 9, 3), np.uint8)), "no picture"),
        (lambda g: g.identify(np.broadcast_to(np.uint8(0), (20_000, 20_000))), "limit"),
        (lambda g: g.track("absent.mp4"), "no such file"),
        (lambda g: g.track(Path("0")), "no such file"),
        (lambda g: g.track(np.zeros((9, 9), np.uint8)), "Use identify"),
        (lambda g: g.track("plain.mp4", seconds=0), "above 0"),
        (lambda g: g.enroll("Ada"), "a name and a source"),
        (lambda g: g.enroll("Ada", ["plain.mp4"]), "list"),
        (lambda g: g.enroll(" ", "plain.mp4"), "name is empty"),
        (lambda g: g.enroll("Ada", "plain.mp4"), "isn't clear whom"),
        (lambda g: g.delete("Nobody"), "See gallery.people"),
        (lambda g: g.rename("Sample A", "Sample B"), "already enrolled"),
        (lambda g: g.export("absent/people.zip"), "Can't write"),
        (lambda g: g.import_file("plain.mp4"), "not a Stableface export"),
        (lambda g: g.switch_engine("fast"), "deep or classic"),
        (lambda g: g.close() or g.people, "closed"),
        (lambda g: api.open("plain.mp4"), "Not a directory"),
        (lambda g: api.open(""), "empty"),
    ],
)
def test_bad_input_raises_one_family_and_loses_nothing(
    samples, plain, tmp_path, monkeypatch, call, words
):
    monkeypatch.chdir(tmp_path)
    shutil.copy(plain, "plain.mp4")
    with pytest.raises(api.StablefaceError, match=words):
        call(samples)
    with api.open() as again:
        assert [each.name for each in again.people] == ["Sample A", "Sample B", "Sample C"]


def test_without_the_networks_a_new_gallery_says_that_it_fell_back(monkeypatch, tmp_path, caplog):
    monkeypatch.setenv("STABLEFACE_MODELS", str(tmp_path))
    monkeypatch.setattr(
        "stableface.models.engines.engine.load_front_end", load_front_end.__wrapped__
    )
    with api.open() as gallery:
        (note,) = gallery.enroll("Ada", generated(0)[..., ::-1]).notes
        assert gallery.engine == "classic" and 'switch_engine("deep")' in note
    assert [record.levelno for record in caplog.records] == [logging.WARNING]
    with pytest.raises(api.StablefaceError, match="lacks"):
        api.verify(generated(0), generated(0))


def test_verify_tells_one_person_from_two_and_needs_no_gallery(deep, home, stableface):
    one, other = STRANGERS
    later = min((DATA / "people/georgia-tech/probe" / one.parent.name).iterdir())
    same = api.verify(one, rgb(later))
    assert same and same.same is True and same == api.verify(later, one)
    assert not api.verify(one, other) and api.verify(one, other).similarity < same.threshold
    assert stableface("verify", "--json", one, later).lines == [asdict(same)]
    assert stableface("verify", one, other).out.startswith("Not confirmed")
    assert not home.exists()


def test_verify_refuses_a_photo_with_no_evident_face(deep, stableface, plain):
    alone = generated(0)[..., ::-1]
    with pytest.raises(api.SeveralPeople, match="the second array shows several"):
        api.verify(alone, generated(0, 1)[..., ::-1])
    with pytest.raises(api.NoUsableFace, match="the first array"):
        api.verify(np.zeros((90, 90), np.uint8), alone)
    outcome = stableface("verify", plain, STRANGERS[0], status=1)
    assert "is not a photo" in outcome.err and not outcome.out


def test_groups_an_export_of_some_and_an_import_of_the_deleted(samples, tmp_path):
    for name in ("Sample A", "Sample B"):
        samples.group(name, "Choir")
    samples.group("Sample B", "choir", remove=True)
    assert [each.groups for each in samples.people] == [["Choir"], [], []]
    samples.export(tmp_path / "a.zip", people="Sample A")
    samples.delete("Sample A")
    samples.delete("Sample B")
    with pytest.raises(api.DeletedPeople, match=r"has Sample A, who was.*restore=True"):
        samples.import_file(tmp_path / "a.zip")
    samples.import_file(tmp_path / "a.zip", restore=False)
    assert [each.name for each in samples.people] == ["Sample C"]
    samples.import_file(tmp_path / "a.zip", restore=True)
    assert [(each.name, each.groups) for each in samples.people] == [
        ("Sample A", ["Choir"]),
        ("Sample C", []),
    ]
