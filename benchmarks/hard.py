"""People as cameras really see them: ../shared/tools/hard-scenes, live through `watch`.

../shared/tools/odd-cameras serves them on loopback. `slow-computer` needs Linux.
"""

import json
import math
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from datetime import datetime
from functools import cache
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2

from benchmarks.data import DATA, ROOT, SHARED, VIDEO, run_parts
from benchmarks.doorway import doorway
from benchmarks.program import start_program
from benchmarks.video import enrol
from stableface.app.sources.kinds import Stream
from stableface.app.sources.videos import VideoFile
from stableface.app.workspace.workspace import Workspace

SCENES = ROOT / "build" / "cache" / "hard-scenes"
SCRATCH = TemporaryDirectory(prefix="stableface-hard-")
ADA = ["arrived Ada"]
STRANGER = ["stranger"]
SAVED = "Lounge"
AT_ONCE = 3  # streams, whose server needs the processor too


@cache
def _scenes():
    if not SCENES.exists():
        subprocess.run([sys.executable, SHARED / "tools/hard-scenes", SCENES], check=True)
    return SCENES


@cache
def _home(people):
    """With Ada, and everyone of that set."""
    home = Path(SCRATCH.name, people)
    folders = {path.name: path for path in (DATA / "people" / people / "enroll").iterdir()}
    with Workspace(home) as workspace:
        workspace.start()
        enrol(workspace, {"Ada": VIDEO / "fadg0-day1.mp4"} | folders)
    return home


@contextmanager
def _cameras():
    command = [sys.executable, SHARED / "tools/odd-cameras", _scenes()]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip().replace("//", "//ann:secret@")
        finally:
            server.kill()


def _require_success(process):
    """A run that failed has no events either, which is the right result for some scenes."""
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)


def _events(paths, seconds, *camera_options):
    """Each stream's, other than `left`. With options, the one stream is a saved camera."""
    with _cameras() as host:
        urls = [f"{host}/{path}" for path in paths]
        if camera_options:
            adding = "cameras", "add", SAVED, urls[0].replace("ann:secret@", ""), *camera_options
            with start_program(*adding, "--yes", home=_home("webcam")) as process:
                process.communicate()
            _require_success(process)
            urls = [SAVED]
        command = "watch", "--json", "--seconds", seconds, *urls
        with start_program(*command, home=_home("webcam")) as process:
            events = [each for each in map(json.loads, process.stdout) if each["event"] != "left"]
        _require_success(process)
    return {
        path: [each for each in events if each["camera"] in (SAVED, Stream(url).label)]
        for path, url in zip(paths, urls, strict=True)
    }


def _words(events):
    return [f"{each['event']} {each['name'] or ''}".strip() for each in events]


def _table(cases, seconds, at_once=AT_ONCE):
    """`cases` has each stream's right results."""
    rows = {}
    paths = list(cases)
    for start in range(0, len(paths), at_once):
        for path, events in _events(paths[start : start + at_once], seconds).items():
            rows[path] = {
                "events": ", ".join(_words(events)),
                "right": _words(events) in cases[path],
            }
    return rows


def walking(options):
    strangers = [f"walk-stranger-{kind}" for kind in ("2fps", "5fps", "15fps", "brisk")]
    cases = {name: [STRANGER] for name in strangers} | {
        "walk-ada": [ADA],
        "walk-ada-dusk": [ADA, []],
    }
    return _table({f"mjpeg/{name}.mp4": right for name, right in cases.items()}, 12)


def smear(options):
    clips = sorted(path.name for path in _scenes().glob("smear-[12]1px-*"))
    cases = {f"mjpeg/{name}": [[f"arrived {name.split('-')[2][:4]}"], []] for name in clips}
    rows = _table(cases, 7, at_once=7).values()
    named = sum(bool(row["events"]) and row["right"] for row in rows)
    wrong = sum(not row["right"] for row in rows)
    return {"11 and 21 px": {"takes": len(rows), "named": named, "with another event": wrong}}


def turned(options):
    names = [f"tilt-{turn}" for turn in (60, 90, 180)]
    names += [*(f"fisheye-{bearing}" for bearing in (45, 90, 135, 180)), "mirror"]
    return _table({f"mjpeg/{name}.mp4": [ADA] for name in names}, 6, at_once=4)


def odd_cameras(options):
    quirks = "snapshot", "late", "dashes", "nolength", "bare", "wronglength", "digest", "digest256"
    cases = {f"{quirk}/ada.mp4": [ADA] for quirk in quirks} | {"snapshot/stranger.mp4": [STRANGER]}
    return _table(cases, 10, at_once=5)


def slow_cameras(options):
    clips = {"ada": [ADA], "stranger": [STRANGER]}
    rates = 0.1, 0.25, 0.8, 1, 2
    cases = {f"mjpeg/{name}.mp4?fps={rate}": clips[name] for name in clips for rate in rates}
    return _table(cases, 45, at_once=len(cases))


def night(options):
    """Two of the rooms are empty until she comes in, after 47 s."""
    names = "falls", "clock", "purple", "portrait", "empty"
    return _table({f"mjpeg/night-{name}.mp4": [ADA] for name in names}, 52, at_once=len(names))


def wall(options):
    television = "mjpeg/wall-tv.mp4"
    with_zone = _events([television], 17, "--ignore", "0.65,0.05,0.3,0.4")[television]
    without = _events([television], 17)[television]
    return _table({"mjpeg/wall-portrait-night.mp4": [[]]}, 17) | {
        f"{television}, in a zone": {
            "events": ", ".join(_words(with_zone)),
            "right": not with_zone,
        },
        "the same without one": {"events": ", ".join(_words(without)), "right": ""},
    }


def clocks(options):
    """A stranger follows Ada after 8 s, and is known for one 1.5 s later."""
    paths = [f"paced/clock-{kind}.flv?seconds=20" for kind in ("plain", "jump", "fast")]
    rows = {}
    for path, events in _events(paths, 18).items():
        times = [datetime.fromisoformat(each["time"]) for each in events]
        rows[path] = {
            "events": ", ".join(_words(events)),
            "from the first to the last, s": (times[-1] - times[0]).seconds if times else "",
        }
    return rows


@contextmanager
def _throttled(process, share):
    """To that share of one core, by stopping it for the rest of each tenth of a second."""
    done = threading.Event()
    core = {min(os.sched_getaffinity(0))}
    for thread in Path(f"/proc/{process.pid}/task").iterdir():
        os.sched_setaffinity(int(thread.name), core)

    def throttle():
        while not done.wait(0.1 * share):
            process.send_signal(signal.SIGSTOP)
            time.sleep(0.1 * (1 - share))
            process.send_signal(signal.SIGCONT)

    thread = threading.Thread(target=throttle if share < 1 else None)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def _identified(paths, share, seconds=15):
    """Each stream's lines of JSON, for so long from its first. The whole run is throttled."""
    with _cameras() as host:
        urls = [f"{host}/{path}" for path in paths]
        command = "identify", "--json", "--no-liveness", "--seconds", seconds, *urls
        with start_program(*command, home=_home("lfw")) as process, _throttled(process, share):
            lines = [json.loads(line) for line in process.stdout]
    return [[line for line in lines if line["source"] == Stream(url).label] for url in urls]


def _crowd_row(lines, nameable):
    firsts = {}
    for line in reversed(lines):
        firsts |= {face["name"]: line["time"] for face in line["faces"] if face["name"]}
    times = sorted(firsts[name] for name in nameable if name in firsts)
    return {
        "fps": round((len(lines) - 1) / lines[-1]["time"], 1),
        "longest wait for a frame, s": round(
            max(after["time"] - line["time"] for line, after in pairwise(lines)), 2
        ),
        "fewest boxes": min(len(line["faces"]) for line in lines),
        "tracks": len({face["track"] for line in lines for face in line["faces"]}),
        "named": f"{len(times)} of {len(nameable)}",
        "90% by, s": round(times[math.ceil(0.9 * len(nameable)) - 1], 1)
        if len(times) >= 0.9 * len(nameable)
        else "",
        "other names": len(set(firsts) - nameable),
    }


def slow_computer(options):
    """Thirty faces in 1080p at 15 fps, alone and beside a camera with one face."""
    with TemporaryDirectory() as scratch:
        photo = Path(scratch, "crowd.png")
        cv2.imwrite(str(photo), next(VideoFile(_scenes() / "crowd.mp4").frames()).picture)
        line, _ = start_program("identify", "--json", photo, home=_home("lfw")).communicate()
    nameable = {face["name"] for face in json.loads(line)["faces"]} - {None}
    crowd = "mjpeg/crowd.mp4"
    rows = {
        "one core": _crowd_row(*_identified([crowd], 1), nameable),
        "a quarter of a core": _crowd_row(*_identified([crowd], 0.25), nameable),
    }
    busy, quiet = _identified([crowd, "mjpeg/ada.mp4"], 0.25)
    return rows | {
        "a quarter for two cameras: the crowd": _crowd_row(busy, nameable),
        "and one face at 10 fps": _crowd_row(quiet, {"Ada"}),
    }


def measure(options):
    parts = [walking, doorway, smear, turned, odd_cameras, slow_cameras, night, wall, clocks]
    return run_parts([*parts, slow_computer], options)
