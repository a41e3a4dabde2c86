"""Moving: import from frames.py, photos.py and videos.py."""

from app.sources.decoding import USUAL_RATE
from app.sources.frames import Frame
from app.sources.photos import read_photo
from app.sources.videos import VideoFile

__all__ = ["USUAL_RATE", "Frame", "VideoFile", "read_photo"]
