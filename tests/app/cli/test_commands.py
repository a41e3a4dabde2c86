import io
import json
import re
import shutil
import signal
import subprocess
import sys

import cv2
import numpy as np
import pytest

from app.cli import main as cli
from app.demo.generated import Appearance, generate, write_clip
from app.sources.media import VideoFile, read_photo
from benchmarks.data import ROOT
from tests.helpers import (
    AWKWARD_NAMES,
    PROGRAM,
    WITHOUT_ROOTS_POWER,
    all_bytes,
    generated,
    save,
    spawn,
)


def people(stableface):
    return {each["name"]: each for each in json.loads(stableface("people", "list", "--json").out)}


@pytest.fixture
def photos(tmp_path):
    return [save(tmp_path / f"{face}.jpg", generated(face)) for face in range(4)]


@pytest.fixture
def clip(tmp_path):
    cast = [Appearance(0, 0.25), Appearance(3, 0.75)]
    return write_clip(tmp_path / "two.mp4", generate(cast, 1, start=30))


def test_help_imports_nothing_heavy():
    code = "import sys, app.cli.main; app.cli.main.run(['--help']); print(*sys.modules)"
    modules = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "click" in modules and not modules & {"PySide6", "numba", "cv2", "numpy"}


def test_version(stableface):
    assert re.fullmatch(r"stableface \d+\.\d+\.\d+\n", stableface("--version").out)


def test_every_command_and_option_is_documented():
    manual = (ROOT / "docs" / "command-line.md").read_text()
    for name, command in (cli.stableface.commands | cli.people.commands).items():
        assert re.search(rf"stableface (people )?{name}\b", manual)
        for option in (each for parameter in command.params for each in parameter.opts):
            assert not option.startswith("--") or option in manual


@pytest.mark.parametrize(
    "arguments",
    [
        ["enroll"],
        ["enroll", "A"],
        ["identify"],
        ["engine", "x"],
        ["nonsense"],
        ["people", "delete"],
    ],
)
def test_a_usage_error_is_one_line(stableface, arguments):
    outcome = stableface(*arguments, status=2)
    assert not outcome.out and len(outcome.err.splitlines()) == 1


def test_identify_prints_a_line_of_json_for_every_frame(demo, stableface, clip, home):
    before, outcome = all_bytes(home), stableface("identify", "--json", clip)
    assert outcome.names == [["Sample A", None]] * 25
    last = outcome.lines[-1]
    faces = sorted(last.pop("faces"), key=lambda face: face["box"])
    assert last == {"source": str(clip), "frame": 24, "time": 0.96, "size": [640, 360]}
    assert [list(face) for face in faces] == [["track", "box", "name", "confidence"]] * 2
    assert {face["track"] for face in faces} == {1, 2}
    assert 0.9 < faces[0]["confidence"] <= 1 and faces[1]["confidence"] is None
    assert all_bytes(home) == before


def test_identify_reports_bad_files_and_does_the_rest(demo, stableface, photos, clip, tmp_path):
    folder = tmp_path / "Zoë 张"
    shutil.copy(photos[1], save(folder / "z.png", generated(2)).with_name("b.JPG"))
    bad = {"cut.jpg": photos[0].read_bytes()[:3000], "empty.png": b"", "notes.txt": b"hi"}
    bad |= {"cut.mp4": clip.read_bytes()[:9000], "empty.mov": b""}
    for name, content in (bad | {".DS_Store": b"x", "Thumbs.db": b"x", "._b.JPG": b"x"}).items():
        (folder / name).write_bytes(content)
    outcome = stableface("identify", "--json", folder, tmp_path / "gone.jpg", status=1)
    assert outcome.names == [["Sample B"], ["Sample C"]]
    for name, line in zip([*sorted(bad), "gone.jpg"], outcome.err.splitlines(), strict=True):
        assert name in line


def test_one_photo_is_enough_and_names_stay_text(stableface, photos):
    stableface("engine", "classic")
    stableface("enroll", "A", photos[0])
    old = "A"
    for name in AWKWARD_NAMES:
        stableface("people", "rename", old, name)
        assert stableface("identify", "--json", photos[0], photos[3]).names == [[name], [None]]
        assert stableface("people", "list").out.startswith(f"{name}: 1 sample in 1 recording")
        old = name


def test_enrolling_a_folder_saves_the_others_and_then_fails(stableface, tmp_path):
    stableface("engine", "classic")
    save(tmp_path / "people" / "A" / "1.jpg", generated(0))
    save(tmp_path / "people" / "A" / "2.jpg", generated())
    save(tmp_path / "people" / "B" / "1.jpg", generated())
    save(tmp_path / "people" / "C" / "1.jpg", generated(2))
    errors = stableface("enroll", "--people", tmp_path / "people", status=1).err
    assert "2.jpg" in errors and "B was not enrolled" in errors
    assert list(people(stableface)) == ["A", "C"]


def test_a_foreign_face_needs_yes_and_a_double_gets_a_warning(demo, stableface, photos):
    assert "--yes" in stableface("enroll", "sample a", photos[3], status=1).err
    assert people(stableface)["Sample A"]["recordings"] == 1
    stableface("enroll", "Sample A", photos[0])
    stableface("enroll", "Sample A", photos[3], "--yes")
    assert people(stableface)["Sample A"]["recordings"] == 3
    assert "looks like Sample B" in stableface("enroll", "Twin", photos[1]).err


def test_merge_and_delete_ask_first(demo, stableface, monkeypatch, photos):
    def answering(answer, *command, status):
        monkeypatch.setattr(sys, "stdin", io.StringIO(answer))
        stableface("people", *command, status=status)

    answering("n\n", "delete", "Sample A", status=1)
    answering("", "merge", "Sample A", "Sample B", status=1)
    assert len(people(stableface)) == 3
    answering("y\n", "merge", "Sample A", "Sample B", status=0)
    stableface("people", "delete", "Sample C", "--yes")
    names = stableface("identify", "--json", *photos).names
    assert names == [["Sample B"], ["Sample B"], [None], [None]]
    assert "Nobody is enrolled as" in stableface("people", "delete", "Sample C", status=1).err


@pytest.mark.parametrize("engine", ["classic", "deep"])
def test_a_new_computer_gives_the_same_names(request, demo, stableface, clip, monkeypatch, engine):
    request.getfixturevalue(engine)
    stableface("engine", engine)
    before = stableface("identify", "--json", clip).names
    stableface("export", clip.with_name("all.zip"))
    monkeypatch.setenv("STABLEFACE_HOME", str(clip.with_name("new")))
    stableface("import", clip.with_name("all.zip"))
    assert stableface("engine").out == f"{engine}\n"
    assert stableface("identify", "--json", clip).names == before == [["Sample A", None]] * 25


def test_annotate_draws_on_copies(demo, stableface, photos, clip, tmp_path, qapp):
    stableface("identify", photos[0], "--annotate", tmp_path / "copy.png")
    changed = cv2.absdiff(read_photo(tmp_path / "copy.png"), read_photo(photos[0])).max(axis=2)
    assert 1000 < np.count_nonzero(changed) < 10_000
    stableface("identify", photos[0], clip, "--annotate", tmp_path / "copies")
    assert len(list(VideoFile(tmp_path / "copies" / "two-annotated.mp4").frames())) == 25
    assert "would replace" in stableface("identify", clip, "--annotate", clip, status=1).err


@pytest.mark.parametrize("engine", ["classic", "deep"])
def test_the_demo_without_a_display(request, engine, tmp_path, home, monkeypatch):
    request.getfixturevalue(engine)
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    outcome = spawn("demo", "--engine", engine, cwd=tmp_path)
    stays = re.findall(r": (.+) from (\S+) s to (\S+) s", outcome.out)
    seen = sorted((name, round(float(since)), round(float(until))) for name, since, until in stays)
    assert seen == [
        ("Sample A", 0, 7),
        ("Sample B", 4, 12),
        ("Sample C", 8, 12),
        ("Unknown", 2, 12),
    ]
    assert VideoFile(tmp_path / "stableface-demo.mp4").seconds == 12
    assert not home.exists()
    assert "no display" in spawn().err


@pytest.mark.parametrize("how", ["Ctrl-C", "closed pipe"])
def test_interruptions_end_cleanly(demo, how, home):
    command = [PROGRAM, "identify", "--json", demo / "generated faces.mp4"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        if how == "Ctrl-C":
            process.send_signal(signal.SIGINT)
        else:
            process.stdout.close()
        assert process.stderr.read().strip() in (b"", b"Stopped.")
        assert process.wait() == (130 if how == "Ctrl-C" else 1)
    assert not (home / "errors.log").exists()


def test_an_unexpected_error_goes_to_a_log_without_its_text(stableface, monkeypatch, home):
    def fail(*_):
        raise ValueError("".join(["Wilhel", "mina"]))

    monkeypatch.setattr("models.gallery.gallery.Gallery.people", fail)
    (line,) = stableface("people", "list", status=1).err.splitlines()
    assert str(home / "errors.log") in line
    log = (home / "errors.log").read_text()
    assert "list_people" in log and "ValueError" in log and "Wilhelmina" not in log


def test_a_read_only_installation_starts(demo, photos, tmp_path):
    installed = tmp_path / "installed"
    for package in ("app", "assets", "core", "enrollment", "models"):
        shutil.copytree(
            ROOT / package, installed / package, ignore=shutil.ignore_patterns("__pyc*")
        )
    subprocess.run(["chmod", "-R", "a-w", installed], check=True)
    command = [*WITHOUT_ROOTS_POWER, sys.executable, "-m", "app", "identify", photos[0]]
    assert b"Sample A" in subprocess.check_output(command, cwd=installed)
    assert not list(installed.rglob("__pycache__"))
    subprocess.run(["chmod", "-R", "u+w", installed], check=True)
