"""Carrying a video's sound over to its copy, in step with the picture."""

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

import av
import numpy as np
from av.audio.stream import AudioStream
from av.container import InputContainer, OutputContainer

from stableface.app.sources.decoding import READ_ERRORS, main_video, start_of
from stableface.core.arrays import Floats, floats

RATE = 48_000
JITTER = RATE // 25  # samples
LONGEST_GAP = RATE * 60  # a longer one is a clock that has jumped


def main_sound(container: InputContainer) -> AudioStream | None:
    best = container.streams.best("audio")
    return best if isinstance(best, AudioStream) and best.codec_context else None


class SoundCopy:
    def __init__(self, track: AudioStream, output: OutputContainer) -> None:
        self._output = output
        self._pieces = _in_step(track)
        self._written = 0
        if output.format.name == "avi":  # which can't allow for AAC's delay
            self._stream = output.add_stream("pcm_s16le", RATE, layout="stereo")
        else:
            self._stream = output.add_stream("aac", RATE, layout="stereo")

    def copy(self, until: float) -> None:
        while self._written < until * RATE and (piece := next(self._pieces, None)) is not None:
            frame = av.AudioFrame.from_ndarray(piece, "fltp", "stereo")
            frame.rate = RATE
            frame.pts = self._written
            frame.time_base = Fraction(1, RATE)
            self._written += frame.samples
            self._output.mux(self._stream.encode(frame))

    def finish(self) -> None:
        self.copy(until=math.inf)
        self._output.mux(self._stream.encode(None))


def _in_step(track: AudioStream) -> Iterator[Floats]:
    """Without a break from the first picture on: gaps and damage become silence."""
    assert isinstance(track.container, InputContainer)
    video = main_video(track.container)
    origin = (video and start_of(video)) or 0
    made = 0
    for time, piece in _decoded(track.container, track):
        late = 0 if time is None else round((time - origin) * RATE) - made
        if late < 0 and not made:
            piece = piece[:, -late:]
        elif (JITTER if made else 0) < late < LONGEST_GAP:
            piece = np.pad(piece, ((0, 0), (late, 0)))
        if piece.size:
            made += piece.shape[1]
            yield floats(piece)


def _decoded(source: InputContainer, track: AudioStream) -> Iterator[tuple[float | None, Floats]]:
    """Pieces of (2, samples), with their times. A broadcast may change its channels on the way."""
    resampler = av.AudioResampler()
    last_form = None
    with suppress(*READ_ERRORS):
        for packet in source.demux(track):
            with suppress(av.FFmpegError):
                for frame in packet.decode():
                    if (form := (frame.format.name, frame.layout.name, frame.rate)) != last_form:
                        resampler = av.AudioResampler("fltp", "stereo", RATE)
                        last_form = form
                    for piece in resampler.resample(frame):
                        yield piece.time, floats(piece.to_ndarray())
