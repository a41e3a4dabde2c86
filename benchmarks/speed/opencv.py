"""The same two networks through OpenCV's own classes on every frame, as a user would write it."""

import time

import cv2
import numpy as np

from benchmarks.peer_opencv import sface
from stableface.models.engines.networks import DETECTOR, networks_folder

KNOWN = np.ones((6, 1, 128), np.float32)


def _time(pictures):
    """Processor seconds a picture, its reading included, and faces a picture."""
    cv2.setNumThreads(1)
    detector = cv2.FaceDetectorYN.create(
        str(networks_folder() / DETECTOR.file_name), "", (640, 480)
    )
    network = sface()
    counts = []
    start = time.process_time()
    for picture in pictures:
        rows = detector.detect(picture)[1]
        counts.append(0 if rows is None else len(rows))
        for row in () if rows is None else rows:
            feature = network.feature(network.alignCrop(picture, row))
            max(network.match(feature, known) for known in KNOWN)
    return (time.process_time() - start) / len(counts), float(np.mean(counts))


def time_video(path, frames):
    capture = cv2.VideoCapture(str(path))
    return _time(capture.read()[1] for _ in range(frames))


def time_photos(paths):
    return _time(cv2.imread(str(path)) for path in paths)
