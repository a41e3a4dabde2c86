"""Copies of photos and videos with boxes and names, drawn by the window's own painter."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from stableface.app.recognition.seen import SeenFace
from stableface.app.sources.decoding import USUAL_RATE
from stableface.app.sources.kinds import File, Photo, Source
from stableface.app.sources.videos import VideoFile
from stableface.app.sources.writing import CONTAINERS, PHOTO_SUFFIXES, save_photo, writing_video
from stableface.core.arrays import Picture
from stableface.core.errors import StablefaceError
from stableface.models.faces.frames import Frame

VIDEO_SUFFIXES = tuple(CONTAINERS)


def annotation_paths(sources: Sequence[Source], out: Path) -> list[Path]:
    """`out` is the copy of a single source, or else a folder for them all. Writes nothing."""
    suffixes = [PHOTO_SUFFIXES if isinstance(each, Photo) else VIDEO_SUFFIXES for each in sources]
    if is_folder(out):
        paths = _named_apart(out, sources, [allowed[0] for allowed in suffixes])
    elif len(sources) != 1:
        raise StablefaceError(f"Several sources can't share {out}. Give --annotate a folder.")
    elif out.suffix.lower() not in suffixes[0]:
        raise StablefaceError(f"Can't save this as {out}. Use {', '.join(suffixes[0])}.")
    else:
        paths = [out]
    originals = {_identity(each.path) for each in sources if isinstance(each, File)} - {None}
    for path in paths:
        if _identity(path) in originals:
            raise StablefaceError(f"The copy would replace {path}. Give --annotate another name.")
    return paths


def is_folder(out: Path) -> bool:
    return out.is_dir() or not out.suffix


def _identity(path: Path) -> tuple[int, int] | None:
    """The same under every name that a file has, whatever the system makes of case."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _named_apart(folder: Path, sources: Sequence[Source], suffixes: list[str]) -> list[Path]:
    paths = []
    counts = dict[str, int]()
    for source, suffix in zip(sources, suffixes, strict=True):
        stem = source.below / source.path.stem if isinstance(source, File) else Path("live")
        key = str(stem).casefold()
        count = counts[key] = counts.get(key, 0) + 1
        paths.append(folder / f"{stem}-annotated{f'-{count}' if count > 1 else ''}{suffix}")
    return paths


def _drawn(picture: Picture, faces: Sequence[SeenFace]) -> Picture:
    from stableface.app.gui.system import (
        start_painting,  # Qt is loaded only when a copy is asked for
    )

    start_painting()
    from stableface.app.gui.widgets.overlay import annotated

    return annotated(picture, faces)


def save_annotated_photo(path: Path, picture: Picture, faces: Sequence[SeenFace]) -> None:
    save_photo(path, _drawn(picture, faces))


@contextmanager
def annotated_video(
    path: Path, original: VideoFile | None
) -> Iterator[Callable[[Frame, Sequence[SeenFace]], None]]:
    """Gives the function that adds a frame. A camera or stream has no `original`."""
    sound_from = original.path if original and not original.is_animation else None
    with writing_video(path, original.rate if original else USUAL_RATE, sound_from) as video:
        yield lambda frame, faces: video.add(_drawn(frame.picture, faces), frame.time)
