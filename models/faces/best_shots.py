"""The best few pictures of one face, chosen as its views come."""

from dataclasses import dataclass

from stableface.core.arrays import Floats
from stableface.core.tracks.observation import Look
from stableface.core.tracks.operating_point import OperatingPoint
from stableface.models.faces.samples import Sample, cut_sample

CROWDED = 0.5  # of its merit, for a view in which a neighbour is blanked
CLEARLY_BETTER = 1.1  # or a face that sits still would be saved again and again


@dataclass(frozen=True, eq=False)
class BestShot:
    sample: Sample
    y: Floats  # (p,)
    merit: float


class BestShots:
    def __init__(self, most: int) -> None:
        self.shots: tuple[BestShot, ...] = ()  # the best first. It is replaced, never changed.
        self.revision = 0
        self._most = most
        self._kept: list[BestShot] = []

    def offer(self, look: Look, seconds: float, point: OperatingPoint) -> None:
        """A track can slip onto another face, so only those that surely match the best count."""
        view = look.view
        quality = view.quality
        merit = quality.merit * (CROWDED if view.crowded else 1) + quality.clear
        if len(self._kept) == self._most and merit < CLEARLY_BETTER * self._kept[-1].merit:
            return
        sample = cut_sample(view.frame.picture, view.face, view.others, seconds, quality.weight)
        kept = sorted([*self._kept, BestShot(sample, look.y, merit)], key=lambda each: -each.merit)
        self._kept = kept[: self._most]
        self.shots = tuple(each for each in self._kept if point.are_one(each.y, kept[0].y))
        self.revision += 1
