"""Getting a gallery's engine ready."""

import logging

from stableface.core.progress import Progress, Tell
from stableface.models.engines.engine import Engine, load_engine
from stableface.models.engines.networks import NetworksMissing
from stableface.models.engines.table import DEFAULT_ENGINE, FALLBACK_ENGINE
from stableface.models.gallery.gallery import Gallery

FELL_BACK = (
    "The face networks weren't available, so this gallery uses the built-in classic engine, "
    "which is much less accurate."
)
UPGRADE = (
    "This gallery uses the classic engine, which is much less accurate. Upgrade with "
    "`stableface engine deep`, or keep it and end this note with `stableface engine classic`."
)


def open_engine(gallery: Gallery, progress: Progress, tell: Tell, download: bool = True) -> Engine:
    """A new gallery takes `deep` if it can. One that has an engine never falls back."""
    state = gallery.state
    if state.fell_back:
        tell(UPGRADE)
    if state.engine is None:
        try:
            gallery.settle_engine(load_engine(DEFAULT_ENGINE, progress, download).name)
        except NetworksMissing as missing:
            gallery.settle_engine(FALLBACK_ENGINE, fell_back=True)
            logging.getLogger(__name__).warning(FELL_BACK)
            tell(f"{FELL_BACK} {missing} Then upgrade with `stableface engine deep`.")
    return load_engine(gallery.engine or FALLBACK_ENGINE, progress, download)
