"""What a recording asks of a person, and how it can tell that they have done it."""

import cmath
import math
from collections.abc import Sequence, Set
from dataclasses import dataclass

import numpy as np

from stableface.core.detection import Detection
from stableface.enrollment.coverage import Direction

SMILE = 1.05  # times the mouth's usual width
LEVEL_YAW, LEVEL_ROLL = 15, 12  # degrees
LEAST_PITCH, MOST_PITCH = -22, 42  # level heads read this differently
# Neither the mirror setting nor a camera that mirrors by itself can contradict "one side".
SIDES = frozenset({Direction.LEFT, Direction.RIGHT})


@dataclass(frozen=True)
class Prompt:
    text: str
    directions: Set[Direction] = frozenset()
    spared: int = 0  # of those directions
    smile: bool = False
    samples: int = 5  # new ones, which meet a prompt that landmarks can't judge

    def is_met(self, faces: Sequence[Detection], since: int, ring: Set[Direction]) -> bool:
        """`faces` are the samples so far, of which the first `since` came before the prompt."""
        smiles = [smile for face in faces if (smile := face.smile)]
        if smiles and self.directions:
            return len(self.directions - ring) <= self.spared
        if smiles and self.smile:
            return bool(max(smiles[since:], default=0) > SMILE * np.median(smiles))
        return len(faces) - since >= self.samples


GET_READY = Prompt("Look at the camera")
PROMPTS = (
    Prompt("Turn slowly to one side", SIDES, spared=1),
    Prompt("Turn slowly to the other side", SIDES),
    Prompt("Look up", {Direction.UP}),
    Prompt("Look down", {Direction.DOWN}),
    Prompt("Smile", smile=True),
    Prompt("Say a few words", samples=8),
    Prompt("If you wear glasses, take them off or put them on", samples=12),
)
LAST_PROMPT = Prompt("Draw a slow circle with your nose", frozenset(Direction))


def how_to_level(face: Detection) -> str:
    """Empty for a head that is level, or whose pose the engine can't see."""
    if not face.pose:
        return ""
    corrections = {
        "Face the camera": abs(face.pose.yaw) > LEVEL_YAW,
        "Hold your head upright": abs(math.degrees(cmath.phase(face.down / 1j))) > LEVEL_ROLL,
        "Lower your chin a little": face.pose.pitch > MOST_PITCH,
        "Lift your chin a little": face.pose.pitch < LEAST_PITCH,
    }
    return next((text for text, is_needed in corrections.items() if is_needed), "")
