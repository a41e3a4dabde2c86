import os
import subprocess
import sys

import cv2
import numpy as np
import pytest

from benchmarks import peer_opencv
from benchmarks.data import DATA
from stableface.app.sources.photos import read_photo
from stableface.core.detection import Box
from stableface.core.iss.isnn import directions
from stableface.models.engines.conversion import sface
from stableface.models.engines.deep import chip
from stableface.models.engines.front_end import central
from stableface.models.engines.networks import DETECTOR
from stableface.models.engines.onnx_session import load_session
from stableface.models.engines.yunet import YuNet
from stableface.models.folders import cache_folder


def photos(count):
    return [read_photo(path) for path in sorted((DATA / "background").iterdir())[:count]]


def test_the_alignment_equals_opencvs(deep):
    theirs = peer_opencv.sface()
    for picture in photos(3):
        face = deep.front_end.detect(picture)[0]
        aligned = theirs.alignCrop(picture, np.float32([*face.box, *face.landmarks.ravel(), 1]))
        assert np.abs(aligned - chip(picture, face).astype(int)).mean() < 0.5


def test_the_embedding_in_8_bits_points_the_way_of_opencvs_in_floats(deep):
    theirs = peer_opencv.sface()
    cosines = []
    lengths = []
    for folder in sorted([*(DATA / "people").iterdir(), *(DATA / "groups").iterdir()]):
        for path in sorted(folder.glob("enroll/*/*"))[::5][:6]:  # nobody whom it was fitted on
            picture = read_photo(path)
            face = central(picture, deep.front_end.detect(picture))
            if face and deep.examine(picture, face).quality.clear:
                (ours,) = deep.front_end.embed(picture, [face])
                (expected,) = theirs.feature(chip(picture, face))
                cosines.append(directions(ours) @ directions(expected))
                lengths.append(np.linalg.norm(ours) / np.linalg.norm(expected))
    assert len(cosines) > 30
    assert min(cosines) >= 0.98
    assert np.mean(cosines) >= 0.99
    assert np.mean(lengths) == pytest.approx(1, abs=0.01)  # clarity is judged by it


def test_the_detector_agrees_with_opencvs(shared):
    theirs = cv2.FaceDetectorYN.create(str(shared / "models" / DETECTOR.file_name), "", (250, 250))
    ours = YuNet()
    for picture in photos(5):
        row = theirs.detect(picture)[1][0]
        face = ours.detect(picture, 0.6)[0]
        assert face.box.iou(Box(*row[:4])) > 0.9
        assert np.abs(face.landmarks.ravel() - row[4:14]).max() < 4
        assert abs(face.score - row[14]) < 0.01


def test_a_damaged_conversion_is_made_again(shared, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    load_session(DETECTOR, "yunet")
    (cached,) = cache_folder().iterdir()
    whole = cached.read_bytes()
    cached.write_bytes(whole[:5000] + b"damage" + whole[5006:])
    load_session(DETECTOR, "yunet")
    assert cached.read_bytes() == whole


def test_telemetry_is_off_before_onnxruntime_loads():
    """Checked at the moment of the import, which is stopped there, so nothing can be sent."""
    watch = """if True:
        import os, sys
        def audit(event, details):
            if event == "import" and details[0] == "onnxruntime":
                os._exit(7 if os.environ.get("ORT_DISABLE_TELEMETRY") == "1" else 1)
        sys.addaudithook(audit)
        import stableface.models.engines.deep"""
    environment = {key: value for key, value in os.environ.items() if not key.startswith("ORT_")}
    assert subprocess.run([sys.executable, "-c", watch], env=environment).returncode == 7


@pytest.mark.parametrize("shape", [(8, 64), (8, 64, 1, 1), (8, 3, 3, 3)])
def test_no_two_neighbouring_weights_can_saturate_16_bits(shape):
    levels, _ = sface._quantised(np.random.default_rng(0).uniform(-1, 1, shape))
    rows = levels.reshape(len(levels), -1).astype(int)
    is_pointwise = rows.shape[1] == shape[1]
    pairs = rows.reshape(-1, 2) if is_pointwise else np.column_stack([rows.ravel()] * 2)
    most = max(pairs.clip(0).sum(axis=1).max(), -pairs.clip(None, 0).sum(axis=1).min())
    assert most >= 120 and 255 * most < 2**15
