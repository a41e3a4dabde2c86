import resource
import signal
import subprocess
from contextlib import contextmanager

import numpy as np
import pytest

from stableface.app.gui.annotating import PHOTO_SUFFIXES, VIDEO_SUFFIXES, save_annotated_photo
from stableface.app.sources.videos import VideoFile
from stableface.app.sources.writing import write_clip, writing_video
from stableface.core.errors import StablefaceError
from tests.clips import alike, counting, ffmpeg, probe
from tests.helpers import generated


def copied(source, target):
    file = VideoFile(source)
    with writing_video(target, file.rate, source) as video:
        for frame in file.frames():
            video.add(frame.picture, frame.time)
    return target


def sound_starts(path):
    """In seconds from the first picture."""
    command = ["ffmpeg", "-v", "error", "-i", path, "-ac", "1", "-ar", "8000", "-f", "f32le", "-"]
    samples = np.frombuffer(subprocess.check_output(command), np.float32)
    video, audio = (float(probe(path)[kind]["start_time"]) for kind in ("video", "audio"))
    return np.argmax(abs(samples) > 0.02) / 8000 + audio - video


@pytest.mark.parametrize("suffix", VIDEO_SUFFIXES)
def test_a_copy_is_h264_with_the_sound_and_colours_of_its_source(plain, tmp_path, suffix):
    source = ffmpeg(plain, "-f lavfi -i sine=d=0.4 -c:v copy -c:a pcm_s16le", tmp_path / "a.mov")
    streams = probe(copy := copied(source, tmp_path / f"copy{suffix}"))
    assert (streams["video"]["codec_name"], streams["video"]["pix_fmt"]) == ("h264", "yuv420p")
    assert streams["audio"]["codec_name"] == ("pcm_s16le" if suffix == ".avi" else "aac")
    for made, original in zip(VideoFile(copy).frames(), VideoFile(plain).frames(), strict=True):
        assert alike(made.picture, original.picture, 3)
        assert made.time == pytest.approx(original.time, abs=0.002)


def test_a_browser_finds_the_index_first(plain):
    assert plain.read_bytes().index(b"moov") < plain.read_bytes().index(b"mdat")


@pytest.mark.parametrize(("picture_from", "sound_from"), [(0, 0), (0, 0.7), (0.5, 0)])
def test_the_sound_stays_in_step(tmp_path, picture_from, sound_from):
    beep = f"-itsoffset {sound_from} -f lavfi -i aevalsrc=sin(3000*t)*gt(t\\,1):d=2"
    clip = counting(tmp_path / "a.mp4", 3)
    options = f"{beep} -c:v copy -c:a flac"
    source = ffmpeg(clip, options, tmp_path / "a.mkv", f"-itsoffset {picture_from}")
    expected = 1 + sound_from - picture_from
    assert sound_starts(copied(source, tmp_path / "b.mp4")) == pytest.approx(expected, abs=0.03)


def test_uneven_times_and_wide_pixels_come_out_true(plain, tmp_path):
    options = "-vf setpts=N*N/25/TB,scale=320:360,setsar=2 -vsync vfr"
    copy = copied(ffmpeg(plain, options, tmp_path / "a.mkv"), tmp_path / "b.mp4")
    assert [each.time for each in VideoFile(copy).frames()] == pytest.approx(
        np.arange(10) ** 2 / 25
    )
    assert (probe(copy)["video"]["width"], probe(copy)["video"]["height"]) == (640, 360)


def test_an_odd_size_grows_and_another_shape_gets_bars(tmp_path):
    wide, tall = np.full((45, 79, 3), 200, np.uint8), np.full((80, 40, 3), 200, np.uint8)
    first, second = VideoFile(write_clip(tmp_path / "a.mp4", [wide, tall])).frames()
    assert first.size == (80, 46) and first.grey.min() > 150
    assert np.count_nonzero(second.grey[20] > 100) == 23


@contextmanager
def room_for(size):
    """Writing past this size fails, as it does on a full disk."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    assert signal.getsignal(signal.SIGXFSZ) is signal.SIG_IGN
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("suffix", VIDEO_SUFFIXES + PHOTO_SUFFIXES)
def test_a_full_disk_fails_loudly_and_keeps_the_old_file(plain, tmp_path, suffix, qapp):
    def write():
        if suffix in VIDEO_SUFFIXES:
            copied(plain, path)
        else:
            save_annotated_photo(path, generated(0), [])

    path = tmp_path / f"copy{suffix}"
    write()
    whole = path.read_bytes()
    for room in (10, len(whole) // 2, len(whole) - 10):
        with pytest.raises(StablefaceError, match="Can't write"), room_for(room):
            write()
        assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == whole
