import json
import os
import ssl
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

import cv2

from benchmarks.data import DATA
from stableface.app.cameras.views import live_views
from stableface.app.demo.generated import Appearance, generate
from stableface.app.sources.kinds import NamedSource
from stableface.app.workspace.workspace import Workspace
from stableface.models.engines.engine import load_engine
from stableface.models.faces.samples import Take, cut_sample
from stableface.models.folders import home_folder

PROGRAM = Path(sys.executable).with_name("stableface")
FIXTURES = Path(__file__).parent / "fixtures"
# Two people who aren't clearly different, as a quarter of all strangers aren't.
STRANGERS = [DATA / f"people/georgia-tech/enroll/{each}/01.jpg" for each in ("s37", "s41")]
AWKWARD_NAMES = ["张伟", "محمد", "Anne-Marie O'Neil", "a/b", "<b>x", "=1+1", "Unknown", "a&b';--"]
# Root may write anywhere, unless it gives up that power.
WITHOUT_ROOTS_POWER = (
    ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
    if os.geteuid() == 0
    else []
)


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def names(self):
        """For each line of `identify --json`, the names from left to right."""
        return [
            [face["name"] for face in sorted(line["faces"], key=lambda face: face["box"])]
            for line in self.lines
        ]


def spawn(*arguments, before=(), **options):
    """Runs the installed program."""
    done = subprocess.run(
        [*before, PROGRAM, *map(str, arguments)],
        capture_output=True,
        text=True,
        timeout=120,
        **options,
    )
    assert "Traceback" not in done.stderr
    return Outcome(done.returncode, done.stdout, done.stderr)


def change_settings(home, **changes):
    return Workspace(home).change_settings(**changes)


def live_frames(source, seconds=None, tell=print, rotation=0):
    """As `enroll` gets them."""
    named = NamedSource(source.label, source, rotation)
    views = live_views(Workspace(home_folder()), [named], seconds, tell, recognises=False)
    return (view.frame for view in views)


def generated(*faces, moment=20):
    """One picture of the demo's faces, side by side."""
    appearances = [
        Appearance(face, (place + 1) / (len(faces) + 1)) for place, face in enumerate(faces)
    ]
    return next(generate(appearances, 1, moment))


def save(path, picture):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(cv2.imencode(path.suffix, picture)[1].tobytes())
    return path


@cache
def take_of(face, start=0, count=3):
    engine = load_engine("classic")
    pictures = [generated(face, moment=start + step / 2) for step in range(count)]
    samples = [
        cut_sample(each, engine.front_end.detect(each)[0], [], 0.0, 0.9) for each in pictures
    ]
    return Take(f"clip {face}", samples, [engine.vectors(sample) for sample in samples])


def all_bytes(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return result


def server_context(certificate):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    return context


@contextmanager
def serving(respond, certificate=None):
    """An HTTP server on loopback. Yields its host and port.

    The certificate's file is read for each connection, so that a test can change it.
    """

    class Handler(BaseHTTPRequestHandler):
        def setup(self):
            if certificate:
                context = server_context(certificate)
                self.request = context.wrap_socket(self.request, True, False)
            super().setup()

        def handle(self):
            with suppress(OSError):
                super().handle()

        def finish(self):
            super().finish()
            self.request.close()

        def do_GET(self):
            respond(self)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def mjpeg(pictures, seconds=60):
    jpegs = [cv2.imencode(".jpg", picture)[1].tobytes() for picture in pictures]

    def respond(request):
        request.send_response(200)
        request.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        request.end_headers()
        for index in range(25 * seconds):
            jpeg = jpegs[index % len(jpegs)]
            head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
            request.wfile.write(head.encode() + jpeg + b"\r\n")
            time.sleep(1 / 25)

    return respond
