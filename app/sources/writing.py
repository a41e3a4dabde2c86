"""Writing photos, and video as H.264 with AAC sound, which every browser plays."""

import io
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np
from av.container import InputContainer, OutputContainer
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter
from PIL import Image

from stableface.app.sources.formats import open_container
from stableface.app.sources.sound import SoundCopy, main_sound
from stableface.core.arrays import Picture
from stableface.core.errors import StablefaceError
from stableface.models.faces.pictures import as_picture
from stableface.models.folders import replacing

CONTAINERS = {".mp4": "mp4", ".mov": "mov", ".mkv": "matroska", ".avi": "avi"}
PHOTO_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff")
TICK = Fraction(1, 90_000)
ENCODING = {"preset": "veryfast", "crf": "20"}
_BT709 = 1  # FFmpeg's number for its matrix, primaries and transfer alike


class VideoWriter:
    def __init__(self, output: OutputContainer, rate: float, source: InputContainer | None) -> None:
        """`source` gives the sound."""
        self._output = output
        self._reformatter = VideoReformatter()
        self._last_tick = -1
        usual = Fraction(rate).limit_denominator(1001)
        self._stream = output.add_stream("h264", usual, ENCODING, pix_fmt="yuv420p")
        # AVI has no timestamps: each frame has its place in an even beat.
        self._tick = 1 / usual if output.format.name == "avi" else TICK
        self._frame_ticks = max(1, round(1 / usual / self._tick))
        codec = self._stream.codec_context
        codec.time_base = self._tick
        codec.max_b_frames = 0  # with them, uneven times come out with a wrong length
        codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
        codec.color_range = ColorRange.MPEG
        track = main_sound(source) if source else None
        self._sound = SoundCopy(track, output) if track else None

    def add(self, picture: Picture, time: float) -> None:
        codec = self._stream.codec_context
        tick = round(time / self._tick)
        if self._last_tick < 0:
            codec.height, codec.width = (side + side % 2 for side in picture.shape[:2])
        elif tick <= self._last_tick:
            return
        fitted = _fitted(picture, codec.width, codec.height)
        frame = self._reformatter.reformat(
            av.VideoFrame.from_numpy_buffer(np.ascontiguousarray(fitted), "bgr24"),
            format="yuv420p",
            dst_colorspace=Colorspace.ITU709,
            dst_color_range=ColorRange.MPEG,
            threads=1,
        )
        frame.pts = tick
        frame.time_base = self._tick
        self._last_tick = tick
        self._encode(frame)
        if self._sound:
            self._sound.copy(until=time)

    def finish(self) -> None:
        if self._last_tick < 0:
            raise StablefaceError("No picture came, so no video was written. Check the source.")
        self._encode(None)
        if self._sound:
            self._sound.finish()

    def _encode(self, frame: av.VideoFrame | None) -> None:
        for packet in self._stream.encode(frame):
            packet.duration = self._frame_ticks  # counts only for the last
            self._output.mux(packet)


@contextmanager
def writing_video(path: Path, rate: float, sound_from: Path | None = None) -> Iterator[VideoWriter]:
    """The file appears only once it is whole."""
    with replacing(path) as scratch, ExitStack() as stack:
        kind = CONTAINERS[path.suffix.lower()]
        options = {"movflags": "faststart"} if kind in ("mp4", "mov") else {}
        output = av.open(f"file:{scratch}", "w", kind, container_options=options)
        try:
            source = stack.enter_context(open_container(sound_from)) if sound_from else None
            writer = VideoWriter(output, rate, source)
            yield writer
            writer.finish()
        except BaseException:
            with suppress(av.FFmpegError):  # the first error is the one to report
                output.close()
            raise
        output.close()


def write_clip(path: Path, pictures: Iterable[Picture], rate: float = 25) -> Path:
    with writing_video(path, rate) as video:
        for index, picture in enumerate(pictures):
            video.add(picture, index / rate)
    return path


def _fitted(picture: Picture, width: int, height: int) -> Picture:
    """A picture of another shape gets black bars. An odd side, which H.264 can't have, grows."""
    rows, columns = picture.shape[:2]
    if (columns, rows) == (width, height):
        return picture
    if (columns + columns % 2, rows + rows % 2) == (width, height):
        return np.pad(picture, ((0, rows % 2), (0, columns % 2), (0, 0)), "edge")
    scale = min(width / columns, height / rows)
    columns, rows = max(1, round(columns * scale)), max(1, round(rows * scale))
    left, top = (width - columns) // 2, (height - rows) // 2
    fitted = np.zeros((height, width, 3), np.uint8)
    fitted[top : top + rows, left : left + columns] = as_picture(
        cv2.resize(picture, (columns, rows))
    )
    return fitted


def save_photo(path: Path, picture: Picture) -> None:
    if (suffix := path.suffix.lower()) not in PHOTO_SUFFIXES:
        raise StablefaceError(f"Can't save a picture as {path}. Use {', '.join(PHOTO_SUFFIXES)}.")
    # Through memory, because Pillow's encoders can miss a short write to a full disk.
    encoded = io.BytesIO()
    kind = Image.registered_extensions()[suffix]
    options = {"quality": 92} if kind in ("JPEG", "WEBP") else {}
    Image.fromarray(picture[..., ::-1]).save(encoded, kind, **options)
    with replacing(path) as scratch:
        scratch.write_bytes(encoded.getbuffer())
