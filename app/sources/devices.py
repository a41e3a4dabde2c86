"""The computer's cameras: finding them by name, and reading them."""

import logging
import sys
import threading
import time
from collections.abc import Iterator

import cv2
import numpy as np
from cv2_enumerate_cameras import enumerate_cameras

from stableface.app.sources.cadence import Cadence
from stableface.app.sources.kinds import Camera
from stableface.core.arrays import Picture
from stableface.models.faces.frames import Frame
from stableface.models.faces.pictures import as_picture, turned

# An index means something only together with its back end. The Windows wheel has no other.
BACKENDS = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}
BACKEND = BACKENDS.get(sys.platform, cv2.CAP_V4L2)
NEEDS_PERMISSION = sys.platform == "darwin"

WANTED_SIZE, WANTED_RATE = (1280, 720), 30
SMALLER_SIZE = 640, 480
SLOWEST_RATE = 9  # at the wanted size; a mode of 10 measures under 10
TRIAL_SECONDS = 2.0  # to measure a size's rate
WORTH_THE_PIXELS = 1.25  # times as fast
FIRST_FRAME_SECONDS = 20.0
STALL_SECONDS = 2.0  # without a new picture, after which a fast camera is lost
BLACK = 8  # no pixel of an infrared camera's unlit frames is brighter
DARK = 24  # nor any part of the picture behind a privacy shutter
CUT = 12  # the mean change of grey level from a scene to a slide

log = logging.getLogger(__name__)


def list_cameras() -> list[Camera]:
    cameras: list[Camera] = []
    for found in sorted(enumerate_cameras(BACKEND), key=lambda each: each.index):
        model = f"{found.name}|{found.vid}|{found.pid}|"
        twins = sum(each.identity.startswith(model) for each in cameras)
        cameras.append(Camera(found.index, found.name, f"{model}{twins}"))
    return cameras


def plugged_in(camera: Camera) -> Camera | None:
    """The device as it is listed now. No other camera stands in for one that has an identity."""
    if camera.identity:
        return next((each for each in list_cameras() if each.identity == camera.identity), None)
    return next((each for each in list_cameras() if each.index == camera.index), None)


def has_permission() -> bool:
    """Has macOS ask, if it hasn't yet. OpenCV would print errors until the answer."""
    if not NEEDS_PERMISSION:
        return True
    import AVFoundation as system

    device = system.AVCaptureDevice
    video = system.AVMediaTypeVideo
    status = device.authorizationStatusForMediaType_(video)
    if status == system.AVAuthorizationStatusNotDetermined:
        device.requestAccessForMediaType_completionHandler_(video, lambda granted: None)
    return bool(status == system.AVAuthorizationStatusAuthorized)


def is_dark(frame: Frame) -> bool:
    """By the means of its parts, which even out the noise of a sensor at full gain."""
    dots = cv2.resize(frame.picture, (128, 96), interpolation=cv2.INTER_NEAREST)
    return bool(cv2.resize(dots, (32, 24), interpolation=cv2.INTER_AREA).max() < DARK)


class CameraReader:
    """It outlives a connection, so that opening a dead driver again doesn't pass for recovery."""

    def __init__(self, camera: Camera, rotation: int, stopping: threading.Event) -> None:
        self._camera = camera
        self._rotation = rotation
        self._stopping = stopping
        self._dots: Picture = np.empty(0, np.uint8)  # a sample of the last picture
        self._repeated = False
        self._moving = False  # the last change was a small one, as between frames of a scene

    def frames(self) -> Iterator[Frame]:
        """Until the camera stops sending new pictures."""
        device = plugged_in(self._camera) if self._camera.identity else self._camera
        if device is None or not has_permission():
            log.info("camera %s: %s", self._camera.label, "not allowed" if device else "unplugged")
            return
        # It would print a warning at each try.
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
        capture = cv2.VideoCapture(device.index, BACKEND)
        try:
            if capture.isOpened():
                yield from self._read(capture, _Mode(capture))
            else:
                log.info("camera %s: its driver won't open it", self._camera.label)
        finally:
            capture.release()

    def _read(self, capture: cv2.VideoCapture, mode: _Mode) -> Iterator[Frame]:
        deadline = time.monotonic() + FIRST_FRAME_SECONDS
        cadence = Cadence()
        lit = False
        while not self._stopping.is_set():
            read, picture = capture.read()
            frame = Frame(turned(_in_colour(as_picture(picture)), self._rotation)) if read else None
            if frame and not self._is_frozen(frame):
                mode.count_frame()
                cadence.note(time.monotonic())
                deadline = time.monotonic() + cadence.patience(STALL_SECONDS)
                was_lit = lit
                lit = int(self._dots.max()) > BLACK
                # Infrared cameras light every other frame.
                if (lit or not was_lit) and not self._stopping.is_set():
                    yield frame
            elif time.monotonic() > deadline:
                why = "it repeats one picture" if frame else "it sends no pictures"
                log.info("camera %s: %s", self._camera.label, why)
                return
            elif frame:  # it has started, so the patience for a first frame is over
                deadline = min(deadline, time.monotonic() + STALL_SECONDS)
            if not frame or self._repeated:  # such reads may return at once
                self._stopping.wait(0.5 / WANTED_RATE)

    def _is_frozen(self, frame: Frame) -> bool:
        """A sensor's noise makes real frames differ, and a dead driver repeats its last one.

        A virtual camera's still picture repeats too, but it is the first or comes with a cut.
        """
        before = self._dots
        self._dots = np.ascontiguousarray(frame.picture[::7, ::7])
        comparable = before.shape == self._dots.shape
        change = cv2.norm(before, self._dots, cv2.NORM_L1) / before.size if comparable else CUT
        self._repeated = not change
        if change:
            self._moving = change < CUT
        return self._repeated and self._moving and not is_dark(frame)


class _Mode:
    """The size to ask for. DirectShow claims any rate that it is asked, so rates are measured."""

    def __init__(self, capture: cv2.VideoCapture) -> None:
        self._capture = capture
        self._arrivals: list[float] = []
        self._slow_rate = 0.0  # at the wanted size, while the smaller is on trial
        self._settled = False
        self._ask_for(WANTED_SIZE)

    def count_frame(self) -> None:
        if self._settled:
            return
        self._arrivals.append(time.monotonic())
        seconds = self._arrivals[-1] - self._arrivals[0]
        if seconds < TRIAL_SECONDS:
            return
        # The median, since cameras stutter as they start.
        rate = 1 / max(float(np.median(np.diff(self._arrivals))), 1e-3)
        self._arrivals.clear()
        if not self._slow_rate and rate < SLOWEST_RATE:
            self._slow_rate = rate
            self._ask_for(SMALLER_SIZE)
            return
        self._settled = True
        if rate < WORTH_THE_PIXELS * self._slow_rate:  # dim light slows every size
            self._ask_for(WANTED_SIZE)

    def _ask_for(self, size: tuple[int, int]) -> None:
        """A driver takes its nearest mode, and ignores a format that it lacks."""
        # Over USB 2, only MJPG reaches 720p at 30 fps. V4L2 must hear of it before the size, and
        # DirectShow forgets it when the rate is set.
        mjpg = cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG")
        sides = (cv2.CAP_PROP_FRAME_WIDTH, size[0]), (cv2.CAP_PROP_FRAME_HEIGHT, size[1])
        for name, value in (mjpg, *sides, (cv2.CAP_PROP_FPS, WANTED_RATE), mjpg):
            self._capture.set(name, value)


def _in_colour(picture: Picture) -> Picture:
    if picture.ndim == 3 and picture.shape[2] == 3:
        return picture
    return as_picture(cv2.cvtColor(picture, cv2.COLOR_GRAY2BGR))
