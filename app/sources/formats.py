"""What a file is. Its content decides, since names mislead."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple

from av.container import InputContainer
from pi_heif import register_heif_opener
from PIL import Image, TiffImagePlugin

from stableface.app.sources.decoding import READ_ERRORS, main_video, open_input
from stableface.app.sources.playlists import Parts, open_as_it_stands
from stableface.core.errors import StablefaceError

MOST_PIXELS = 250_000_000  # the largest phone cameras have 200 million
PHOTO_FORMATS = ["JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF", "BMP", "GIF", "PPM", "JPEG2000"]
PILLOW_ERRORS = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, TypeError, KeyError)
PHOTO_SUFFIXES = (
    ".avif .bmp .gif .heic .heif .jp2 .jpeg .jpg .pgm .png .ppm .tif .tiff .webp"
).split()
VIDEO_SUFFIXES = (
    ".3gp .avi .dv .flv .m2ts .m4v .mjpeg .mjpg .mkv .mov .mp4 .mpeg .mpg .mts .ogv .ts .webm .wmv"
).split()
# Most of these are TIFF or MP4 inside, and would open as their small preview.
RAW_SUFFIXES = (
    ".3fr .arw .cr2 .cr3 .crw .dcr .dng .erf .iiq .kdc .mos .mrw .nef .nrw .orf .pef .raf "
    ".raw .rw2 .rwl .sr2 .srf .srw .x3f"
).split()
DAMAGED = "it is not a photo or video, or is cut short or damaged. Save it again"
RAW = "a camera's RAW file"
# Formats that aren't read, by where their signature starts.
_SIGNATURES = (
    (0, b"\xff\x0a", "JPEG XL"),
    (4, b"JXL \r\n", "JPEG XL"),
    (0, b"II\xbc", "JPEG XR"),
    (8, b"CR\x02", RAW),
    (4, b"ftypcrx ", RAW),
    (0, b"FUJIFILMCCD", RAW),
    (0, b"IIRO", RAW),
    (0, b"IIU\x00", RAW),
    (0, b"8BPS", "a Photoshop file"),
)
_SUBFILE_TYPE, _REDUCED, _SUB_IFDS, _DNG_VERSION = 254, 1, 330, 50706  # in TIFF

register_heif_opener()
if Image.MAX_IMAGE_PIXELS == (1 << 30) // 12:  # Pillow's default; a host program's choice stands
    Image.MAX_IMAGE_PIXELS = MOST_PIXELS // 2  # it warns from this size and refuses from twice it
warnings.filterwarnings("ignore", module=r"PIL\.")


class Unreadable(StablefaceError):
    def __init__(self, path: Path, why: str) -> None:
        super().__init__(f"Can't read {path}: {why}.")


class Content(Enum):
    PHOTO = auto()  # also one that will prove unreadable, so that the user hears why
    ANIMATION = auto()  # or several pages
    VIDEO = auto()
    OTHER = auto()


def content_of(path: Path) -> Content:
    suffix = path.suffix.lower()
    by_name = Content.VIDEO if suffix in VIDEO_SUFFIXES else Content.OTHER
    if suffix in PHOTO_SUFFIXES:
        by_name = Content.PHOTO
    try:
        check_readable(path)
    except Unreadable:
        return Content.VIDEO if by_name is Content.VIDEO else Content.PHOTO
    if by_name is Content.VIDEO:  # Motion JPEG would pass for its first picture
        return by_name
    try:
        with Image.open(path, formats=PHOTO_FORMATS) as image:
            return Content.ANIMATION if len(pages_of(image)) > 1 else Content.PHOTO
    except Image.DecompressionBombError:
        return Content.PHOTO
    except PILLOW_ERRORS:
        with suppress(Unreadable):
            if (found := _found_by_ffmpeg(path)) and not found.is_single:
                return Content.VIDEO
        return by_name


def pages_of(image: Image.Image) -> list[int]:
    """The pictures that a file is about: no thumbnail, depth map or gain map."""
    if image.format in ("MPO", "HEIF"):
        return [image.tell()]
    pages = list(range(getattr(image, "n_frames", 1)))
    if isinstance(image, TiffImagePlugin.TiffImageFile):
        return [page for page in pages if not _is_reduced(image, page)] or pages[:1]
    return pages


def check_readable(path: Path) -> None:
    try:
        if not path.is_file():
            raise Unreadable(path, "there is no such file. Check the path")
        with path.open("rb") as file:
            start = file.read(16)
    except OSError as error:
        raise Unreadable(path, f"{error.strerror}. Check its permissions") from error
    if name := _foreign_format(path, start):
        raise _not_read(path, name)


@contextmanager
def open_container(path: Path) -> Iterator[InputContainer]:
    """FFmpeg gets no protocol. It reads this file and, of a playlist, the parts in its folder."""
    parts = Parts(partial(_open_beside, path))
    with (
        parts.raising(),
        open_as_it_stands(path) as file,
        open_input(file, {"protocol_whitelist": "none"}, io_open=parts.open) as container,
    ):
        yield container


def _open_beside(playlist: Path, url: str, start: int) -> BinaryIO:
    """FFmpeg seeks to `start` by itself."""
    folder = playlist.resolve().parent
    part = (folder / url.removeprefix("file:")).resolve()
    if re.match("(?!file:)[a-z]+://", url, re.IGNORECASE) or not part.is_relative_to(folder):
        why = "it is a playlist that reaches outside its folder. Give its videos or streams instead"
        raise Unreadable(playlist, why)
    return open_as_it_stands(part, url)


def why_unreadable(path: Path) -> Unreadable:
    """For a file that Pillow doesn't know. FFmpeg may at least know what it is."""
    found = _found_by_ffmpeg(path)
    if found and found.is_single and path.suffix.lower() not in PHOTO_SUFFIXES:
        return _not_read(path, found.codec)
    return Unreadable(path, DAMAGED)


class _Found(NamedTuple):
    codec: str
    is_single: bool  # one picture, and no video


def _found_by_ffmpeg(path: Path) -> _Found | None:
    with suppress(*READ_ERRORS), open_container(path) as container:
        if (stream := main_video(container)) and stream.codec_context.width:
            single = container.format.name.endswith(("image2", "_pipe"))
            return _Found(stream.codec_context.name.upper(), single)
    return None


def _not_read(path: Path, name: str) -> Unreadable:
    return Unreadable(path, f"it is {name}, which Stableface doesn't read. Export it as JPEG")


def _foreign_format(path: Path, start: bytes) -> str | None:
    for offset, signature, name in _SIGNATURES:
        if start.startswith(signature, offset):
            return name
    is_tiff = start.startswith((b"II*\x00", b"MM\x00*"))
    return RAW if path.suffix.lower() in RAW_SUFFIXES or (is_tiff and _is_raw(path)) else None


def _is_raw(path: Path) -> bool:
    """A TIFF that begins with a preview, and keeps its real picture in a sub-directory."""
    try:
        with Image.open(path, formats=["TIFF"]) as image:
            tags = image.getexif()
            preview = tags.get(_SUBFILE_TYPE, 0) & _REDUCED
            return _DNG_VERSION in tags or bool(preview and _SUB_IFDS in tags)
    except (*PILLOW_ERRORS, Image.DecompressionBombError):
        return False


def _is_reduced(image: TiffImagePlugin.TiffImageFile, page: int) -> bool:
    image.seek(page)
    return bool(image.tag_v2.get(_SUBFILE_TYPE, 0) & _REDUCED)
