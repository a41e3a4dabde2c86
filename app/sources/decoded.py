"""From a frame as FFmpeg decodes it to the picture that a player would show."""

import threading
from dataclasses import dataclass

import av
import cv2
import numpy as np
from av.video.reformatter import Colorspace, ColorTrc, VideoReformatter

from stableface.app.sources.hdr import toned_down
from stableface.core.arrays import Picture
from stableface.models.faces.frames import Frame
from stableface.models.faces.pictures import as_picture, turned

# Formats whose first plane is the grey picture, a byte a pixel.
_GREY_FIRST = {"gray", "nv12"} | {f"yuv{j}{n}p" for j in ("", "j") for n in (411, 420, 422, 444)}
# FFmpeg refuses to convert from other colour matrices, which cameras also name by mistake.
_CONVERTIBLE = {0, 1, 2, 4, 5, 6, 7, 9}
_NOT_YET = np.empty((0, 0, 3), np.uint8)


@dataclass(frozen=True)
class Display:
    """What a video asks of its player, in this order."""

    stretch: float = 1.0  # a pixel's width over its height
    mirrored: bool = False
    rotation: int = 0  # clockwise


class Converter:
    """One for a video, because setting it up costs more than a frame. For any thread."""

    def __init__(self) -> None:
        self._reformatter = VideoReformatter()
        self._lock = threading.Lock()

    def bgr(self, raw: av.VideoFrame) -> Picture:
        with self._lock:
            matrix = None if raw.colorspace in _CONVERTIBLE else Colorspace.ITU709
            converted = self._reformatter.reformat(
                raw, format="bgr24", src_colorspace=matrix, dst_colorspace=matrix, threads=1
            )
            is_hdr10 = raw.color_trc == ColorTrc.SMPTE2084  # converting hides the tag meanwhile
        picture = np.ascontiguousarray(converted.to_ndarray(), np.uint8)
        return toned_down(picture) if is_hdr10 else picture


class DecodedFrame(Frame):
    def __init__(
        self, raw: av.VideoFrame, display: Display, converter: Converter, index: int, time: float
    ) -> None:
        super().__init__(_NOT_YET, index, time)
        self._raw = raw
        self._display = display
        self._converter = converter
        self._unturned = max(1, round(raw.width * display.stretch)), raw.height

    @property
    def size(self) -> tuple[int, int]:
        width, height = self._unturned
        return (height, width) if self._display.rotation % 180 else (width, height)

    @property
    def picture(self) -> Picture:
        if self._picture is _NOT_YET:
            self._picture = self._displayed(self._converter.bgr(self._raw))
        return self._picture

    @property
    def at_hand(self) -> Picture:
        return self.grey

    def _make_grey(self) -> Picture:
        plane = self._raw.planes[0]
        if self._raw.format.name not in _GREY_FIRST or plane.line_size < 0:
            return super()._make_grey()
        rows = np.asarray(plane, np.uint8).reshape(plane.height, plane.line_size)
        rows.flags.writeable = False  # the decoder builds later frames on it
        return self._displayed(rows[:, : plane.width])

    def _displayed(self, picture: Picture) -> Picture:
        if self._raw.interlaced_frame:  # its two fields show different moments, so take one
            picture = picture[::2]
        if picture.shape[1::-1] != self._unturned:
            picture = as_picture(cv2.resize(picture, self._unturned))
        if self._display.mirrored:
            picture = as_picture(cv2.flip(picture, 1))
        return turned(picture, self._display.rotation)
