"""The installed program, from outside."""

import os
import shutil
import subprocess
import time
from contextlib import suppress
from functools import partial

import numpy as np
from PIL import Image

from benchmarks import scenes
from benchmarks.data import VIDEO
from benchmarks.program import start_program
from benchmarks.speed.inbox import fill_inbox
from benchmarks.speed.setups import (
    FOLDER,
    home_with,
    one_photo_each,
    peak_megabytes,
    photo_folder,
    webcam_clip,
)
from benchmarks.speed.window import under_xvfb
from benchmarks.storage import add_visits
from benchmarks.video import ENROLLED_CLIPS
from stableface.app.sources.writing import write_clip
from stableface.app.workspace.workspace import Workspace


def folder(options):
    """1,000 photos, with the program's start included."""
    photos = photo_folder(1000)
    home = home_with(len(ENROLLED_CLIPS))
    cores = sorted(os.sched_getaffinity(0))

    def identify(count):
        began = time.monotonic()
        pin = partial(os.sched_setaffinity, 0, cores[:count])
        with start_program("identify", "--json", photos, preexec_fn=pin, home=home) as process:
            lines = process.stdout.read()
        return time.monotonic() - began, lines

    (one, expected) = identify(1)
    (two, lines) = identify(2)
    figures = {"one core, s": round(one, 1), "two cores, s": round(two, 1)}
    return {
        "1,000 photos": figures | {"ratio": round(one / two, 2), "same lines": lines == expected}
    }


def enrolling(options):
    table = {}
    clip = webcam_clip(60)
    for people in (len(ENROLLED_CLIPS), 1000):
        home = shutil.copytree(home_with(people), FOLDER / f"enrolling among {people}")
        with Workspace(home) as workspace:
            workspace.delete(workspace.named("Ada").id)
        start = time.monotonic()
        with start_program("enroll", "Ada", clip, home=home) as process:
            assert process.stdout.read().startswith(b"Enrolled")
        seconds = time.monotonic() - start
        table[f"among {people - 1:,}"] = {
            "s": round(seconds, 1),
            "× real time": round(60 / seconds, 1),
        }
    for count in (200, 2000):
        people = one_photo_each(count)
        start = time.monotonic()
        with start_program(
            "enroll", "--people", people, home=people.with_suffix(".home")
        ) as process:
            enrolled = len(process.stdout.readlines())
        table[f"{enrolled:,} people from a photo each"] = {"s": round(time.monotonic() - start, 1)}
    return table


def start(options):
    def until(words, *arguments):
        began = time.monotonic()
        with start_program(*arguments, home=home_with(len(ENROLLED_CLIPS))) as process:
            next(line for line in process.stdout if words in line)
            process.kill()
            return time.monotonic() - began

    tries = {
        "--help": (b"Usage", "--help"),
        "first named frame": (b'"Ada"', "identify", "--json", VIDEO / "fadg0-day2.mp4"),
    }
    home_with(len(ENROLLED_CLIPS))
    return {
        name: {"s, median of 5": round(np.median([until(*each) for _ in range(5)]), 2)}
        for name, each in tries.items()
    }


def long_clip(minutes):
    path = FOLDER / f"{minutes} minutes.mp4"
    again = ["-stream_loop", str(minutes - 1)]
    loop = ["ffmpeg", "-v", "error", *again, "-i", webcam_clip(60), "-c", "copy", path]
    subprocess.run(loop, check=True)
    return path


def growth(options):
    """Each job at its usual size and at ten times that, with the program's start included."""

    def photo(times):
        path = FOLDER / f"{times}.jpg"
        side = round(1000 * times**0.5)
        face = Image.fromarray(next(scenes.clip("fadg0-day2"))[..., ::-1])
        face.resize((4 * side, 3 * side)).save(path)
        return path

    def export(people):
        with Workspace(home_with(people)) as workspace:
            workspace.export(FOLDER / f"{people}.zip")
        return FOLDER / f"{people}.zip"

    def copy(people):
        return shutil.copytree(home_with(people), FOLDER / f"a copy of {people}")

    def cost(home, *arguments):
        began = time.monotonic()
        peak = 0
        with start_program(*arguments, home=home) as process:
            while process.poll() is None:
                with suppress(IndexError):  # it has just ended
                    peak = peak_megabytes(process)
                time.sleep(0.02)
        assert process.returncode == 0
        return f"{time.monotonic() - began:.1f} s, {peak} MB"

    jobs = {
        "identify a 12 MP photo": lambda n: (home_with(len(ENROLLED_CLIPS)), "identify", photo(n)),
        "enrol from a minute": lambda n: (FOLDER / f"enrol {n}", "enroll", "A", long_clip(n)),
        "import 10 people": lambda n: (FOLDER / f"import {n}", "import", export(10 * n)),
        "export 100 people": lambda n: (home_with(100 * n), "export", FOLDER / f"all {n}.zip"),
        "delete among 100": lambda n: (copy(100 * n), "people", "delete", "Ada", "--yes"),
    }
    return {
        name: {"usual": cost(*job(1)), "ten times": cost(*job(10))} for name, job in jobs.items()
    }


def memory(options):
    """Thirty minutes of video through `identify`, with 100 people. Linux only."""
    table = {}
    with start_program("identify", "--json", long_clip(30), home=home_with(100)) as process:
        for frame, _ in enumerate(process.stdout, start=500):
            if frame % 1800 == 0 and frame // 1800 in (1, 10, 30):
                table[f"minute {frame // 1800}"] = {"peak, MB": peak_megabytes(process)}
    return table


def window(options):
    pictures = scenes.at_rate(scenes.four_faces(25), 30)
    clip = write_clip(FOLDER / "720p.mp4", pictures, 30)
    run = partial(under_xvfb, "benchmarks.speed.window", home_with(100), clip)
    return {f"720p at 30 fps, run {n}": run() for n in range(1, 6)}


def pages(options):
    """Real people from a photo each, in ten groups, with 100 days of visits, and cards."""
    runs = {}
    for count in (20, 2000):
        home = FOLDER / f"pages of {count}"
        with start_program("enroll", "--people", one_photo_each(count), home=home) as process:
            process.stdout.read()
        with Workspace(home) as workspace:
            workspace.start()
            ids = [each.id for each in workspace.people]
            for number in range(10):
                workspace.regroup(ids[number::10], [f"Group {number}"])
            fill_inbox(workspace, workspace.sample(workspace.people[0].portrait), count // 2)
        add_visits(home, ids, days=100)
        runs[count] = under_xvfb("benchmarks.speed.pages", home)
    return {
        step: {
            "20 people, ms": few,
            "2,000 people, ms": runs[2000][step][0],
            "ratio": round(runs[2000][step][0] / few, 1),
            "longest stall, ms": runs[2000][step][1],
        }
        for step, (few, _) in runs[20].items()
    }
