"""Time and memory: the figures of docs/performance.md. Ratios come from the same run."""

import itertools
import os
import shutil
import subprocess
import sys
import time
import timeit
from collections import Counter
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

import numpy as np
from PIL import Image

from app.generated import write_clip
from app.media import VideoFile, read_photo
from app.watching import Watcher
from benchmarks import equations, scenes
from benchmarks.data import VIDEO, run_parts
from benchmarks.peer import ask_peer
from benchmarks.video import CAST, enrol
from benchmarks.window import measure_window
from core import kernels
from core.arrays import floats
from core.isnn import Isnn, discounts
from core.learning import random_orthonormal
from enrollment import following
from models.engine import Engine, load_engine
from models.gallery import Gallery
from models.roster import derive, load_roster
from models.samples import Take

PROGRAM = Path(sys.executable).with_name("stableface")
SCRATCH = TemporaryDirectory(prefix="stableface-speed-")
FOLDER = Path(SCRATCH.name)


def ms(seconds):
    return round(1000 * seconds, 2)


def best_of(work, number):
    work()
    return min(timeit.repeat(work, number=number, repeat=5)) / number


@cache
def home_with(people):
    """Ada and five speakers, and then copies of the speakers under other names."""
    engine, home = load_engine("deep"), FOLDER / f"{people} people"
    if people > len(CAST):
        shutil.copytree(home_with(len(CAST)), home)
    with Gallery(home) as gallery:
        if people == len(CAST):
            enrol(gallery, engine, CAST)
        takes = []
        for person in gallery.people()[:5]:
            vectors = derive(gallery, engine, person.id).vectors
            take = Take("copy", [*map(gallery.sample, vectors)], [*vectors.values()])
            takes.append((take, engine.recipe.train(take.faces)))
        for number, (take, subnet) in zip(range(people - len(CAST)), itertools.cycle(takes)):
            gallery.add(f"Copy {number}", [take], engine.recipe, subnet)
    return home


def new_watcher():
    engine = load_engine("deep")
    with Gallery(home_with(len(CAST))) as gallery:
        watcher = Watcher(engine, load_roster(gallery, engine))
    watcher.photo(next(scenes.clip("fadg0-day2")))  # loads the kernels
    return watcher


@cache
def webcam_clip(seconds):
    """Ada at 640 × 480 and 30 fps, talking and turning her head."""
    days = itertools.chain.from_iterable(scenes.clip(f"fadg0-day{day}") for day in (2, 3))
    pictures = scenes.at_rate(scenes.resized(days, 640, 480), 30)
    return write_clip(FOLDER / f"{seconds} s.mp4", itertools.islice(pictures, 30 * seconds), 30)


def processor_time_a_frame(path, see):
    start = time.process_time()
    count = len([see(frame.picture, frame.time) for frame in VideoFile(path).frames()])
    return (time.process_time() - start) / count


def against(peer, ours):
    seconds, faces = peer
    figures = {"peer, ms": ms(seconds), "Stableface, ms": ms(ours)}
    return figures | {"ratio": round(seconds / ours, 1), "faces the peer finds": round(faces, 2)}


def video(options):
    path = webcam_clip(25)
    ours = processor_time_a_frame(path, new_watcher().frame)
    return {
        "default calls": against(ask_peer(options, "time_video", path, 750, False), ours),
        "tuned": against(ask_peer(options, "time_video", path, 750, True), ours),
    }


def photos(options):
    paths = [FOLDER / f"{number}.jpg" for number in range(50)]
    for path, frame in zip(
        paths, itertools.islice(VideoFile(webcam_clip(25)).frames(), 0, None, 15), strict=True
    ):
        Image.fromarray(frame.picture[..., ::-1]).save(path, quality=90)
    watcher, start = new_watcher(), time.process_time()
    for path in paths:
        watcher.photo(read_photo(path))
    ours = (time.process_time() - start) / len(paths)
    return {"default calls": against(ask_peer(options, "time_photos", *paths), ours)}


def still(options):
    room, random = next(scenes.resized(scenes.clip("no-face"), 640, 480)), np.random.default_rng(0)
    noisy = (np.uint8(np.clip(room + random.normal(0, 2, room.shape), 0, 255)) for _ in range(30))
    path = write_clip(FOLDER / "still.mp4", scenes.looped(noisy, 900), 30)
    decoding = processor_time_a_frame(path, lambda *_: None)
    ours = processor_time_a_frame(path, new_watcher().frame)
    figures = {"decoding, ms": ms(decoding), "Stableface, ms": ms(ours)}
    return {"empty scene": figures | {"ratio": round(ours / decoding, 2)}}


def breakdown(options):
    watcher, spent, calls = new_watcher(), Counter(), Counter()
    vision = type(watcher.engine.vision)
    stages = {
        "describing": (Engine, "describe"),
        "following": (vision, "look_closer"),
        "sweeping": (vision, "sweep"),
        "judging quality": (following, "assess"),
        "matching": (Isnn, "stability"),
    }

    def timed(stage, work):
        def wrapper(*arguments):
            start = time.process_time()
            result = work(*arguments)
            spent[stage] += time.process_time() - start
            calls[stage] += 1
            return result

        return wrapper

    for stage, (owner, name) in stages.items():
        mock.patch.object(owner, name, timed(stage, getattr(owner, name))).start()
    whole = processor_time_a_frame(webcam_clip(25), timed("all", watcher.frame))
    mock.patch.stopall()
    frames = calls["all"]
    spent["tracking and deciding"] = spent["all"] - sum(spent[stage] for stage in stages)
    spent["decoding"] = whole * frames - spent.pop("all")
    return {
        stage: {
            "ms a frame": ms(seconds / frames),
            "in frames, %": round(100 * calls.get(stage, frames) / frames),
        }
        for stage, seconds in spent.most_common()
    }


def matching(options):
    engine, picture = load_engine("deep"), next(scenes.clip("fadg0-day2"))
    recipe, faces = engine.recipe, engine.vision.find(picture)
    y, subnet = engine.describe(picture, faces), recipe.train(recipe.strangers.faces[:50])
    describing, table = best_of(partial(engine.describe, picture, faces), 10), {}
    for people in (1000, 10_000):
        isnn = Isnn([subnet] * people, [1] * people, recipe.strangers)
        axes, centres = floats([discounts(subnet)] * people), floats([subnet.centre] * people)
        # The other NumPy form folds the centres in beforehand, which leaves one BLAS call.
        rows = np.concatenate([axes, centres[:, None]], axis=1)
        shifts = np.einsum("kji,ki->kj", rows, centres)

        def by_blas(rows=rows, shifts=shifts):
            products = (rows.reshape(-1, y.size) @ y[0]).reshape(shifts.shape)
            along = products[:, :-1] - shifts[:, :-1]
            plain = y[0] @ y[0] - 2 * products[:, -1] + shifts[:, -1]
            return np.sqrt(plain - np.einsum("kj,kj->k", along, along))

        by_einsum = partial(equations.discounted_distances, axes, centres, y[0])
        whole = best_of(partial(isnn.stability, y), 20)
        kernel = best_of(partial(kernels.discounted_distances, axes, centres, y), 20)
        table[f"{people:,} people"] = {
            "whole match, ms": ms(whole),
            "of a descriptor": round(whole / describing, 2),
            "kernel, ms": ms(kernel),
            "best NumPy, ms": ms(min(best_of(form, 20) for form in (by_blas, by_einsum))),
        }
    return table


def learning(options):
    random, steps, table = np.random.default_rng(0), 200, {}
    for name, kernel, equation, shape in (
        ("ASGA, deep", kernels.asga_steps, equations.asga_step, (64, 72)),
        ("ASGA, the paper's", kernels.asga_steps, equations.asga_step, (20, 50)),
        ("SGA, deep", kernels.sga_steps, equations.sga_step, (72, 128)),
        ("SGA, classic", kernels.sga_steps, equations.sga_step, (100, 2310)),
    ):
        weights, rates = random_orthonormal(*shape, random), floats([1e-4] * steps)
        inputs = floats(random.normal(0, shape[1] ** -0.5, (steps, shape[1])))
        theirs = best_of(partial(equation, weights, inputs[0], rates[0]), 100)
        ours = best_of(partial(kernel, weights, inputs, rates), 2) / steps
        figures = {"NumPy, µs": round(1e6 * theirs, 1), "kernel, µs": round(1e6 * ours, 1)}
        table[name] = figures | {"ratio": round(theirs / ours, 1)}
    return table


def command(home, *arguments):
    environment = os.environ | {"STABLEFACE_HOME": str(home)}
    return subprocess.Popen([PROGRAM, *arguments], env=environment, stdout=subprocess.PIPE)


def enrolling(options):
    table, clip = {}, webcam_clip(60)
    for people in (len(CAST), 1000):
        home = shutil.copytree(home_with(people), FOLDER / f"enrolling among {people}")
        with Gallery(home) as gallery:
            gallery.delete(gallery.named("Ada").id)
        start = time.monotonic()
        with command(home, "enroll", "Ada", clip) as process:
            assert process.stdout.read().startswith(b"Enrolled")
        seconds = time.monotonic() - start
        table[f"among {people - 1:,}"] = {
            "s": round(seconds, 1),
            "× real time": round(60 / seconds, 1),
        }
    return table


def start(options):
    def until(words, *arguments):
        began = time.monotonic()
        with command(home_with(len(CAST)), *arguments) as process:
            next(line for line in process.stdout if words in line)
            process.kill()
            return time.monotonic() - began

    tries = {
        "--help": (b"Usage", "--help"),
        "first named frame": (b'"Ada"', "identify", "--json", VIDEO / "fadg0-day2.mp4"),
    }
    home_with(len(CAST))
    return {
        name: {"s, median of 5": round(np.median([until(*each) for _ in range(5)]), 2)}
        for name, each in tries.items()
    }


def peak_megabytes(process):
    return int(Path(f"/proc/{process.pid}/status").read_text().split("VmHWM:")[1].split()[0]) >> 10


def memory(options):
    """Thirty minutes of video through `identify`, with 100 people. Linux only."""
    minute, long = webcam_clip(60), FOLDER / "30 minutes.mp4"
    loop = ["ffmpeg", "-v", "error", "-stream_loop", "29", "-i", minute, "-c", "copy", long]
    subprocess.run(loop, check=True)
    table = {}
    with command(home_with(100), "identify", "--json", long) as process:
        for frame, _ in enumerate(process.stdout, start=500):
            if frame % 1800 == 0 and frame // 1800 in (1, 10, 30):
                table[f"minute {frame // 1800}"] = {"peak, MB": peak_megabytes(process)}
    return table


def window(options):
    pictures = scenes.at_rate(scenes.four_faces(25), 30)
    return measure_window(home_with(100), write_clip(FOLDER / "720p.mp4", pictures, 30))


def measure(options):
    parts = video, photos, still, breakdown, matching, learning, enrolling, start, window, memory
    return run_parts(parts, options)
