"""Reading photos and animations, upright and as 8-bit BGR."""

import io
import math
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from stableface.app.sources import formats
from stableface.app.sources.decoding import why_too_large
from stableface.app.sources.formats import Unreadable, pages_of
from stableface.app.sources.kinds import Photo
from stableface.core.arrays import Picture
from stableface.core.progress import Tell, ignore
from stableface.models.faces.frames import Frame
from stableface.models.faces.pictures import as_picture, turned

MOST_PIXELS_KEPT = 64_000_000  # a larger photo is halved, as working on it takes 15 bytes a pixel
PAGE_SECONDS = 1.0
HURRIED_SECONDS = 0.1  # what browsers give a picture of an animation that asks for no time
_END_OF_JPEG = b"\xff\xd9"
_UNFILLED = 128  # the grey that a JPEG's decoder leaves where the data ran out
_one_huge_photo = threading.Lock()


class OpenedPhoto(NamedTuple):
    picture: Picture
    size: tuple[int, int]  # the photo's own width and height, which the picture may have half of


def read_photo(path: Path, tell: Tell = ignore) -> Picture:
    return open_photo(Photo(str(path)), tell).picture


def open_photo(source: Photo, tell: Tell) -> OpenedPhoto:
    """`tell` hears of damage that could be read past."""
    if source.array is not None:
        return _decoded(Image.fromarray(source.array))
    path = source.path
    with _opened(path) as image:
        image.seek(pages_of(image)[0])
        try:
            return _decoded(image)
        except OSError:
            if image.format not in ("JPEG", "MPO"):
                raise
        with Image.open(io.BytesIO(path.read_bytes() + _END_OF_JPEG)) as mended:
            photo = _decoded(mended)
        if (photo.picture == _UNFILLED).mean() > 0.5:
            raise EOFError
    tell(f"{path} is damaged: its end is missing. The rest was read.")
    return photo


def _decoded(image: Image.Image) -> OpenedPhoto:
    """Halving a huge photo costs no face: the smallest that is found in it has over 120 px."""
    if image.width * image.height <= MOST_PIXELS_KEPT:
        picture = _upright(image)
        return OpenedPhoto(picture, (picture.shape[1], picture.shape[0]))
    sides = sorted(image.size)
    with _one_huge_photo, closing(image):
        image.draft(None, (image.width // 2 or 1, image.height // 2 or 1))  # JPEG halves by itself
        image.load()
        scale = sides[1] / max(image.size) / 2
        half = math.ceil(image.width * scale), math.ceil(image.height * scale)
        halved = image.resize(half, Image.Resampling.NEAREST)  # other filters make a whole copy
    picture = _upright(halved)
    width, height = sides if picture.shape[0] >= picture.shape[1] else sides[::-1]
    return OpenedPhoto(picture, (width, height))


def animation_timing(path: Path) -> tuple[float, float]:
    """Pictures a second and seconds in all, if each is shown as long as the first."""
    with _opened(path) as image:
        pages = pages_of(image)
        _turn_to(image, pages[0], path)
        image.load()
        return 1 / _shown_for(image), len(pages) * _shown_for(image)


def animation_frames(path: Path, rotation: int = 0) -> Iterator[Frame]:
    with _opened(path) as image:
        time = 0.0
        for index, page in enumerate(pages_of(image)):
            _turn_to(image, page, path)
            yield Frame(turned(_upright(image.copy()), rotation), index, time)
            time += _shown_for(image)


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    formats.check_readable(path)
    try:
        with Image.open(path, formats=formats.PHOTO_FORMATS) as image:
            yield image
    except Image.DecompressionBombError as error:
        limit = 2 * (Image.MAX_IMAGE_PIXELS or 0)
        why = f"it has more than {limit:,} pixels, which is the limit. Scale it down"
        raise Unreadable(path, why) from error
    except UnidentifiedImageError as error:
        raise formats.why_unreadable(path) from error
    except formats.PILLOW_ERRORS as error:
        raise Unreadable(path, formats.DAMAGED) from error


def _turn_to(image: Image.Image, page: int, path: Path) -> None:
    image.seek(page)
    if excess := why_too_large(*image.size):
        raise Unreadable(path, f"{excess}. Scale it down")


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
