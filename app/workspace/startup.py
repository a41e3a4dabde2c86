"""Getting a gallery's engine ready."""

from collections.abc import Callable

from core.progress import Progress
from models.engines.engine import Engine, load_engine
from models.engines.networks import NetworksMissing
from models.gallery.gallery import Gallery

FELL_BACK = (
    "The face networks aren't available, so this gallery uses the built-in classic engine, "
    "which is much less accurate."
)


def open_engine(
    gallery: Gallery, progress: Progress, tell: Callable[[str], None], download: bool = True
) -> Engine:
    """A new gallery takes `deep` if it can. One that has an engine never falls back."""
    if gallery.engine is None:
        try:
            gallery.settle_engine(load_engine("deep", progress, download).name)
        except NetworksMissing as missing:
            gallery.settle_engine("classic")
            tell(f"{FELL_BACK} {missing} Then upgrade with `stableface engine deep`.")
    assert gallery.engine
    return load_engine(gallery.engine, progress, download)
