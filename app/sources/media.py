"""Reading photo and video files, upright and as 8-bit BGR."""

import math
import os
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import Image, ImageOps
from pillow_heif import register_heif_opener

from core.arrays import Picture
from core.errors import StablefaceError
from models.faces.pictures import as_picture

MOST_PIXELS = 250_000_000  # the largest phone cameras have 200 million
MOST_PIXELS_A_FRAME = 40_000_000  # 8K video has 33 million
USUAL_RATE = 30.0
PHOTO_FORMATS = ["JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF", "BMP", "GIF", "PPM", "JPEG2000"]

register_heif_opener()
Image.MAX_IMAGE_PIXELS = MOST_PIXELS // 2  # Pillow warns from this size and refuses from twice it
warnings.filterwarnings("ignore", module=r"PIL\.")


class Unreadable(StablefaceError):
    def __init__(self, path: Path, why: str) -> None:
        super().__init__(f"Can't read {path}: {why}.")


@dataclass(frozen=True)
class Frame:
    picture: Picture
    index: int = 0
    time: float = 0.0  # seconds; never goes back


def for_opencv(path: Path) -> Any:
    """As bytes, because OpenCV crashes on a name that isn't valid UTF-8.

    Absolute, so that FFmpeg takes no part of the name for a protocol.
    """
    return os.fsencode(path.absolute())


def read_photo(path: Path) -> Picture:
    _check_is_file(path)
    try:
        with Image.open(path, formats=PHOTO_FORMATS) as image:
            ImageOps.exif_transpose(image, in_place=True)
            # Pillow would clip 16-bit grey to white rather than scale it.
            scaled = image.point(lambda level: level / 256) if image.mode[0] == "I" else image
            rgb = scaled if scaled.mode == "RGB" else scaled.convert("RGB")
            pixels = np.frombuffer(rgb.tobytes("raw", "BGR"), np.uint8)
            return pixels.reshape(rgb.height, rgb.width, 3)
    except Image.DecompressionBombError as error:
        why = f"it has more than {MOST_PIXELS:,} pixels, which is the limit. Scale it down"
        raise Unreadable(path, why) from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        why = "it is not a photo or video, or is cut short or damaged. Save it again"
        raise Unreadable(path, why) from error


class VideoFile:
    def __init__(self, path: Path) -> None:
        _check_is_file(path)
        self._path = path
        self._capture = cv2.VideoCapture(for_opencv(path), cv2.CAP_FFMPEG)
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        get = self._capture.get
        if get(cv2.CAP_PROP_FRAME_WIDTH) * get(cv2.CAP_PROP_FRAME_HEIGHT) > MOST_PIXELS_A_FRAME:
            why = f"its frames have more than {MOST_PIXELS_A_FRAME:,} pixels. Scale it down"
            raise Unreadable(path, why)
        # Both are only what the file claims.
        rate, count = get(cv2.CAP_PROP_FPS), get(cv2.CAP_PROP_FRAME_COUNT)
        self.rate = rate if 1 <= rate <= 240 else USUAL_RATE
        self.seconds = count / rate if rate > 0 and 0 < count < 1e9 else 0.0

    def frames(self, wanted: Callable[[float], bool] = lambda time: True) -> Iterator[Frame]:
        """In order, once. Frames at times that aren't `wanted` are not converted."""
        index, time, step = 0, -math.inf, 0.0
        try:
            while self._capture.grab():
                stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
                before, time = time, max(0, stamp) if stamp > time else time + 1 / self.rate
                step = time - before if index else 0
                if wanted(time):
                    decoded, picture = self._capture.retrieve()
                    if not decoded:
                        break
                    yield Frame(as_picture(picture), index, time)
                index += 1
        finally:
            self._capture.release()
        if not index:
            why = "it is not a video, or is cut short or damaged. Save it again"
            raise Unreadable(self._path, why)
        # Trimming and longer sound tracks also leave a file a little short of its claim.
        if self.seconds - time - step > max(1, self.seconds / 5):
            why = f"it breaks off after {time:.1f} of {self.seconds:.1f} seconds. Copy it again"
            raise Unreadable(self._path, why)


def _check_is_file(path: Path) -> None:
    if not path.is_file():
        raise Unreadable(path, "there is no such file. Check the path")
    try:
        path.open("rb").close()
    except OSError as error:
        raise Unreadable(path, f"{error.strerror}. Check its permissions") from error
