"""The computer's cameras, by name."""

import sys

import cv2
from cv2_enumerate_cameras import enumerate_cameras

from app.sources.kinds import Camera

# An index means something only together with its backend.
BACKEND = {"win32": cv2.CAP_MSMF, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)


def list_cameras() -> list[Camera]:
    cameras: list[Camera] = []
    for found in sorted(enumerate_cameras(BACKEND), key=lambda each: each.index):
        model = f"{found.name}|{found.vid}|{found.pid}|"
        twins = sum(each.identity.startswith(model) for each in cameras)
        cameras.append(Camera(found.index, found.name, f"{model}{twins}"))
    return cameras


def current_index(camera: Camera) -> int | None:
    """Where the device is now. None if it is not plugged in: no other camera stands in for it."""
    if not camera.identity:
        return camera.index
    return next((each.index for each in list_cameras() if each.identity == camera.identity), None)


def ask_for_permission(camera: Camera) -> None:
    """macOS prompts only for an open on the main thread. That open fails, and a later one works."""
    if sys.platform == "darwin":
        cv2.VideoCapture(camera.index, BACKEND).release()
