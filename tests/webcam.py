"""A stand-in for cameras at the cv2.VideoCapture boundary, which misbehaves on request."""

import math
import threading
import time
from typing import NamedTuple

import cv2
import pytest
from cv2_enumerate_cameras import CameraInfo

from stableface.app.demo.generated import Appearance, generate
from stableface.app.sources.feed import Feed


class Mode(NamedTuple):
    format: str
    width: int
    height: int
    rate: int


class Webcam:
    def __init__(self, monkeypatch):
        self.pictures = list(generate([Appearance(0, 0.5)], 1))
        self.devices = {0: "Front camera"}
        self.rate = 30
        self.claimed_rate = 30
        self.fault = None  # denied, failing, frozen, blocked or raising
        self.modes, self.mode = [], None  # with none, it ignores all that it is asked
        self.may_open = threading.Event()
        self.may_open.set()
        self.opened = []
        self.in_use = 0
        real = cv2.VideoCapture
        monkeypatch.setattr(
            cv2,
            "VideoCapture",
            lambda source, *rest: (
                _Capture(self, source) if type(source) is int else real(source, *rest)
            ),
        )
        monkeypatch.setattr("stableface.app.sources.devices.enumerate_cameras", self._enumerate)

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
        self._webcam = webcam
        self._frame = 0
        webcam.mode = webcam.modes[0] if webcam.modes else None
        self._asked = {}
        self._open = webcam.fault != "denied" and index in webcam.devices
        webcam.opened.append(index)
        webcam.in_use += self._open

    def isOpened(self):
        return self._open

    def set(self, name, value):
        """As V4L2 does: the nearest size in the present format, once both sides are known."""
        webcam = self._webcam
        now = self._webcam.mode
        if not now:
            return False
        self._asked[name] = value
        size = now[1:3]
        offered = []
        if name == cv2.CAP_PROP_FOURCC:
            offered = [each for each in webcam.modes if cv2.VideoWriter.fourcc(*each[0]) == value]
        elif name == cv2.CAP_PROP_FRAME_HEIGHT:
            size = self._asked[cv2.CAP_PROP_FRAME_WIDTH], value
            offered = [each for each in webcam.modes if each.format == now.format]
        webcam.mode = min(offered, key=lambda each: math.dist(each[1:3], size), default=now)
        webcam.rate = webcam.mode.rate  # but it claims what it was asked, as DirectShow does
        return bool(offered)

    def get(self, name):
        return self._webcam.claimed_rate if name == cv2.CAP_PROP_FPS else -1

    def read(self):
        webcam = self._webcam
        time.sleep(1 / webcam.rate)
        while webcam.fault == "blocked":
            time.sleep(0.01)
        if webcam.fault == "failing":
            return False, None
        if webcam.fault == "raising":
            raise cv2.error("the driver gave nonsense")
        self._frame = 0 if webcam.fault == "frozen" else self._frame + 1
        pictures = webcam.pictures
        picture = pictures[self._frame % len(pictures)]
        return True, cv2.resize(picture, webcam.mode[1:3]) if webcam.mode else picture.copy()

    def release(self):
        self._webcam.in_use -= self._open
        self._open = False


@pytest.fixture
def hurried(monkeypatch):
    """Feeds lose patience, and try again, sooner."""
    monkeypatch.setattr("stableface.app.sources.feed.DARK_SECONDS", 0.2)
    monkeypatch.setattr("stableface.app.sources.feed.STREAM_STALL_SECONDS", 0.6)
    monkeypatch.setattr("stableface.app.sources.devices.STALL_SECONDS", 0.6)
    monkeypatch.setattr("stableface.app.sources.cadence.LONGEST_PATIENCE", 2)
    monkeypatch.setattr("stableface.app.sources.feed.SLOW_OPEN_SECONDS", 0.3)
    monkeypatch.setattr("stableface.app.sources.feed.RETRY_SECONDS", 0.1)


@pytest.fixture
def feeds():
    """Makes feeds, and stops them afterwards."""
    made = []

    def make(*arguments, **options):
        made.append(Feed(*arguments, **options))
        return made[-1]

    yield make
    for feed in made:
        feed.stop()


@pytest.fixture
def webcam(monkeypatch, hurried):
    stand_in = Webcam(monkeypatch)
    yield stand_in
    stand_in.recover()
