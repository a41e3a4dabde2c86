import subprocess
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from threading import Event
from time import monotonic

import pytest

from app.sources import streams
from app.sources.feed import State, live_frames
from app.sources.kinds import Stream
from core.errors import StablefaceError
from tests.clips import alike, counting, ffmpeg, number
from tests.helpers import eventually, generated, mjpeg, serving

pytestmark = pytest.mark.usefixtures("hurried")


def files_of(folder):
    def respond(request):
        content = (folder / request.path[1:]).read_bytes()
        request.send_response(200)
        request.send_header("Content-Length", len(content))
        request.end_headers()
        request.wfile.write(content)

    return respond


@pytest.mark.parametrize(
    ("name", "options"),
    [("a.m3u8", "-hls_time 0.4 -hls_list_size 0"), ("a.mp4", "-movflags faststart"), ("a.ts", "")],
)
def test_what_is_fetched_plays_at_the_pace_of_its_timestamps(tmp_path, name, options):
    counting(tmp_path / name, 0.8, options)
    with serving(files_of(tmp_path)) as host:
        frames = streams.StreamReader(Stream(f"http://{host}/{name}"), 0, Event()).frames()
        arrivals = {number(frame): monotonic() for frame in frames}
    assert list(arrivals) == list(range(20))
    assert arrivals[19] - arrivals[0] > 0.8 * 19 / 25


def test_motion_jpeg_comes_at_the_cameras_pace_and_is_turned(monkeypatch):
    monkeypatch.setattr(streams, "Pace", None)  # its timestamps are invented
    with serving(mjpeg([generated(0)])) as host:
        _, frame = islice(live_frames(Stream(f"http://{host}/video"), None, print, 180), 2)
    assert alike(frame.picture, generated(0)[::-1, ::-1].copy())


def test_a_stream_that_falls_silent_is_lost(monkeypatch, feeds):
    monkeypatch.setattr(streams, "SILENCE_SECONDS", 1)
    done = Event()
    with serving(lambda request: (mjpeg([generated(0)], 1)(request), done.wait())) as host:
        feed = feeds(Stream(f"http://{host}/video"))
        eventually(lambda: feed.state is State.LOST)
        eventually(lambda: feed.state is State.LIVE)
        done.set()


def test_a_stream_that_cannot_be_decoded_is_given_up(monkeypatch):
    monkeypatch.setattr(streams, "FIRST_FRAME_SECONDS", 1)
    monkeypatch.setattr("app.sources.decoding.MOST_PIXELS_A_FRAME", 1000)
    with serving(mjpeg([generated(0)])) as host, pytest.raises(StablefaceError, match="Can't open"):
        next(live_frames(Stream(f"http://{host}/video"), None, print))


@contextmanager
def rtsp_server(clip, port=0):
    script = Path(__file__).parents[2] / "rtsp_server.py"
    command = ["/usr/bin/python3", script, clip, str(port), "ann", "hun$ter@/2"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            if not (ready := server.stdout.readline()):
                pytest.skip("needs GStreamer's RTSP server, which scripts/test installs")
            yield int(ready)
        finally:
            server.kill()


def test_rtsp_with_a_password_and_a_drop(plain, tmp_path, feeds):
    clip = ffmpeg(plain, "-c copy", tmp_path / "long.mp4", "-stream_loop 100")
    with rtsp_server(clip) as port:
        with pytest.raises(StablefaceError, match="refused the user name or password") as refusal:
            next(live_frames(Stream(f"rtsp://ann:hunter1@127.0.0.1:{port}/live"), None, print))
        assert "hunter" not in str(refusal.value) and refusal.value.__context__ is None
        feed = feeds(Stream(f"rtsp://ann:hun$ter@%2F2@127.0.0.1:{port}/live"))
        eventually(lambda: feed.newest and feed.newest.index > 5)
        assert alike(feed.newest.picture, generated(), 30) and feed.size == (640, 360)
    eventually(lambda: feed.down)
    assert feed.message.startswith(f"rtsp://127.0.0.1:{port}/live has stopped")
    with rtsp_server(clip, port):
        eventually(lambda: feed.state is State.LIVE)
