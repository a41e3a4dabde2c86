"""Reading photos and animations, upright and as 8-bit BGR."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from app.sources.formats import (
    DAMAGED,
    MOST_PIXELS,
    PHOTO_FORMATS,
    PILLOW_ERRORS,
    Unreadable,
    check_readable,
    pages_of,
    why_unreadable,
)
from app.sources.frames import Frame, turned
from core.arrays import Picture
from models.faces.pictures import as_picture

PAGE_SECONDS = 1.0
HURRIED_SECONDS = 0.1  # what browsers give a picture of an animation that asks for no time
_END_OF_JPEG = b"\xff\xd9"
_UNFILLED = 128  # the grey that a JPEG's decoder leaves where the data ran out


def read_photo(path: Path, tell: Callable[[str], None] = lambda message: None) -> Picture:
    """`tell` hears of damage that could be read past."""
    with _opened(path) as image:
        image.seek(pages_of(image)[0])
        try:
            return _upright(image)
        except OSError:
            if image.format not in ("JPEG", "MPO"):
                raise
        with Image.open(io.BytesIO(path.read_bytes() + _END_OF_JPEG)) as mended:
            picture = _upright(mended)
        if (picture == _UNFILLED).mean() > 0.5:
            raise EOFError
    tell(f"{path} is damaged: its end is missing. The rest was read.")
    return picture


def animation_timing(path: Path) -> tuple[float, float]:
    """Pictures a second and seconds in all, if each is shown as long as the first."""
    with _opened(path) as image:
        pages = pages_of(image)
        image.seek(pages[0])
        image.load()
        return 1 / _shown_for(image), len(pages) * _shown_for(image)


def animation_frames(path: Path, rotation: int = 0) -> Iterator[Frame]:
    with _opened(path) as image:
        time = 0.0
        for index, page in enumerate(pages_of(image)):
            image.seek(page)
            yield Frame(turned(_upright(image.copy()), rotation), index, time)
            time += _shown_for(image)


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    check_readable(path)
    try:
        with Image.open(path, formats=PHOTO_FORMATS) as image:
            yield image
    except Image.DecompressionBombError as error:
        why = f"it has more than {MOST_PIXELS:,} pixels, which is the limit. Scale it down"
        raise Unreadable(path, why) from error
    except UnidentifiedImageError as error:
        raise why_unreadable(path) from error
    except PILLOW_ERRORS as error:
        raise Unreadable(path, DAMAGED) from error


def _shown_for(image: Image.Image) -> float:
    if image.format == "TIFF":
        return PAGE_SECONDS
    milliseconds = float(image.info.get("duration", 0))
    return milliseconds / 1000 if milliseconds > 10 else HURRIED_SECONDS


def _upright(image: Image.Image) -> Picture:
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode[0] in "IF":  # Pillow would clip such grey to white rather than scale it
        levels = np.nan_to_num(np.asarray(image, np.float32))
        white = next((top for top in (1, 255, 65_535) if levels.max() <= top), levels.max())
        scaled = as_picture(np.clip(levels * (255 / white) + 0.5, 0, 255))
        return as_picture(cv2.cvtColor(scaled, cv2.COLOR_GRAY2BGR))
    rgb = image if image.mode == "RGB" else image.convert("RGB")
    return np.frombuffer(rgb.tobytes("raw", "BGR"), np.uint8).reshape(rgb.height, rgb.width, 3)
