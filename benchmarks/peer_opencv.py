"""OpenCV's own YuNet and SFace, as its tutorial calls them."""

import math

import cv2
import numpy as np
import onnx

from stableface.models.engines.networks import DETECTOR, EMBEDDER, networks_folder

PUBLISHED_COSINE = 0.363
DEFAULT_SCORE, BEST_SCORE = 0.9, 0.6  # of the detector: the default misses masks and profiles


def sface():
    """The file lists weights among its inputs, and OpenCV 5 runs it only without those."""
    model = onnx.load(networks_folder() / EMBEDDER.file_name)
    del model.graph.input[1:]
    content = np.frombuffer(model.SerializeToString(), np.uint8)
    return cv2.FaceRecognizerSF.create("onnx", content, np.empty(0, np.uint8))


def embed(paths):
    """For each photo, {detector's score: the unit feature of the face nearest the centre}."""
    detector = cv2.FaceDetectorYN.create(
        str(networks_folder() / DETECTOR.file_name), "", (320, 320), BEST_SCORE
    )
    network = sface()

    def features(path):
        picture = cv2.imread(str(path))
        size = np.array(picture.shape[1::-1])
        detector.setInputSize(size.tolist())
        rows = detector.detect(picture)[1]
        rows = [] if rows is None else list(rows)
        rows.sort(key=lambda row: math.dist(row[:2] + row[2:4] / 2, size / 2))
        found = {}
        for row in rows:
            if scores := {s for s in (BEST_SCORE, DEFAULT_SCORE) if row[14] >= s} - set(found):
                feature = network.feature(network.alignCrop(picture, row))[0]
                found |= dict.fromkeys(scores, feature / np.linalg.norm(feature))
        return found

    return [features(path) for path in paths]
