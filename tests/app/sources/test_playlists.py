"""HLS playlists, as a recorder leaves them in a folder and as a camera serves them."""

import os
from socketserver import BaseRequestHandler
from threading import Event

import pytest

from benchmarks.loopback import listening, serving
from stableface.app.sources.kinds import Stream
from stableface.app.sources.streams import StreamReader
from stableface.app.sources.videos import VideoFile
from stableface.core.errors import StablefaceError
from tests.clips import counting, number
from tests.helpers import live_frames, spawn
from tests.stream_servers import files_of, noting

SEGMENTS = "-hls_time 0.4 -hls_list_size 0"


def playlist(path, *parts):
    path.parent.mkdir(exist_ok=True)
    lines = [line for part in parts for line in ("#EXTINF:0.8,", str(part))]
    head = "#EXTM3U", "#EXT-X-TARGETDURATION:1", "#EXT-X-MEDIA-SEQUENCE:0"
    path.write_text("\n".join([*head, *lines, "#EXT-X-ENDLIST\n"]))
    return path


def numbers(path):
    return [number(frame) for frame in VideoFile(path).frames()]


def test_a_recorders_live_playlist_is_read_as_far_as_it_goes(demo, tmp_path):
    (folder := tmp_path / "recorder #1").mkdir()
    counting(tmp_path / "live.m3u8", 2, f"{SEGMENTS} -hls_flags omit_endlist")
    for each in tmp_path.glob("live*"):
        each.rename(folder / each.name)
    lines = spawn("identify", folder, "--json").lines
    assert sum(line["source"].endswith(".m3u8") for line in lines) == 50


@pytest.mark.parametrize("form", ["../secret.ts", "{}/secret.ts", "file:{}/secret.ts", "link.ts"])
def test_a_playlist_reaches_no_file_outside_its_folder(tmp_path, form):
    secret = counting(tmp_path / "secret.ts", 0.8)
    listed = playlist(tmp_path / "folder" / "a.m3u8", form.format(tmp_path))
    listed.with_name("link.ts").symlink_to(secret)
    with pytest.raises(StablefaceError, match="outside its folder"):
        numbers(listed)


def test_nor_does_a_list_of_files_to_join(tmp_path):
    (folder := tmp_path / "folder").mkdir()
    (folder / "link.ts").symlink_to(counting(tmp_path / "secret.ts", 0.8))
    (folder / "a.mp4").write_text("ffconcat version 1.0\nfile link.ts\n")
    with pytest.raises(StablefaceError):
        numbers(folder / "a.mp4")


def test_a_playlist_reaches_no_address(tmp_path):
    heard = []
    counting(tmp_path / "a.ts", 0.8)
    with (
        serving(noting(heard, files_of(tmp_path))) as host,
        pytest.raises(StablefaceError, match="outside its folder"),
    ):
        numbers(playlist(tmp_path / "a.m3u8", f"http://{host}/a.ts"))
    assert not heard


def test_parts_below_it_are_read_and_a_missing_part_or_a_pipe_is_passed_over(tmp_path):
    (tmp_path / "parts").mkdir()
    counting(tmp_path / "parts" / "a.ts", 0.8)
    os.mkfifo(tmp_path / "pipe.ts")
    listed = playlist(tmp_path / "a.m3u8", "parts/a.ts", "deleted.ts", "pipe.ts")
    assert numbers(listed) == list(range(20))


def test_a_cameras_playlist_reaches_no_file(tmp_path, hurried):
    playlist(tmp_path / "a.m3u8", f"file://{counting(tmp_path / 'secret.ts', 0.8)}")
    with serving(files_of(tmp_path)) as host, pytest.raises(StablefaceError, match="Can't open"):
        next(live_frames(Stream(f"http://{host}/a.m3u8")))


@pytest.mark.parametrize("form", ["file://{folder}/secret.ts", "http://{host}/secret.ts"])
def test_what_ffmpeg_receives_by_itself_leads_it_to_no_file_or_web_page(tmp_path, form):
    class Camera(BaseRequestHandler):
        def handle(self):
            self.request.sendall(listed.read_bytes())

    heard = []
    counting(tmp_path / "secret.ts", 0.8)
    with serving(noting(heard, files_of(tmp_path))) as host, listening(Camera) as camera:
        listed = playlist(tmp_path / "a.m3u8", form.format(folder=tmp_path, host=host))
        frames = list(StreamReader(Stream(f"tcp://{camera}/a.m3u8"), 0, Event()).frames())
    assert not frames and not heard
