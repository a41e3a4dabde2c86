"""Reading a video file, or an animation as if it were one."""

import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from stableface.app.sources import decoding, formats
from stableface.app.sources.decoding import READ_ERRORS, Decoder, seconds, start_of, why_too_large
from stableface.app.sources.formats import Unreadable
from stableface.app.sources.photos import animation_frames, animation_timing
from stableface.core.progress import Tell, ignore
from stableface.models.faces.frames import Frame

MOST_PIXELS_FOR_ONE_CORE = 1920 * 1088 // 2  # below this, threads cost more than they save
MOST_FAILED_READS = 100
KEY_FRAME_SECONDS = 10  # how far back to look for one, where the file has no index
_NO_VIDEO = "it is not a video, or is cut short or damaged. Save it again"


class BrokenOff(Unreadable):
    """Raised after all the frames that the file does have."""


class VideoFile:
    """`rate` and `seconds` are only what the file claims. Each frame has its own time."""

    def __init__(self, path: Path, tell: Tell = ignore, rotation: int = 0) -> None:
        """`tell` hears of damage that could be read past."""
        formats.check_readable(path)
        self.path = path
        self._tell = tell
        self._rotation = rotation
        self.is_animation = formats.content_of(path) is formats.Content.ANIMATION
        if self.is_animation:
            self.rate, self.seconds = animation_timing(path)
        else:
            with self._opened() as (container, stream):
                self.rate = decoding.claimed_rate(stream)
                self.seconds = _length(container, stream)

    def frames(self, start: float = 0.0) -> Iterator[Frame]:
        """In order, from the one that is on the screen at `start`."""
        if self.is_animation:
            return _from(start, animation_frames(self.path, self._rotation))
        return _from(start, self._decode(start))

    @contextmanager
    def _opened(self) -> Iterator[tuple[InputContainer, VideoStream]]:
        with ExitStack() as stack:
            try:
                container = stack.enter_context(formats.open_container(self.path))
            except READ_ERRORS as error:
                raise Unreadable(self.path, _NO_VIDEO) from error
            stream = decoding.main_video(container)
            if stream is None and container.streams.audio:
                why = "it has sound, but no picture in a format that Stableface reads. Convert it"
                raise Unreadable(self.path, f"{why} to MP4")
            if stream is None:
                raise Unreadable(self.path, _NO_VIDEO)
            codec = stream.codec_context
            if excess := why_too_large(codec.width, codec.height):
                raise Unreadable(self.path, f"{excess}. Scale it down")
            yield container, stream

    def _decode(self, start: float) -> Iterator[Frame]:
        with self._opened() as (container, stream):
            codec = stream.codec_context
            large = codec.width * codec.height > MOST_PIXELS_FOR_ONE_CORE
            codec.thread_type = "AUTO"
            codec.thread_count = 0 if large else 1
            if start:
                _seek(container, stream, start)
            packets = _Packets(container)
            decoder = Decoder(stream, self._rotation, decoding.clock_may_jump(container))
            frame = None
            for frame in decoder.frames(packets.of(stream)):
                if packets.failed:
                    decoder.note_damage(frame.time)
                yield frame
            claimed = (container.duration or 0) / av.time_base
        if frame is None:
            raise Unreadable(self.path, _NO_VIDEO)
        # A length that was worked out from the bit rate is only rough.
        if claimed - max(packets.reached, frame.time) > max(1, claimed / 5):
            why = f"it breaks off after {frame.time:.1f} of {claimed:.1f} seconds. Copy it again"
            raise BrokenOff(self.path, why)
        if decoder.damaged_at is not None:
            self._tell(f"{self.path} is damaged at {decoder.damaged_at:.1f} s. The rest was read.")


class _Packets:
    """Reads on past damage, and notes how far the file goes: its sound may outlast its picture."""

    def __init__(self, container: InputContainer) -> None:
        self._container = container
        self.reached = 0.0
        self.failed = False

    def of(self, stream: VideoStream) -> Iterator[av.Packet[Any]]:
        for failures in count():
            try:
                for packet in self._container.demux():
                    if packet.pts is not None and packet.stream:
                        end = seconds(packet.pts + (packet.duration or 0), packet.stream)
                        self.reached = max(self.reached, end or 0)
                    if packet.stream is stream and packet.size:
                        yield packet
                break
            except READ_ERRORS:
                self.failed = True
                if failures == MOST_FAILED_READS:
                    break
        yield av.Packet()  # an empty one draws the last frames out of the decoder


def _length(container: InputContainer, stream: VideoStream) -> float:
    """Of the picture. Matroska gives that only as a tag."""
    if tag := re.fullmatch(r"(\d+):(\d+):(\d+(?:\.\d+)?)", stream.metadata.get("DURATION", "")):
        end = 3600 * int(tag[1]) + 60 * int(tag[2]) + float(tag[3])
        return max(0, end - (start_of(stream) or 0))
    return max(0, seconds(stream.duration, stream) or (container.duration or 0) / av.time_base)


def _seek(container: InputContainer, stream: VideoStream, time: float) -> None:
    """To a key frame before `time`. Where that can't be done, reading from the start will do."""
    time -= KEY_FRAME_SECONDS if decoding.clock_may_jump(container) else 0
    if time > 0 and stream.start_time is not None and stream.time_base:
        with suppress(*READ_ERRORS):
            container.seek(stream.start_time + int(time / stream.time_base), stream=stream)


def _from(start: float, frames: Iterable[Frame]) -> Iterator[Frame]:
    earlier = None
    for frame in frames:
        if frame.time < start:
            earlier = frame
            continue
        if earlier and frame.time > start:
            yield earlier
        earlier = None
        yield frame
    if earlier:
        yield earlier
