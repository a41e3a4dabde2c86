"""Copies of photos and videos with boxes and names, drawn by the window's own painter."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import cv2
from PIL import Image

from app.live.recogniser import SeenFace
from app.sources.kinds import File, Photo, Source
from app.sources.media import Frame, for_opencv
from core.arrays import Picture
from core.errors import StablefaceError
from models.folders import replacing

PHOTO_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff")
VIDEO_SUFFIXES = (".mp4", ".mov", ".mkv", ".avi")


def annotation_paths(sources: Sequence[Source], out: Path | None) -> Sequence[Path | None]:
    """`out` is the copy of a single source, or else a folder for them all."""
    if out is None:
        return [None] * len(sources)
    suffixes = [PHOTO_SUFFIXES if isinstance(each, Photo) else VIDEO_SUFFIXES for each in sources]
    if out.is_dir() or not out.suffix:
        out.mkdir(parents=True, exist_ok=True)
        paths = _named_apart(out, sources, [allowed[0] for allowed in suffixes])
    elif len(sources) != 1:
        raise StablefaceError(f"Several sources can't share {out}. Give --annotate a folder.")
    elif out.suffix.lower() not in suffixes[0]:
        raise StablefaceError(f"Can't save this as {out}. Use {', '.join(suffixes[0])}.")
    else:
        paths = [out]
    originals = {each.path.resolve() for each in sources if isinstance(each, File)}
    for path in paths:
        if path.resolve() in originals:
            raise StablefaceError(f"The copy would replace {path}. Give --annotate another name.")
    return paths


def _named_apart(folder: Path, sources: Sequence[Source], suffixes: list[str]) -> list[Path]:
    paths, counts = [], dict[str, int]()
    for source, suffix in zip(sources, suffixes, strict=True):
        stem = source.path.stem if isinstance(source, File) else "live"
        count = counts[stem.casefold()] = counts.get(stem.casefold(), 0) + 1
        paths.append(folder / f"{stem}-annotated{f'-{count}' if count > 1 else ''}{suffix}")
    return paths


def _drawn(picture: Picture, faces: Sequence[SeenFace]) -> Picture:
    from app.gui.system import start_painting  # Qt is loaded only when a copy is asked for

    start_painting()
    from app.gui.widgets.overlay import annotated

    return annotated(picture, faces)


def save_annotated_photo(path: Path, picture: Picture, faces: Sequence[SeenFace]) -> None:
    if path.suffix.lower() not in PHOTO_SUFFIXES:
        raise StablefaceError(f"Can't save a picture as {path}. Use {', '.join(PHOTO_SUFFIXES)}.")
    with replacing(path) as scratch:
        Image.fromarray(_drawn(picture, faces)[..., ::-1]).save(scratch, quality=92)


class AnnotatedVideo:
    def __init__(self, scratch: Path, rate: float) -> None:
        self._scratch, self._rate = scratch, rate
        self._writer = cv2.VideoWriter()
        self._size, self._written = (0, 0), 0

    @classmethod
    @contextmanager
    def at(cls, path: Path, rate: float) -> Iterator["AnnotatedVideo"]:
        with replacing(path) as scratch:
            video = cls(scratch, rate)
            try:
                yield video
            finally:
                video._writer.release()
            # OpenCV reports no failed write, so see whether the result opens.
            if not cv2.VideoCapture(for_opencv(scratch), cv2.CAP_FFMPEG).grab():
                raise OSError("the video could not be finished")

    def add(self, frame: Frame, faces: Sequence[SeenFace]) -> None:
        """Frames are repeated or left out as their times demand, so the copy plays true."""
        if not self._written:
            self._size = frame.picture.shape[1], frame.picture.shape[0]
            codec = cv2.VideoWriter.fourcc(*"mp4v")
            self._writer.open(
                for_opencv(self._scratch), cv2.CAP_FFMPEG, codec, self._rate, self._size
            )
        picture = cv2.resize(_drawn(frame.picture, faces), self._size)
        while self._written <= round(frame.time * self._rate):
            self._writer.write(picture)
            self._written += 1
