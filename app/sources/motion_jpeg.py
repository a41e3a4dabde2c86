"""Motion JPEG, read by the pictures' own markers.

Cameras get the boundaries and lengths between them wrong in many ways. And FFmpeg's parser holds
each picture back until the next begins, which on a slow camera is seconds later.
"""

import re
import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

import av
import numpy as np

from stableface.app.sources import decoding
from stableface.app.sources.decoded import Converter, DecodedFrame
from stableface.core.arrays import Picture
from stableface.models.faces.frames import Frame

MOST_BYTES = 64_000_000  # of one picture
START, END, SCAN = 0xD8, 0xD9, 0xDA
SIZED = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}  # the segments that give a picture's size
_MARKER = re.compile(rb"\xff[\xc0-\xcf\xd8-\xfe]")  # no other byte pair ends a scan
_HEAD = 9  # bytes of a segment: its marker and length, and any depth, height and width


class Jpeg(NamedTuple):
    data: bytes
    size: tuple[int, int]


def jpegs_in(chunks: Iterable[bytes]) -> Iterator[Jpeg]:
    """Each as soon as its last byte has come. Segments are skipped whole, thumbnails and all."""
    data = bytearray()  # from the start of a picture, if one has begun
    at = 0
    begun = scanned = False
    size = 0, 0
    for chunk in chunks:
        data += chunk
        while marker := _MARKER.search(data, at):
            at = marker.start()
            code = data[at + 1]
            if code in (START, END):
                if scanned and all(size):  # some cameras leave the end out
                    yield Jpeg(bytes(data[:at]) + bytes([0xFF, END]), size)
                del data[:at]
                at = 2
                begun = code == START
                scanned = False
                size = 0, 0
            elif not begun:
                at += 2
            elif len(head := data[at : at + _HEAD]) == _HEAD:
                if code in SIZED:
                    size = int.from_bytes(head[7:9]), int.from_bytes(head[5:7])
                scanned |= code == SCAN
                at += 2 + int.from_bytes(head[2:4])
            else:
                break
        else:
            at = max(at, len(data) - 1)
        if not begun or len(data) > MOST_BYTES:
            del data[:-1]
            at = 0
            begun = scanned = False


class JpegDecoder:
    """One for a connection, for any thread."""

    def __init__(self, rotation: int) -> None:
        self._rotation = rotation
        self._codec = av.CodecContext.create("mjpeg", "r")
        self._codec.thread_count = 1
        self._codec.options = {"max_pixels": str(decoding.MOST_PIXELS_A_FRAME)}
        self._converter = Converter()
        self._lock = threading.Lock()

    def decode(self, jpeg: Jpeg) -> Frame | None:
        with self._lock, suppress(av.FFmpegError):
            for raw in self._codec.decode(av.Packet(jpeg.data)):
                display = decoding.display_of(raw, self._rotation)
                return DecodedFrame(raw, display, self._converter, 0, 0)
        return None


class JpegFrame(Frame):
    """It is decoded only if it is looked at, so a busy computer pays nothing for those it skips."""

    def __init__(self, jpeg: Jpeg, decoder: JpegDecoder, size: tuple[int, int]) -> None:
        """`size` is that of the decoded picture, as it is shown."""
        super().__init__(np.broadcast_to(np.uint8(0), (size[1], size[0], 3)))
        self._jpeg = jpeg
        self._decoder = decoder
        self._frame: Frame | None = None
        self._lock = threading.Lock()

    @property
    def picture(self) -> Picture:
        return self.decode().picture

    @property
    def at_hand(self) -> Picture:
        return self.grey

    def _make_grey(self) -> Picture:
        return self.decode().grey

    def decode(self) -> Frame:
        """Once, whichever threads ask. One that is too damaged is black."""
        with self._lock:
            if self._frame is None:
                self._frame = self._decoder.decode(self._jpeg) or Frame(self._picture.copy())
            return self._frame


def frames_of(jpegs: Iterable[Jpeg], rotation: int) -> Iterator[Frame]:
    """The first of each size is decoded at once, which shows that they can be."""
    decoder = JpegDecoder(rotation)
    stored = shown = 0, 0
    for jpeg in jpegs:
        if jpeg.size == stored:
            yield JpegFrame(jpeg, decoder, shown)
        elif frame := decoder.decode(jpeg):
            stored = jpeg.size
            shown = frame.size
            yield frame
