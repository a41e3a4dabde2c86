import errno
import hashlib
from http.client import parse_headers
from itertools import chain, cycle, islice, repeat
from socketserver import StreamRequestHandler
from threading import Event
from time import sleep

import cv2
import pytest

from benchmarks.loopback import listening, serving
from benchmarks.studio import Studio, film, mjpeg
from benchmarks.waiting import eventually
from stableface.app.sources import streams
from stableface.app.sources.cadence import FEWEST
from stableface.app.sources.feed import State
from stableface.app.sources.kinds import Stream
from stableface.core.errors import StablefaceError
from tests.clips import alike, counting, ffmpeg
from tests.helpers import generated, live_frames
from tests.stream_servers import LOGIN, PASSWORD, USER, behind_login, files_of, noting, rtsp_server

pytestmark = pytest.mark.usefixtures("hurried")
LONGEST = 2  # seconds: the patience of a hurried feed


def test_motion_jpeg_comes_at_the_cameras_pace_and_is_turned(monkeypatch):
    monkeypatch.setattr(streams, "Pace", None)  # its timestamps are invented
    with serving(mjpeg([generated(0)])) as host:
        _, frame = islice(live_frames(Stream(f"http://{host}/video"), rotation=180), 2)
    assert alike(frame.picture, generated(0)[::-1, ::-1].copy())


def test_a_stream_that_falls_silent_is_lost(monkeypatch, feeds):
    monkeypatch.setattr(streams, "SILENCE_SECONDS", 1)
    done = Event()
    with serving(lambda request: (mjpeg([generated(0)], 1)(request), done.wait())) as host:
        feed = feeds(Stream(f"http://{host}/video"))
        eventually(lambda: feed.state is State.LOST)
        eventually(lambda: feed.state is State.LIVE)
        done.set()


def test_a_slow_stream_is_not_lost_between_its_pictures(monkeypatch, feeds):
    monkeypatch.setattr(streams, "SILENCE_SECONDS", 0.3)
    states = set()
    with Studio(film([generated(0)]), rate=1.2) as studio:  # slower than either patience
        feed = feeds(studio.source)
        eventually(lambda: feed.newest)
        eventually(lambda: states.add(feed.state) or feed.newest.index > FEWEST)
    assert states == {State.LIVE}


def snapshots(answers, kind="image/jpeg"):
    """Each request gets the next answer: a picture's bytes, or a status."""

    def respond(request):
        answer = next(answers)
        if isinstance(answer, int):
            return request.send_error(answer)
        request.send_response(200)
        request.send_header("Content-Type", kind)
        request.send_header("Content-Length", len(answer))
        request.end_headers()
        return request.wfile.write(answer)

    return respond


def frames_of(url):
    return streams.StreamReader(Stream(url), 0, Event()).frames()


@pytest.mark.parametrize(
    ("suffix", "kind"),
    [(".jpg", "image/jpeg"), (".jpg", "application/octet-stream"), (".png", "image/png")],
)
def test_a_snapshot_is_asked_for_again_and_again_even_after_a_refusal(monkeypatch, suffix, kind):
    monkeypatch.setattr(streams, "SNAPSHOT_SECONDS", 0)
    first, second = (cv2.imencode(suffix, generated(each))[1].tobytes() for each in (0, 1))
    with serving(snapshots(cycle([first, 503, second]), kind)) as host:
        frames = list(islice(frames_of(f"http://{host}/still"), 4))
    assert all(alike(each.picture, generated(n % 2)) for n, each in enumerate(frames))


def test_snapshots_are_asked_for_at_a_gentle_pace_and_end_when_none_comes(monkeypatch):
    monkeypatch.setattr(streams, "SILENCE_SECONDS", 0.5)
    asked = []
    answers = chain(film([generated(0)]) * FEWEST, repeat(503))
    with serving(noting(asked, snapshots(answers))) as host:
        assert len(list(frames_of(f"http://{host}/still"))) == FEWEST
    assert FEWEST < len(asked) <= FEWEST + 1 + LONGEST / streams.SNAPSHOT_SECONDS


@pytest.mark.parametrize("algorithm", ["MD5", "SHA-256"])
def test_a_digest_login_lasts_for_many_snapshots(monkeypatch, algorithm):
    monkeypatch.setattr(streams, "SNAPSHOT_SECONDS", 0)
    heard = []
    camera = behind_login(snapshots(cycle(film([generated(0)]))), "Digest", algorithm)
    with serving(noting(heard, camera)) as host:
        assert len(list(islice(frames_of(f"http://{LOGIN}@{host}/still"), 5))) == 5
    assert heard.count(None) <= 2 and algorithm in heard[-1]


def test_a_stream_that_cannot_be_decoded_is_given_up(monkeypatch):
    def respond(request):
        request.send_response(200)
        request.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        request.end_headers()
        while True:
            request.wfile.write(b"--frame\r\nContent-Type: image/jpeg\r\n\r\nnoise\r\n")
            sleep(0.04)

    monkeypatch.setattr(streams, "LONGEST_PATIENCE", 1)
    with serving(respond) as host, pytest.raises(StablefaceError, match="Can't open"):
        next(live_frames(Stream(f"http://{host}/video")))


@pytest.mark.parametrize("name", ["video", "a.ts"])
def test_frames_past_the_limit_are_refused_as_such(monkeypatch, tmp_path, name):
    counting(tmp_path / "a.ts", 0.8)
    monkeypatch.setattr(streams, "LONGEST_PATIENCE", 2)
    monkeypatch.setattr("stableface.app.sources.decoding.MOST_PIXELS_A_FRAME", 1000)
    with (
        serving(mjpeg([generated(0)]) if name == "video" else files_of(tmp_path)) as host,
        pytest.raises(StablefaceError, match="more than 1,000 pixels"),
    ):
        next(live_frames(Stream(f"http://{host}/{name}")))


def test_the_keyring_is_asked_once_for_many_connections_and_again_after_a_refusal(feeds):
    asked = []
    connections = []
    brief = behind_login(lambda request: (connections.append(1), mjpeg([generated(0)], 1)(request)))
    with serving(brief) as host:

        def unlock():
            asked.append(LOGIN if asked else "ann:outdated")
            return f"http://{asked[-1]}@{host}/video"

        feeds(Stream(f"http://{host}/video", unlock))
        eventually(lambda: len(connections) == 3)
    assert len(asked) == 2


def test_rtsp_with_a_password_and_a_drop(plain, tmp_path, feeds):
    clip = ffmpeg(plain, "-c copy", tmp_path / "long.mp4", "-stream_loop 100")
    with rtsp_server(clip) as port:
        with pytest.raises(StablefaceError, match="refused the user name or password") as refusal:
            next(live_frames(Stream(f"rtsp://ann:hunter1@127.0.0.1:{port}/live")))
        assert "hunter" not in str(refusal.value) and refusal.value.__context__ is None
        feed = feeds(Stream(f"rtsp://ann:hun$ter@%2F2@127.0.0.1:{port}/live"))
        eventually(lambda: feed.newest and feed.newest.index > 5)
        assert alike(feed.newest.picture, generated(), 30) and feed.size == (640, 360)
    eventually(lambda: feed.down)
    assert feed.message.startswith(f"rtsp://127.0.0.1:{port}/live has stopped")
    with rtsp_server(clip, port):
        eventually(lambda: feed.state is State.LIVE)


def test_rtsp_answers_a_sha_256_digest():
    logins = []

    def sha(text):
        return hashlib.sha256(text.encode()).hexdigest()

    class Camera(StreamRequestHandler):
        """It has no video for those whom it lets in."""

        def handle(self):
            while request := self.rfile.readline().decode():
                headers = parse_headers(self.rfile)
                method, url, _ = request.split()
                secret = sha(f"{USER}:camera:{PASSWORD}")
                logins.append(sha(f"{secret}:once:{sha(f'{method}:{url}')}") in str(headers))
                status = "404 Not Found" if logins[-1] else "401 Unauthorized"
                challenge = (
                    'WWW-Authenticate: Digest realm="camera", nonce="once", algorithm="SHA-256"'
                )
                lines = f"RTSP/1.0 {status}", f"CSeq: {headers['CSeq']}", challenge, "", ""
                self.wfile.write("\r\n".join(lines).encode())

    with listening(Camera) as host, pytest.raises(StablefaceError):
        next(live_frames(Stream(f"rtsp://{LOGIN}@{host}/live")))
    assert any(logins)


def test_a_camera_that_resets_while_it_is_connected_to_is_only_down(feeds, home, monkeypatch):
    def reset(*_):
        raise ConnectionResetError(errno.ECONNRESET, "Connection reset by peer")

    with serving(mjpeg([generated(0)])) as host:
        with monkeypatch.context() as patch:
            patch.setattr("socket.create_connection", reset)
            feed = feeds(Stream(f"http://{host}/video"))
            eventually(lambda: feed.down)
        eventually(lambda: feed.state is State.LIVE)
    assert not (home / "errors.log").exists()
