"""A stand-in for cameras at the cv2.VideoCapture boundary, which misbehaves on request."""

import threading
import time

import cv2
import pytest
from cv2_enumerate_cameras import CameraInfo

from app.demo.generated import Appearance, generate


class Webcam:
    def __init__(self, monkeypatch):
        self.pictures = list(generate([Appearance(0, 0.5)], 1))
        self.devices = {0: "Front camera"}
        self.rate, self.claimed_rate = 30, 30
        self.fault = None  # denied, failing, frozen or blocked
        self.may_open = threading.Event()
        self.may_open.set()
        self.opened, self.in_use = [], 0
        real = cv2.VideoCapture
        monkeypatch.setattr(
            cv2,
            "VideoCapture",
            lambda source, *rest: (
                _Capture(self, source) if type(source) is int else real(source, *rest)
            ),
        )
        monkeypatch.setattr("app.sources.cameras.enumerate_cameras", self._enumerate)

    def _enumerate(self, backend):
        return [
            CameraInfo(index, name, f"/dev/video{index}", 1, len(name), backend)
            for index, name in self.devices.items()
        ]

    def recover(self):
        self.fault = None
        self.may_open.set()


class _Capture:
    def __init__(self, webcam, index):
        webcam.may_open.wait()
        self._webcam, self._frame = webcam, 0
        self._open = webcam.fault != "denied" and index in webcam.devices
        webcam.opened.append(index)
        webcam.in_use += self._open

    def isOpened(self):
        return self._open

    def set(self, name, value):
        return False

    def get(self, name):
        return self._webcam.claimed_rate if name == cv2.CAP_PROP_FPS else -1

    def read(self):
        webcam = self._webcam
        time.sleep(1 / webcam.rate)
        while webcam.fault == "blocked":
            time.sleep(0.01)
        if webcam.fault == "failing":
            return False, None
        self._frame = 0 if webcam.fault == "frozen" else self._frame + 1
        return True, webcam.pictures[self._frame % len(webcam.pictures)].copy()

    def release(self):
        self._webcam.in_use -= self._open
        self._open = False


@pytest.fixture
def webcam(monkeypatch):
    monkeypatch.setattr("app.sources.cameras.STALL_SECONDS", 0.6)
    monkeypatch.setattr("app.sources.feed.SLOW_OPEN_SECONDS", 0.3)
    monkeypatch.setattr("app.sources.feed.RETRY_SECONDS", 0.1)
    stand_in = Webcam(monkeypatch)
    yield stand_in
    stand_in.recover()
