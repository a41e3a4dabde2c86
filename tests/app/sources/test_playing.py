"""The speed of playing, by a clock that passes only while it is waited for."""

from contextlib import closing
from itertools import count, islice
from types import SimpleNamespace

import numpy as np
import pytest

from benchmarks.loopback import serving
from stableface.app.sources.kinds import Stream
from stableface.app.sources.playing import LONGEST_HOLD, LivePace, Player
from stableface.app.sources.read_ahead import MOST_WAITING, ReadAhead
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


def lags(clock, stamps, arrivals):
    """How long after its arrival each frame of a live stream is shown."""
    pace = LivePace()
    found = []
    for stamp, arrival in zip(stamps, arrivals, strict=True):
        clock.now = max(clock.now, arrival)
        clock.wait(pace.wait_for(SimpleNamespace(time=stamp), arrival))
        found.append(clock.now - arrival)
    return found


def test_a_live_streams_bursts_are_evened_out(clock):
    times = np.arange(50) / 10
    assert lags(clock, times, times // 1)[:10] == pytest.approx(times[:10], abs=0.02)


@pytest.mark.parametrize("speed", [0.5, 1.1, 2, 90])
def test_a_live_stream_stays_live_whatever_the_speed_of_its_clock(clock, speed):
    times = np.arange(600) / 10
    found = lags(clock, speed * times, times)
    assert max(found) <= LONGEST_HOLD + 1e-6 and found[-1] == 0


@pytest.mark.parametrize("has_end", [False, True])
def test_a_clock_that_jumps_by_an_hour_holds_nothing_up(tmp_path, clock, has_end):
    jump = "-vf setpts=PTS+gte(N\\,10)*3600/TB -fps_mode passthrough"
    content = counting(tmp_path / "a.flv", 0.8, jump).read_bytes()

    def respond(request):
        request.send_response(200)
        if has_end:
            request.send_header("Content-Length", len(content))
        request.end_headers()
        request.wfile.write(content)

    with serving(respond) as host:
        times = shown(fetched(f"http://{host}/a.flv", clock), clock)
    assert len(times) == 20 and times[19] < 1


def test_reading_ahead_passes_an_error_on_and_stops_when_it_is_closed():
    def failing():
        yield 1
        raise OSError

    items = ReadAhead(failing()).items()
    assert next(items) == 1
    with pytest.raises(OSError):
        next(items)
    source = count()
    with closing(ReadAhead(source).items()) as items:
        assert next(items) == 0
    assert next(source) <= MOST_WAITING + 3
