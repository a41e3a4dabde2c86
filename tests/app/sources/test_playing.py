"""The speed of playing, by a clock that passes only while it is waited for."""

from itertools import islice

import pytest

from benchmarks.loopback import serving
from stableface.app.sources.kinds import Stream
from stableface.app.sources.playing import Player
from stableface.app.sources.streams import StreamReader
from tests.clips import counting, number
from tests.stream_servers import files_of

SEGMENTS = "-hls_time 0.4 -hls_list_size 0"
ON_TIME = pytest.approx({frame: frame / 25 for frame in range(20)}, abs=1e-6)


def shown(frames, clock):
    """When each frame came, by its number."""
    return {number(frame): clock.now for frame in frames}


def fetched(url, clock):
    return StreamReader(Stream(url), 0, clock).frames()


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return counting(tmp_path_factory.mktemp("video") / "a.mp4", 0.8)


def test_a_file_plays_at_its_own_speed_however_long_a_frame_takes_to_show(clip, clock):
    times = {}
    for frame in Player().play(clip, 0):
        times[number(frame)] = clock.now
        clock.wait(0.03)
    assert times == ON_TIME


def test_after_a_hold_up_a_file_does_not_race(clip, clock):
    frames = Player().play(clip, 0)
    next(frames)
    clock.wait(60)
    times = shown(frames, clock)
    assert sum(time == 60 for time in times.values()) <= 3
    assert times[19] - times[9] == pytest.approx(10 / 25)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.m3u8", SEGMENTS),
        ("a.m3u8", f"{SEGMENTS} -hls_segment_type fmp4"),
        ("a.m3u8", f"{SEGMENTS} -hls_flags single_file"),
        ("a.m3u8", f"{SEGMENTS} -hls_enc 1 -hls_enc_key sixteen-letters!"),
        ("a.mp4", "-movflags faststart"),
        ("a.mp4", ""),
        ("a.ts", ""),
    ],
)
def test_what_is_fetched_plays_at_the_pace_of_its_timestamps(
    tmp_path, monkeypatch, clock, name, options
):
    monkeypatch.chdir(tmp_path)  # or the playlist would name its key by the whole path
    counting(name, 0.8, options)
    with serving(files_of(tmp_path)) as host:
        assert shown(fetched(f"http://{host}/{name}", clock), clock) == ON_TIME


def test_a_live_playlist_keeps_the_backlog_that_bridges_its_gaps(tmp_path, clock):
    counting(tmp_path / "a.m3u8", 1.2, f"{SEGMENTS} -hls_flags omit_endlist")
    with serving(files_of(tmp_path)) as host:
        assert shown(islice(fetched(f"http://{host}/a.m3u8", clock), 20), clock) == ON_TIME


def test_a_stream_with_no_end_drains_its_backlog_too_slowly_to_be_seen(tmp_path, clock):
    content = counting(tmp_path / "a.ts", 0.8).read_bytes()

    def without_a_length(request):
        request.send_response(200)
        request.end_headers()
        request.wfile.write(content)

    with serving(without_a_length) as host:
        times = shown(fetched(f"http://{host}/a.ts", clock), clock)
    assert 1.01 < 19 / 25 / times[19] < 1.05
