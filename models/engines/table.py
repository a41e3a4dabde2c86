"""The one table of engines: what each needs, and how it is tuned. It is quick to import."""

from dataclasses import dataclass

from stableface.core.iss.naming import Calibration
from stableface.models.engines.networks import DETECTOR, EMBEDDER, LIVENESS, Network


@dataclass(frozen=True)
class Tuning:
    p: int
    m: int
    steps: int  # of the ASGA's last replay
    # The SGA's outputs are scaled by their variance to minus this power. The strongest carry sex,
    # age and light, which look-alikes share; 0.5 would make all outputs equal.
    levelling: float
    halving: float  # the variance at which an unstable direction counts half
    least_clarity: float  # of a usable face: see EngineSpec.clarity
    mirrors_photos: bool
    calibration: Calibration


@dataclass(frozen=True)
class EngineInfo:
    about: str
    networks: tuple[Network, ...]
    front_end: (
        str  # "module:class", imported on first use, so that `classic` never loads onnxruntime
    )
    tuning: Tuning
    # For each strictness, the percent of photos named right, and of strangers' photos named.
    rates: dict[str, tuple[float, float]]
    extras: tuple[Network, ...] = ()  # fetched with its networks, though it runs without them

    @property
    def download_size(self) -> int:
        return sum(each.size for each in (*self.networks, *self.extras))


DEFAULT_ENGINE, FALLBACK_ENGINE = "deep", "classic"
ENGINES = {
    "deep": EngineInfo(
        "Knows people on other days and in other light.",
        (DETECTOR, EMBEDDER),
        "stableface.models.engines.deep:DeepFrontEnd",
        Tuning(
            p=128,
            m=120,
            steps=1000,
            levelling=0.1,
            halving=0.3,
            least_clarity=0.495,
            mirrors_photos=True,
            calibration=Calibration(
                threshold=0.295,
                grows_from=100,
                doubt=0.0,
                even_odds=-0.13,
                steepness=22,
                same_sitting=0.2,
                switch_margin=0.3,
                two_apart=-0.15,
                many_apart=0.32,
                many_together=0.4,
                judges_photos=True,
                sitting_apart=0.2,
            ),
        ),
        rates={"relaxed": (95.5, 0.15), "balanced": (94.2, 0.11), "strict": (92.9, 0.00)},
        extras=(LIVENESS,),
    ),
    "classic": EngineInfo(
        "Built in, as in the research paper. Works well only in the same room and light.",
        (),
        "stableface.models.engines.classic:ClassicFrontEnd",
        Tuning(
            p=100,
            m=85,
            steps=4000,
            levelling=0.25,
            halving=0.03,
            least_clarity=0,
            mirrors_photos=False,
            calibration=Calibration(
                threshold=0.4,
                grows_from=30,
                doubt=-0.2,
                even_odds=-0.3,
                steepness=7,
                same_sitting=0.15,
                switch_margin=0.25,
                two_apart=0.3,
                many_apart=0.45,
                many_together=0.45,
                judges_photos=False,
                sitting_apart=0.42,
            ),
        ),
        rates={"relaxed": (30.2, 0.33), "balanced": (27.5, 0.04), "strict": (23.9, 0.00)},
    ),
}
