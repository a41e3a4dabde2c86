"""face_recognition as its users call it. This runs in the peer's own Python."""

import itertools
import json
import math
import sys
import time

import cv2
import face_recognition
import numpy as np

KNOWN = np.zeros((6, 128))
cv2.setNumThreads(1)


def recognise(rgb):
    encodings = face_recognition.face_encodings(rgb, face_recognition.face_locations(rgb))
    return [face_recognition.compare_faces(KNOWN, each) for each in encodings]


def embed(*paths):
    """The encoding of the face nearest the centre of each photo, or None."""

    def central(path):
        rgb = face_recognition.load_image_file(path)

        def off_centre(box):
            top, right, bottom, left = box
            return math.dist((top + bottom, left + right), rgb.shape[:2])

        boxes = sorted(face_recognition.face_locations(rgb), key=off_centre)[:1]
        return next((each.tolist() for each in face_recognition.face_encodings(rgb, boxes)), None)

    return [central(path) for path in paths]


def time_video(path, frames, tuned):
    """Processor seconds a frame, and faces a call. Tuned: quarter size, every second frame."""
    capture = cv2.VideoCapture(path)
    faces = []
    start = time.process_time()
    for index in range(frames):
        picture = capture.read()[1]
        if not (tuned and index % 2):
            picture = cv2.resize(picture, None, fx=0.25, fy=0.25) if tuned else picture
            faces.append(len(recognise(cv2.cvtColor(picture, cv2.COLOR_BGR2RGB))))
    return (time.process_time() - start) / frames, float(np.mean(faces))


def time_photos(*paths):
    start = time.process_time()
    faces = list(itertools.chain(*map(recognise, map(face_recognition.load_image_file, paths))))
    return (time.process_time() - start) / len(paths), len(faces) / len(paths)


if __name__ == "__main__":
    json.dump(globals()[sys.argv[1]](*json.load(sys.stdin)), sys.stdout)
