"""A network camera on loopback that shows what it is told to, and can go down."""

import itertools
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2
import numpy as np

from benchmarks.scenes import BACKDROP
from stableface.app.sources.kinds import Stream


def film(pictures):
    """Forwards and backwards, as JPEG."""
    jpegs = [cv2.imencode(".jpg", picture)[1].tobytes() for picture in pictures]
    return jpegs + jpegs[-2:0:-1]


def empty_room(width=320, height=240):
    return film([np.full((height, width, 3), BACKDROP, np.uint8)])


class Studio:
    """Set `showing` to a film, or to None for a camera that is down."""

    def __init__(self, showing, rate=15):
        self.showing = showing
        studio = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                if studio.showing is not None:
                    with suppress(ConnectionError):
                        studio._stream(self, rate)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.source = Stream(f"http://127.0.0.1:{self._server.server_port}/video")
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.showing = None
        self._server.shutdown()
        self._server.server_close()

    def _stream(self, request, rate):
        request.send_response(200)
        request.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        request.end_headers()
        for index in itertools.count():
            if (jpegs := self.showing) is None:
                return
            jpeg = jpegs[index % len(jpegs)]
            head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
            request.wfile.write(head.encode() + jpeg + b"\r\n")
            time.sleep(1 / rate)
