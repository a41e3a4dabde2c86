"""Processor time for a frame or a photo."""

import time
from collections import Counter, defaultdict
from unittest import mock

import numpy as np

from benchmarks import scenes
from benchmarks.data import VIDEO
from benchmarks.peer import ask_peer
from benchmarks.speed import opencv
from benchmarks.speed.setups import FOLDER, home_with, ms, photo_folder, webcam_clip
from benchmarks.video import ENROLLED_CLIPS
from stableface.app.recognition.recogniser import Recogniser
from stableface.app.sources.photos import read_photo
from stableface.app.sources.videos import VideoFile
from stableface.app.sources.writing import write_clip
from stableface.app.workspace.workspace import Workspace
from stableface.core.iss.isnn import Isnn
from stableface.models.engines.engine import Engine
from stableface.models.engines.liveness import LivenessCheck
from stableface.models.tracking import face_tracker


def new_recogniser(liveness=False):
    """With its networks and kernels loaded."""
    with Workspace(home_with(len(ENROLLED_CLIPS))) as workspace:
        workspace.start()
        snapshot = workspace.snapshot
    Recogniser(snapshot, liveness=liveness).frame(next(VideoFile(webcam_clip(25)).frames()))
    return Recogniser(snapshot, liveness=liveness)


def processor_time_a_frame(path, see):
    start = time.process_time()
    count = len([see(frame) for frame in VideoFile(path).frames()])
    return (time.process_time() - start) / count


def against(peer, ours):
    seconds, faces = peer
    figures = {"peer, ms": ms(seconds), "Stableface, ms": ms(ours)}
    return figures | {"ratio": round(seconds / ours, 1), "faces the peer finds": round(faces, 2)}


def video(options):
    path = webcam_clip(25)
    ours = processor_time_a_frame(path, new_recogniser().frame)
    checked = processor_time_a_frame(path, new_recogniser(liveness=True).frame)
    default = ask_peer(options, "time_video", path, 750, False)
    return {
        "face_recognition": against(default, ours),
        "the same, and we check liveness": against(default, checked),
        "face_recognition, tuned": against(ask_peer(options, "time_video", path, 750, True), ours),
        "OpenCV": against(opencv.time_video(path, 750), ours),
    }


def doorway(options):
    path = VIDEO / "doorway.mp4"
    ours = processor_time_a_frame(path, new_recogniser(liveness=True).frame)
    peer = ask_peer(options, "time_video", path, sum(1 for _ in VideoFile(path).frames()), False)
    return {"face_recognition, and we check liveness": against(peer, ours)}


def photos(options):
    paths = sorted(photo_folder(50).iterdir())
    recogniser = new_recogniser()
    start = time.process_time()
    for path in paths:
        recogniser.photo(read_photo(path))
    ours = (time.process_time() - start) / len(paths)
    return {
        "face_recognition": against(ask_peer(options, "time_photos", *paths), ours),
        "OpenCV": against(opencv.time_photos(paths), ours),
    }


def still(options):
    def row(width, height, rate):
        room = next(scenes.resized(scenes.clip("no-face"), width, height))
        noise = (random.normal(0, 2, room.shape) for _ in range(30))
        noisy = (np.uint8(np.clip(room + each, 0, 255)) for each in noise)
        path = write_clip(FOLDER / "still.mp4", scenes.looped(noisy, 60 * rate), rate)
        decoding = processor_time_a_frame(path, lambda frame: None)
        ours = processor_time_a_frame(path, new_recogniser(liveness=True).frame)
        figures = {"decoding, ms": ms(decoding), "Stableface, ms": ms(ours)}
        return figures | {"ratio": round(ours / decoding, 2)}

    random = np.random.default_rng(0)
    return {"640 × 480, 30 fps": row(640, 480, 30), "720p, 15 fps": row(1280, 720, 15)}


def breakdown(options):
    clips = {"a desk": webcam_clip(25), "the doorway": VIDEO / "doorway.mp4"}
    table = defaultdict(dict)
    for name, path in clips.items():
        for stage, (seconds, calls) in _stages(path).items():
            table[stage] |= {f"{name}, ms a frame": ms(seconds), f"{name}, calls": calls}
    return table


def _stages(path):
    """For each, its seconds a frame and its calls."""
    recogniser = new_recogniser(liveness=True)
    spent = Counter()
    calls = Counter()
    front_end = type(recogniser.snapshot.engine.front_end)
    stages = {
        "embedding": (Engine, "embed"),
        "re-detection": (front_end, "redetect"),
        "template tracking": (face_tracker, "match_template"),
        "detection": (front_end, "propose"),
        "judging quality": (face_tracker, "assess"),
        "liveness": (LivenessCheck, "chance"),
        "screens": (face_tracker.FaceTracker, "screen_signs"),
        "optical flow": (face_tracker, "movement_against_background"),
        "matching": (Isnn, "stability"),
    }

    def timed(stage, work):
        def wrapper(*arguments, **keywords):
            start = time.process_time()
            before = spent[stage]  # detection calls itself
            result = work(*arguments, **keywords)
            spent[stage] = before + time.process_time() - start
            calls[stage] += 1
            return result

        return wrapper

    for stage, (owner, name) in stages.items():
        mock.patch.object(owner, name, timed(stage, getattr(owner, name))).start()
    whole = processor_time_a_frame(path, timed("all", recogniser.frame))
    mock.patch.stopall()
    frames = calls["all"]
    spent["colour, tracking and deciding"] = spent["all"] - sum(spent[stage] for stage in stages)
    spent["decoding"] = whole * frames - spent.pop("all")
    return {
        stage: (seconds / frames, calls.get(stage, frames))
        for stage, seconds in spent.most_common()
    }
