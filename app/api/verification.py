"""`stableface.verify`."""

import numpy as np

from stableface.app.api.boundary import Image, as_photo, as_text, one_family
from stableface.app.sources.kinds import Source, parse_source
from stableface.app.verifying import Verification, compare
from stableface.core.progress import ignore


@one_family()
def verify(first: Image, second: Image) -> Verification:
    """Whether two photos, each a path or an RGB array, show one person. No gallery is needed.

    Raises NoUsableFace or SeveralPeople for a photo that has no evident face.
    """

    def source(given: Image, label: str) -> Source:
        if isinstance(given, np.ndarray):
            return as_photo(given, label)
        return parse_source(as_text(given))

    photos = source(first, "the first array"), source(second, "the second array")
    return compare(*photos, ignore, ignore)
