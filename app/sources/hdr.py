"""HDR10 on an ordinary screen. Left as it is, it looks grey and flat. HLG needs no such help.

FFmpeg's own tone mapping is far too slow for real time, so this is a table and a matrix.
"""

import cv2
import numpy as np

from stableface.core.arrays import Picture
from stableface.models.faces.pictures import as_picture

WHITE_NITS = 100
PEAK_NITS = 1000
GAMMA = 2.2
# BT.2020's primaries in BT.709's, in the order blue, green, red.
_PRIMARIES = np.array(
    [[1.1187, -0.1006, -0.0182], [-0.0083, 1.1329, -0.1246], [-0.0728, -0.5876, 1.6605]], np.float32
)


def _levels() -> Picture:
    """SMPTE ST 2084's curve gives the light, and Reinhard's brings its peak down to white."""
    power = np.linspace(0, 1, 256) ** (1 / 78.84375)
    ratio = np.maximum(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power)
    light = 10_000 * ratio ** (1 / 0.1593017578125) / WHITE_NITS
    shown = light * (1 + light * (WHITE_NITS / PEAK_NITS) ** 2) / (1 + light)
    return as_picture(np.round(255 * np.minimum(shown, 1) ** (1 / GAMMA)))


_LEVELS = _levels()


def toned_down(picture: Picture) -> Picture:
    return as_picture(cv2.transform(cv2.LUT(picture, _LEVELS), _PRIMARIES))
