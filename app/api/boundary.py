"""What crosses the API: sources on the way in, and errors and messages on the way out."""

import logging
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from stableface.app.crashes import explain
from stableface.app.sources.formats import MOST_PIXELS
from stableface.app.sources.kinds import Photo
from stableface.core.arrays import Picture
from stableface.core.errors import StablefaceError

Location = str | os.PathLike[str]
Rgb = NDArray[np.uint8]  # (height, width, 3)
Image = Location | Rgb
Source = Image | int

# The commands' advice, as it applies here.
IN_PYTHON = {
    "--yes": "force=True",
    "--no-liveness": "liveness=False",
    "point STABLEFACE_HOME at": "open",
    "`stableface people list`": "gallery.people",
    "`stableface people merge`": "gallery.merge()",
    "`stableface engine deep`": 'gallery.switch_engine("deep")',
    "`stableface engine classic`": 'gallery.switch_engine("classic")',
}

logging.getLogger("stableface").addHandler(logging.NullHandler())  # or Python prints warnings


def in_python(message: str) -> str:
    return re.sub("|".join(map(re.escape, IN_PYTHON)), lambda found: IN_PYTHON[found[0]], message)


@contextmanager
def one_family() -> Iterator[None]:
    """Whatever a command would explain in a line is raised as a StablefaceError."""
    try:
        yield
    except StablefaceError as error:
        error.args = (in_python(str(error)),)
        raise
    except (OSError, MemoryError, ImportError) as error:
        raise StablefaceError(explain(error)) from error


def as_text(source: object) -> str:
    """As a command would be given it."""
    if isinstance(source, os.PathLike):
        text = os.fsdecode(source)
        return os.path.join(os.curdir, text) if text.isdecimal() else text  # noqa: PTH118
    if isinstance(source, str) or type(source) is int:
        return str(source)
    raise StablefaceError(f"Can't use a {type(source).__name__} here. Give a path or an RGB array.")


def as_photo(array: np.ndarray, label: str = "the array") -> Photo:
    is_picture = array.ndim == 2 or (array.ndim == 3 and array.shape[2] in (3, 4))
    if array.dtype != np.uint8 or not is_picture or not array.size:
        raise StablefaceError(
            f"An array of {array.dtype} with shape {array.shape} is no picture. "
            "Give uint8 with shape (height, width, 3), in RGB order."
        )
    if array.shape[0] * array.shape[1] > MOST_PIXELS:
        raise StablefaceError(f"The array has over {MOST_PIXELS:,} pixels, which is the limit.")
    return Photo(label, array=array)


def as_rgb(picture: Picture) -> Rgb:
    return picture[..., ::-1].copy()


def new_file(file: Location, overwrite: bool) -> Path:
    path = Path(as_text(file))
    if path.exists() and not overwrite:
        raise StablefaceError(f"{path} exists. Choose another file, or pass overwrite=True.")
    return path
