"""The frames of whatever FFmpeg has opened, a file or a stream, each with its true time."""

import math
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition
from av.video.stream import VideoStream

from stableface.app.sources.decoded import Converter, DecodedFrame, Display
from stableface.models.faces.frames import Frame

MOST_PIXELS_A_FRAME = 40_000_000  # 8K video has 33 million
USUAL_RATE = 30.0
LONGEST_GAP = 10.0  # where the clock may jump, a longer gap is such a jump
DECODER_DELAY = 0.1  # AVI's first frame can be stamped this much after its stream's start
READ_ERRORS = av.FFmpegError, OSError  # PyAV passes on those of a file object as they are
_TEXT_CODECS = {"ansi", "bintext", "idf", "xbin"}  # FFmpeg would play a page of notes as a video
# A stream's format is known only once it is open, so it gets the options of every format.
warnings.filterwarnings("ignore", "The demuxer did not use these options", module=__name__)


def open_input(target: Any, options: dict[str, str], **how: Any) -> InputContainer:
    """A URL or a file object."""
    container: InputContainer = av.open(target, "r", container_options=options, **how)
    return container


def main_video(container: InputContainer) -> VideoStream | None:
    """Not a cover or a thumbnail."""
    best = container.streams.best("video")
    if not isinstance(best, VideoStream) or best.disposition & Disposition.attached_pic:
        return None
    return best if best.codec_context and best.codec_context.name not in _TEXT_CODECS else None


def why_too_large(width: int, height: int) -> str | None:
    if width * height > MOST_PIXELS_A_FRAME:
        return f"its frames have more than {MOST_PIXELS_A_FRAME:,} pixels, which is the limit"
    return None


def claimed_rate(stream: VideoStream) -> float:
    rate = float(stream.guessed_rate or 0)
    return rate if 0 < rate <= 240 else USUAL_RATE


def clock_may_jump(container: InputContainer) -> bool:
    return has_flag(container, av.format.Flags.ts_discont)


def has_flag(container: InputContainer, flag: av.format.Flags) -> bool:
    return flag in av.format.Flags(container.format.flags)


class Clock:
    """Turns timestamps, which may be missing, repeat or start over, into times that go forward."""

    def __init__(self, origin: float | None, step: float, longest_gap: float = math.inf) -> None:
        self._origin = origin
        self._step = step
        self._longest_gap = longest_gap
        self._last: float | None = None

    def time(self, stamp: float | None) -> float:
        expected = 0.0 if self._last is None else self._last + self._step
        time = expected
        if stamp is not None:
            if self._origin is None:
                self._origin = stamp
            time = stamp - self._origin
            if self._last is None:
                if time < DECODER_DELAY:
                    self._origin = stamp
                    time = 0.0
            elif not -1 < time - self._last < self._longest_gap:
                self._origin = stamp - expected
                time = expected
            elif time <= self._last:
                time = self._last + self._step / 2  # a short step, for the stamps to catch up
        self._last = time
        return time


class Decoder:
    def __init__(self, stream: VideoStream, rotation: int, may_jump: bool) -> None:
        self.damaged_at: float | None = None  # the time of the first frame that was spoiled
        self._stream = stream
        self._rotation = rotation
        self._converter = Converter()
        self._first_stretch = stream.codec_context.sample_aspect_ratio
        stream.codec_context.options = {"max_pixels": str(MOST_PIXELS_A_FRAME)}
        self._clock = Clock(
            start_of(stream),
            1 / claimed_rate(stream),
            LONGEST_GAP if may_jump else math.inf,
        )

    def frames(self, packets: Iterable[av.Packet[Any]]) -> Iterator[Frame]:
        """Goes on past damage."""
        index = 0
        time = 0.0
        pose: Display | None = None
        for packet in packets:
            try:
                decoded = self._stream.decode(packet)
            except av.FFmpegError:
                self.note_damage(time)
                continue
            for raw in decoded:
                time = self._clock.time(seconds(raw.pts, self._stream))
                if raw.is_corrupt or packet.is_corrupt:
                    self.note_damage(time)
                pose = pose or display_of(raw, self._rotation)
                display = replace(pose, stretch=self._stretch())
                yield DecodedFrame(raw, display, self._converter, index, time)
                index += 1

    def note_damage(self, time: float) -> None:
        if self.damaged_at is None:
            self.damaged_at = time

    def _stretch(self) -> float:
        """The container has the last word, unless the pictures change their shape on the way."""
        now = self._stream.codec_context.sample_aspect_ratio
        stretch = self._stream.sample_aspect_ratio if now == self._first_stretch else now
        return float(stretch) if stretch and 1 / 4 <= stretch <= 4 else 1.0


def seconds(ticks: int | None, stream: av.stream.Stream) -> float | None:
    base = stream.time_base
    return None if ticks is None or not base else ticks * base.numerator / base.denominator


def start_of(stream: av.stream.Stream) -> float | None:
    return seconds(stream.start_time, stream)


def display_of(raw: av.VideoFrame, rotation: int) -> Display:
    """By the video's display matrix, and then by the user's own `rotation`."""
    tag = raw.side_data.get("DISPLAYMATRIX")
    if tag is None:
        return Display(rotation=rotation)
    matrix = np.frombuffer(bytes(tag), np.int32).reshape(3, 3)
    mirrored = bool(np.linalg.det(matrix[:2, :2]) < 0)
    clockwise = 90 * round(-raw.rotation / 90) + 180 * mirrored
    return Display(mirrored=mirrored, rotation=(clockwise + rotation) % 360)
