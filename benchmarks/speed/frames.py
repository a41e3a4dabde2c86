"""Processor time for a frame or a photo."""

import itertools
import time
from collections import Counter
from unittest import mock

import numpy as np
from PIL import Image

from app.demo.generated import write_clip
from app.live.recogniser import Recogniser
from app.sources.media import VideoFile, read_photo
from benchmarks import scenes
from benchmarks.peer import ask_peer
from benchmarks.speed.setups import FOLDER, home_with, ms, webcam_clip
from benchmarks.video import CAST
from core.iss.isnn import Isnn
from models.engines.engine import Engine, load_engine
from models.faces import following
from models.gallery.gallery import Gallery
from models.gallery.snapshot import load_snapshot


def new_recogniser():
    engine = load_engine("deep")
    with Gallery(home_with(len(CAST))) as gallery:
        recogniser = Recogniser(engine, load_snapshot(gallery, engine))
    recogniser.photo(next(scenes.clip("fadg0-day2")))  # loads the kernels
    return recogniser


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
    ours = processor_time_a_frame(path, new_recogniser().frame)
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
    recogniser, start = new_recogniser(), time.process_time()
    for path in paths:
        recogniser.photo(read_photo(path))
    ours = (time.process_time() - start) / len(paths)
    return {"default calls": against(ask_peer(options, "time_photos", *paths), ours)}


def still(options):
    room, random = next(scenes.resized(scenes.clip("no-face"), 640, 480)), np.random.default_rng(0)
    noisy = (np.uint8(np.clip(room + random.normal(0, 2, room.shape), 0, 255)) for _ in range(30))
    path = write_clip(FOLDER / "still.mp4", scenes.looped(noisy, 900), 30)
    decoding = processor_time_a_frame(path, lambda *_: None)
    ours = processor_time_a_frame(path, new_recogniser().frame)
    figures = {"decoding, ms": ms(decoding), "Stableface, ms": ms(ours)}
    return {"empty scene": figures | {"ratio": round(ours / decoding, 2)}}


def breakdown(options):
    recogniser, spent, calls = new_recogniser(), Counter(), Counter()
    vision = type(recogniser.engine.vision)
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
    whole = processor_time_a_frame(webcam_clip(25), timed("all", recogniser.frame))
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
