"""Video as phones, camcorders and browsers save it."""

import os
import shutil
import struct

import numpy as np
import pytest

from stableface.app.sources.decoded import Converter
from stableface.app.sources.decoding import Clock
from stableface.app.sources.videos import BrokenOff, VideoFile
from stableface.models.faces.pictures import grey
from tests.clips import alike, counting, ffmpeg, number
from tests.helpers import generated, save

HDR = "-c:v libx265 -preset ultrafast -x265-params log-level=none -vf " + (
    "zscale=tin=bt709:pin=bt709:min=bt709:t={}:p=bt2020:m=bt2020nc:npl=203,format=yuv420p10le"
)
ENCODINGS = {
    "h264.MP4": "-c:v libx264",
    "10 bit.mov": "-c:v libx265 -preset ultrafast -pix_fmt yuv420p10le -x265-params log-level=none",
    "h264: sound.mkv": "-f lavfi -i sine=d=0.4 -c:v libx264",
    "longer sound.mkv": "-f lavfi -i sine=d=9 -c:v copy -c:a flac",
    "vp8.webm": "-c:v libvpx -b:v 2M -cpu-used 8",
    "vp9.webm": "-c:v libvpx-vp9 -cpu-used 8 -deadline realtime -b:v 2M -live 1",
    "av1.webm": "-c:v libaom-av1 -cpu-used 8 -usage realtime",
    "mjpeg.avi": "-c:v mjpeg -q:v 3",
    "raw.h264": "-c:v copy",
    "odd matrix.mp4": "-c:v libx264 -colorspace bt2020c",
    "late start.mp4": "-c:v libx264 -output_ts_offset 50",
    "interlaced.MTS": "-vf setfield=tff -flags +ildct+ilme -q:v 3 -f mpegts",
    "wide pixels.mp4": "-vf scale=320:360,setsar=2",
    "narrow pixels.mkv": "-vf scale=800:360,setsar=0.8",
}


def frames_of(path):
    return list(VideoFile(path, pytest.fail).frames())


@pytest.mark.parametrize("name", ENCODINGS)
def test_video_in_every_form_gives_the_plain_pictures(plain, tmp_path, name):
    frames = frames_of(ffmpeg(plain, ENCODINGS[name], tmp_path / name))
    assert [frame.time for frame in frames] == pytest.approx(np.arange(10) / 25, abs=0.002)
    for frame, original in zip(frames, frames_of(plain), strict=True):
        assert frame.size == (640, 360) and alike(frame.picture, original.picture, 5)
        assert np.corrcoef(frame.grey.ravel(), grey(frame.picture).ravel())[0, 1] > 0.99


@pytest.mark.parametrize("curve", ["arib-std-b67", "smpte2084"])
def test_hdr_keeps_the_contrast_of_the_plain_picture(plain, tmp_path, curve):
    frame = frames_of(ffmpeg(plain, HDR.format(curve), tmp_path / "hdr.mov"))[0]
    assert grey(frame.picture).std() > 0.75 * grey(frames_of(plain)[0].picture).std()


def test_fields_of_two_moments_leave_no_comb(tmp_path):
    woven = "-vf tinterlace=interleave_top,setfield=tff -flags +ildct+ilme -q:v 1"
    flicker = "color=s=64x48:r=50:d=0.2,geq=lum=40+150*gt(sin(N*PI+1)\\,0):cb=128:cr=128"
    for frame in frames_of(ffmpeg(flicker, woven, tmp_path / "a.ts", "-f lavfi")):
        assert frame.picture.std() < 3 and frame.grey.std() < 3


@pytest.mark.parametrize(
    ("matrix", "turn"),
    [
        ((0, -1, 1, 0), "transpose=clock"),
        ((-1, 0, 0, -1), "hflip,vflip"),
        ((0, 1, -1, 0), "transpose=cclock"),
        ((-1, 0, 0, 1), "hflip"),
        ((1, 0, 0, -1), "vflip"),
        ((0, 1, 1, 0), "transpose=cclock_flip"),
        ((0, -1, -1, 0), "transpose=clock_flip"),
    ],
)
def test_video_tagged_as_turned_or_mirrored_is_upright(plain, tmp_path, matrix, turn):
    """The tag is the track header's matrix, written here because ffmpeg's option keeps changing."""
    path = ffmpeg(plain, f"-vf {turn} -frames:v 1", tmp_path / "turned.mp4")
    content = bytearray(path.read_bytes())
    (a, b, c, d) = (each << 16 for each in matrix)
    struct.pack_into(">5i", content, content.rindex(b"tkhd") + 44, a, b, 0, c, d)
    path.write_bytes(content)
    (frame,) = frames_of(path)
    original = frames_of(plain)[0]
    assert frame.size == (640, 360)
    assert alike(frame.picture, original.picture) and alike(frame.grey, original.grey)


def test_a_shape_that_changes_midway_is_followed(tmp_path):
    parts = [counting(tmp_path / f"{size}.ts", 0.4, f"-s {size}") for size in ("64x48", "48x80")]
    joined = tmp_path / "joined.ts"
    joined.write_bytes(b"".join(part.read_bytes() for part in parts))
    frames = list(VideoFile(joined).frames())
    assert frames[0].picture.shape[0] == 48 and frames[-1].picture.shape[0] == 80
    assert frames[-1].size == (107, 80)  # ffmpeg kept the picture's shape by widening its pixels
    assert min(np.diff([frame.time for frame in frames])) > 0


def test_the_main_video_is_read_and_not_its_thumbnail(plain, tmp_path):
    cover = save(tmp_path / "cover.jpg", generated())
    options = f"-i {plain} -map 0 -map 1 -c:v:0 copy -c:v:1 wmv2 -q:v 3"
    frames = frames_of(ffmpeg(cover, options, tmp_path / "a.wmv"))
    assert len(frames) == 10 and alike(frames[0].picture, frames_of(plain)[0].picture)


def test_a_name_in_an_old_encoding_or_like_a_protocol(plain, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in (os.fsdecode("café.mp4".encode("latin-1")), "concat:a.mp4", "100%d.mp4"):
        assert len(frames_of(shutil.copy(plain, type(plain)(name)))) == 10


def test_a_title_in_an_old_encoding(plain, tmp_path):
    path = ffmpeg(plain, "-c copy -metadata title=cafXX", tmp_path / "a.mkv")
    path.write_bytes(path.read_bytes().replace(b"cafXX", b"caf\xe9\xff"))
    assert len(frames_of(path)) == 10


def test_a_variable_rate_keeps_its_times(plain, tmp_path):
    uneven = ffmpeg(plain, "-vf setpts=N*N/25/TB -vsync vfr", tmp_path / "uneven.mkv")
    times = [frame.time for frame in frames_of(uneven)]
    assert times == pytest.approx(np.arange(10) ** 2 / 25, abs=0.002)


@pytest.mark.parametrize(
    ("stamps", "times"),
    [
        ([None, None, None], [0, 1, 2]),
        ([7, 8, 8, 10], [0, 1, 1.5, 3]),
        ([50, 51, 0, 1], [0, 1, 2, 3]),
        ([0, 1, 900, 901], [0, 1, 2, 3]),
    ],
)
def test_times_go_forward_whatever_the_stamps(stamps, times):
    clock = Clock(None, step=1, longest_gap=10)
    assert [clock.time(stamp) for stamp in stamps] == times


def test_a_hole_is_read_past_and_mentioned(tmp_path):
    options = "-g 10 -movflags +faststart -pix_fmt yuv420p"
    path = ffmpeg("testsrc2=s=160x120:d=4", options, tmp_path / "hole.mp4", "-f lavfi")
    content = bytearray(path.read_bytes())
    said = []
    content[len(content) // 2 : len(content) // 2 + 2048] = bytes(2048)
    path.write_bytes(content)
    frames = list(VideoFile(path, said.append).frames())
    assert len(frames) > 85 and frames[-1].time == pytest.approx(3.96)
    assert len(said) == 1 and "hole.mp4 is damaged" in said[0]


def test_a_video_that_breaks_off_gives_what_it_has_and_says_so(tmp_path):
    path = ffmpeg("testsrc2=s=160x120:d=4", "", tmp_path / "cut.mkv", "-f lavfi")
    seen = []
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(BrokenOff, match=r"cut.mkv: it breaks off after [12]\.\d of 4.0"):
        seen.extend(VideoFile(path).frames())
    assert len(seen) > 25


@pytest.mark.parametrize("kind", ["mp4", "mkv", "ts", "h264"])
def test_reading_starts_with_the_frame_that_is_on_the_screen(tmp_path, kind):
    file = VideoFile(counting(tmp_path / f"a.{kind}", 4))
    assert [number(next(file.frames(time))) for time in (0, 1.5, 3.03, 60)] == [0, 37, 75, 99]


def test_only_a_picture_that_is_asked_for_is_converted(plain, monkeypatch):
    converted = []
    convert = Converter.bgr
    monkeypatch.setattr(Converter, "bgr", lambda *given: converted.append(1) or convert(*given))
    frames = frames_of(plain)
    for frame in frames:
        assert frame.size == (640, 360) and frame.grey.shape == (360, 640)
    assert not converted
    assert frames[0].picture is frames[0].picture and len(converted) == 1
