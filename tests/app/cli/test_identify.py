"""`identify` and `demo`, from sources to lines and copies."""

import io
import json
import re
import resource
import shutil
import signal
import struct
import subprocess
import threading
import zlib
from functools import partial

import cv2
import numpy as np
import pytest
from PIL import Image

from benchmarks.loopback import serving
from benchmarks.program import start_program
from benchmarks.studio import mjpeg
from stableface.app.demo.generated import Appearance, generate
from stableface.app.sources.photos import read_photo
from stableface.app.sources.videos import VideoFile
from stableface.app.sources.writing import write_clip
from stableface.models import parallel
from tests.clips import ffmpeg, probe
from tests.helpers import all_bytes, generated, save, spawn


@pytest.fixture
def until(stableface, monkeypatch):
    """Runs `identify --json`, and presses Ctrl-C after the first line that is `wanted`."""

    def run(wanted, *arguments, **options):
        def say(text):
            print(text)
            if wanted(json.loads(text)):
                raise KeyboardInterrupt

        monkeypatch.setattr("stableface.app.cli.identification.say", say)
        return stableface("identify", "--json", "--seconds", "30", *arguments, **options)

    return run


def named(line):
    return any(face["name"] for face in line["faces"])


def streaming(face):
    return serving(mjpeg(generate([Appearance(face, 0.5)], 1)))


def test_a_video_gives_a_line_of_json_a_frame_and_logs_nothing(demo, stableface, plain, home):
    stableface("sightings", "--on")
    before = all_bytes(home)
    outcome = stableface("identify", "--json", plain)
    assert len(outcome.lines) == 10 and outcome.names[-1] == ["Sample A", None]
    last = outcome.lines[-1]
    known, stranger = sorted(last.pop("faces"), key=lambda face: face["box"])
    assert last == {"source": str(plain), "frame": 9, "time": 0.36, "size": [640, 360]}
    assert list(known) == ["track", "box", "name", "confidence", "live", "reason"]
    assert 0.9 < known["confidence"] <= 1 and (known["live"], known["reason"]) == (None, None)
    assert stranger["confidence"] is None and stranger["reason"] in ("no match", "still looking")
    assert all_bytes(home) == before


def test_a_photo_lists_faces_from_the_left_with_reasons(demo, stableface, tmp_path):
    photo = save(tmp_path / "three.jpg", generated(3, 1, 0))
    words = r".*three.jpg: Unknown \(no match\), Sample B \(\d+%\), Sample A \(\d+%\)\n"
    assert re.fullmatch(words, stableface("identify", photo).out)
    (line,) = stableface("identify", "--json", photo).lines
    assert [face["reason"] for face in line["faces"]] == ["no match", None, None]


def test_bad_files_are_reported_and_the_rest_are_done(demo, stableface, photos, plain, tmp_path):
    folder = tmp_path / "Zoë 张"
    shutil.copy(photos[1], save(folder / "z.png", generated(2)).with_name("b.JPG"))
    bad = {"cut.jpg": photos[0].read_bytes()[:3000], "empty.png": b""}
    bad |= {"cut.mp4": plain.read_bytes()[:300], "empty.mov": b""}
    for name, content in (bad | {".DS_Store": b"x", "Thumbs.db": b"x", "a.txt": b"x"}).items():
        (folder / name).write_bytes(content)
    outcome = stableface("identify", "--json", folder, tmp_path / "gone.jpg", status=1)
    assert outcome.names == [["Sample B"], ["Sample C"]]
    for name, line in zip([*sorted(bad), "gone.jpg"], outcome.err.splitlines(), strict=True):
        assert name in line


def test_a_video_that_breaks_off_still_gives_its_lines_and_copy(demo, stableface, tmp_path, qapp):
    cut = ffmpeg(demo / "Sample A (generated).mp4", "-c copy", tmp_path / "cut.mkv")
    cut.write_bytes(cut.read_bytes()[: cut.stat().st_size // 4])
    outcome = stableface("identify", cut, "--annotate", tmp_path / "copy.mp4", status=1)
    assert "Sample A from 0." in outcome.out and "cut.mkv: it breaks off" in outcome.err
    assert VideoFile(tmp_path / "copy.mp4").seconds > 0.5


def test_photos_are_examined_side_by_side_and_come_in_order(monkeypatch):
    monkeypatch.setattr(parallel, "cores", lambda: 2)
    second_is_done = threading.Event()
    begun = []

    def work(item):
        begun.append(item)
        assert item or second_is_done.wait(30)
        second_is_done.set()
        return item

    results = parallel.in_order(work, range(100))
    assert next(results).result() == 0 and len(begun) < 10
    assert [each.result() for each in results] == list(range(1, 100))


def test_copies_are_drawn_on_and_keep_their_sub_folders(demo, stableface, plain, tmp_path, qapp):
    folder = tmp_path / "in"
    copies = tmp_path / "copies"
    photo = save(folder / "2026" / "a.png", generated(0))
    save(folder / "2027" / "a.png", generated(1))
    ffmpeg(plain, "-f lavfi -i sine=d=0.4 -c:v copy", folder / "a.mp4")
    stableface("identify", folder, "--annotate", copies)
    made = sorted(str(path.relative_to(copies)) for path in copies.rglob("*.*"))
    assert made == ["2026/a-annotated.jpg", "2027/a-annotated.jpg", "a-annotated.mp4"]
    streams = probe(copies / "a-annotated.mp4")
    assert (streams["video"]["nb_frames"], streams["audio"]["codec_name"]) == ("10", "aac")
    stableface("identify", photo, "--annotate", tmp_path / "copy.png")
    changed = cv2.absdiff(read_photo(tmp_path / "copy.png"), read_photo(photo)).max(axis=2)
    assert 1000 < np.count_nonzero(changed) < 10_000


def test_no_copy_replaces_a_file_unasked(demo, stableface, photos, tmp_path, monkeypatch, qapp):
    monkeypatch.setattr("sys.stdin", io.StringIO())
    (tmp_path / "old.mp4").write_text("precious")
    stableface("identify", photos[0], "--annotate", tmp_path)
    before = all_bytes(tmp_path)
    for arguments in (
        ["identify", "--annotate", *photos[:2]],  # as the shell expands --annotate *.jpg
        ["identify", "--annotate", *photos, "--yes"],
        ["identify", photos[0], "--annotate", photos[0], "--yes"],
        ["identify", photos[1], photos[0], "--annotate", tmp_path],
        ["demo", "--output", tmp_path / "old.mp4"],
    ):
        stableface(*arguments, status=1)
        assert all_bytes(tmp_path) == before
    stableface("identify", "--annotate", *photos[:2], "--yes")
    assert all_bytes(tmp_path) != before


def test_a_saved_camera_is_turned_and_goes_by_its_name(demo, webcam, stableface, until):
    webcam.pictures = [np.rot90(each) for each in webcam.pictures]
    stableface("cameras", "add", "Desk", "0", "--rotate", "90", "--no-liveness")
    outcome = until(named, "desk")
    assert (outcome.lines[0]["source"], outcome.lines[0]["size"]) == ("Desk", [640, 360])
    assert ["Sample A"] in outcome.names and webcam.in_use == 0


def test_several_streams_are_all_watched_until_ctrl_c(demo, home, tmp_path, stableface):
    stableface("sightings", "--on")
    with streaming(0) as first, streaming(1) as second:
        urls = [f"http://ann:hunter2@{first}/video", f"http://{second}/v?pw=P@hunter2"]
        command = ["identify", "--json", "--no-liveness", *urls, "--annotate", tmp_path]
        seen = {}
        printed = b""
        with start_program(*command, stderr=subprocess.STDOUT) as process:
            while len(seen) < 2:
                printed += (text := process.stdout.readline())
                line = json.loads(text) if text.startswith(b"{") or not text else {"faces": []}
                seen |= {face["name"]: line["source"] for face in line["faces"] if face["name"]}
            process.send_signal(signal.SIGINT)
            printed += process.stdout.read()
    assert process.returncode == 0
    assert seen["Sample A"] == f"http://{first}/video" and second in seen["Sample B"]
    assert [bool(VideoFile(each).seconds) for each in tmp_path.glob("*.mp4")] == [True, True]
    assert len(stableface("sightings").out.splitlines()) == 2
    assert b"hunter2" not in printed + all_bytes(home)


def test_a_camera_that_will_not_open_holds_up_no_other(demo, webcam, stableface):
    outcome = stableface("identify", "7", "0", "--seconds", "1.5", "--no-liveness", status=1)
    assert "0: Sample A is here" in outcome.out and "0: Sample A from 0." in outcome.out
    assert outcome.err.count("Can't open camera 7") == 1


def test_liveness_is_checked_on_cameras_and_on_files_only_if_asked(
    shared, demo, webcam, stableface, until, tmp_path
):
    take = sorted((shared / "data" / "liveness" / "print").iterdir())[0]
    webcam.pictures = [read_photo(each) for each in sorted(take.iterdir())]
    clip = write_clip(tmp_path / "print.mp4", webcam.pictures, 6)

    def verdicts(outcome):
        return {face["live"] for line in outcome.lines for face in line["faces"]} - {None}

    assert verdicts(until(lambda line: "false" in json.dumps(line), "0")) == {False}
    assert not verdicts(until(lambda line: line["time"] > 1, "0", "--no-liveness"))
    assert verdicts(until(lambda line: False, clip, "--liveness")) == {False}
    assert not verdicts(until(lambda line: False, clip))


def test_no_camera_is_named_without_the_network_for_its_check(
    demo, webcam, stableface, plain, tmp_path, monkeypatch
):
    monkeypatch.setenv("STABLEFACE_MODELS", str(tmp_path))
    for arguments in (["0", "--seconds", 1], [plain, "--liveness"]):
        outcome = stableface("identify", *arguments, status=1)
        assert not outcome.out and "--no-liveness" in outcome.err
    assert "Sample A" in stableface("identify", plain).out


def capped(megabytes=1024):
    resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20, megabytes << 20))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


def test_limits_are_refused_within_a_cap_on_memory_and_time(demo, plain, tmp_path):
    png = bytearray(cv2.imencode(".png", generated())[1].tobytes())
    struct.pack_into(">II", png, 16, 30_000, 30_000)
    struct.pack_into(">I", png, 29, zlib.crc32(png[12:29]))
    (tmp_path / "huge.png").write_bytes(png)
    face = cv2.resize(generated(1)[100:250, 245:395], (56, 56), interpolation=cv2.INTER_AREA)
    crowd = save(tmp_path / "crowd.jpg", np.tile(face, (16, 20, 1)))
    wide = ffmpeg(plain, "-frames:v 1 -s 8000x6000 -c:v mjpeg", tmp_path / "wide.avi")
    outcome = spawn("identify", tmp_path / "huge.png", crowd, wide, preexec_fn=capped)
    pixels, faces, frames = outcome.err.splitlines()
    assert "250,000,000 pixels" in pixels and "40,000,000 pixels" in frames
    assert "crowd.jpg" in faces and "200 faces" in faces


def test_a_photo_at_the_limit_is_named_within_a_cap_on_memory(demo, tmp_path):
    huge = Image.new("RGB", (20_000, 12_400), "grey")
    huge.paste(Image.fromarray(generated(0)[..., ::-1]).resize((9600, 5400)), (10_000, 6000))
    huge.save(tmp_path / "huge.png", compress_level=1)
    del huge
    outcome = spawn("identify", tmp_path / "huge.png", "--json", preexec_fn=partial(capped, 2048))
    (line,) = outcome.lines
    x, y, width, height = line["faces"][0]["box"]
    assert outcome.names == [["Sample A"]] and line["size"] == [20_000, 12_400]
    assert x < 14_800 < x + width and y < 8700 < y + height


@pytest.mark.parametrize("engine", ["classic", "deep"])
def test_the_demo_without_a_display(request, engine, tmp_path, home, monkeypatch):
    request.getfixturevalue(engine)
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    (tmp_path / "stableface-demo.mp4").write_text("precious")
    outcome = spawn("demo", "--engine", engine, cwd=tmp_path)
    stays = re.findall(r": (.+) from (\S+) s to (\S+) s", outcome.out)
    seen = sorted((name, round(float(since)), round(float(until))) for name, since, until in stays)
    people = [("Sample A", 0, 7), ("Sample B", 4, 12), ("Sample C", 8, 12)]
    assert seen == [*people, ("Unknown", 2, 12)]
    assert VideoFile(tmp_path / "stableface-demo-2.mp4").seconds == 12
    assert (tmp_path / "stableface-demo.mp4").read_text() == "precious" and not home.exists()
    assert "no display" in spawn().err
