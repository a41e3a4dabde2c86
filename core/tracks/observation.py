"""What one frame shows of a tracked face, before it is embedded."""

from dataclasses import dataclass

from stableface.core.detection import Detection
from stableface.core.quality import Quality

STEADY_LOOK, SEAMLESS_LOOK, SMOOTH_LOOK = 0.8, 0.89, 0.95


@dataclass(frozen=True)
class Observation:
    face: Detection
    quality: Quality  # as of its last detection
    time: float
    crowded: bool  # another face is in, or has just vanished into, its surroundings
    continuity: float  # how much it looks like the track's last frame, up to 1

    @property
    def steady(self) -> bool:
        return self.continuity > STEADY_LOOK

    @property
    def seamless(self) -> bool:
        """Two people who face the camera in the same light can pass for steady, but not this."""
        return self.continuity > (SEAMLESS_LOOK if self.quality.clear else STEADY_LOOK)

    @property
    def jolted(self) -> bool:
        """It has changed more than a moving head usually makes it."""
        return self.quality.clear and self.continuity < SMOOTH_LOOK
