import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stableface.app.sources import motion_jpeg
from stableface.app.sources.motion_jpeg import JpegDecoder, frames_of, jpegs_in
from tests.clips import alike
from tests.helpers import generated


def encoded(picture, *options):
    return cv2.imencode(".jpg", picture, options)[1].tobytes()


def with_thumbnail(jpeg):
    body = b"Exif\0\0" + encoded(NOISE[:8, :8])
    return jpeg[:2] + b"\xff\xe1" + (len(body) + 2).to_bytes(2) + body + jpeg[2:]


NOISE = np.random.default_rng(0).integers(0, 256, (24, 40, 3), np.uint8)
JPEGS = [
    encoded(NOISE),
    with_thumbnail(encoded(NOISE)),
    encoded(NOISE, cv2.IMWRITE_JPEG_PROGRESSIVE, 1),
    encoded(NOISE, cv2.IMWRITE_JPEG_RST_INTERVAL, 1),
]
HEAD = b"Content-Type: image/jpeg\r\nContent-Length: 17\r\n\r\n"  # whose length is wrong


@pytest.mark.parametrize(
    "part",
    [
        b"--b\r\n" + HEAD + b"%b\r\n",
        HEAD + b"%b\r\n--b\r\n",
        b"--b\n\n%b\n",
        b"%b",
        b"%b\0\xff\xff",
    ],
    ids=["plain", "no first boundary", "bare", "no parts", "padded"],
)
@given(size=st.integers(1, 3000))
def test_pictures_are_found_whatever_is_between_them_and_however_they_arrive(part, size):
    stream = b"".join(part % jpeg for jpeg in JPEGS)
    chunks = (stream[at : at + size] for at in range(0, len(stream), size))
    assert list(jpegs_in(chunks)) == [(jpeg, (40, 24)) for jpeg in JPEGS]


def test_a_picture_does_not_wait_for_the_next():
    chunks = iter(JPEGS)
    assert next(jpegs_in(chunks)).data == JPEGS[0] and next(chunks) is JPEGS[1]


def test_a_picture_without_its_end_is_read_and_one_without_its_start_is_not():
    found = jpegs_in([JPEGS[0][300:], JPEGS[0][:-2], JPEGS[2]])
    assert [each.data for each in found] == [JPEGS[0], JPEGS[2]]


def test_a_picture_that_never_ends_is_dropped(monkeypatch):
    monkeypatch.setattr(motion_jpeg, "MOST_BYTES", 5000)
    found = jpegs_in([JPEGS[0][:-2], bytes(5000), JPEGS[2]])
    assert [each.data for each in found] == [JPEGS[2]]


def test_only_the_frames_that_are_looked_at_are_decoded(monkeypatch):
    decoded = []
    decode = JpegDecoder.decode
    monkeypatch.setattr(JpegDecoder, "decode", lambda *given: decoded.append(1) or decode(*given))
    *_, last = frames_of(jpegs_in([encoded(generated(0))] * 10), rotation=90)
    assert last.size == (360, 640) and len(decoded) == 1
    assert alike(last.picture, np.rot90(generated(0), -1).copy())
    assert last.grey.shape == (640, 360) and len(decoded) == 2


def test_a_frame_that_cannot_be_decoded_is_black():
    spoiled = JPEGS[0].replace(b"\xff\xc0\x00\x11\x08", b"\xff\xc0\x00\x11\x63")  # 99 bits deep
    assert not list(frames_of(jpegs_in([spoiled]), 0))
    _, frame = frames_of(jpegs_in([JPEGS[0], spoiled]), 0)
    assert frame.picture.shape == NOISE.shape and not frame.picture.any()
