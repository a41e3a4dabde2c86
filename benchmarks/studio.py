"""A network camera on loopback that shows what it is told to, and can go down."""

import itertools
import time
from contextlib import ExitStack

import cv2
import numpy as np

from benchmarks.loopback import serving
from benchmarks.scenes import BACKDROP, RATE
from stableface.app.sources.kinds import Stream


def film(pictures):
    """Forwards and backwards, as JPEG."""
    jpegs = [cv2.imencode(".jpg", picture)[1].tobytes() for picture in pictures]
    return jpegs + jpegs[-2:0:-1]


def empty_room(width=320, height=240):
    return film([np.full((height, width, 3), BACKDROP, np.uint8)])


def mjpeg(pictures, seconds=60):
    """For `serving`, where a camera needs a login or TLS: it shows these for so long."""
    jpegs = film(pictures)
    return lambda request: _stream(request, lambda: jpegs, RATE, range(RATE * seconds))


class Studio(ExitStack):
    """Set `showing` to a film, or to None for a camera that is down."""

    def __init__(self, showing, rate=15):
        super().__init__()
        self.showing = showing
        self._rate = rate
        host = self.enter_context(serving(self._respond))
        self.source = Stream(f"http://{host}/video")

    def __exit__(self, *error):
        self.showing = None
        return super().__exit__(*error)

    def _respond(self, request):
        if self.showing is not None:
            _stream(request, lambda: self.showing, self._rate, itertools.count())


def _stream(request, showing, rate, indices):
    request.send_response(200)
    request.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
    request.end_headers()
    for index in indices:
        if (jpegs := showing()) is None:
            return
        jpeg = jpegs[index % len(jpegs)]
        head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
        request.wfile.write(head.encode() + jpeg + b"\r\n")
        time.sleep(1 / rate)
