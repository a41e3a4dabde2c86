"""Talking a person through a recording: what to do next, what to fix, and when it is enough."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Picture
from core.faces import Box
from enrollment.coverage import FIRST_SAMPLES, THIN, Direction, ring
from enrollment.recorder import Recorder
from models.faces.quality import FULL_SIZE, Flaw

SECONDS = 60
PATIENCE = 7  # seconds, after which a prompt that is not met gives way to the next
LONGEST_GAP = 0.5  # between frames; a camera that stalls takes none of the person's time
SMILE = 1.05  # times the mouth's width at the start


@dataclass(frozen=True)
class Prompt:
    text: str
    direction: Direction | None = None
    smile: bool = False
    samples: int = 5  # new ones, which meet a prompt that landmarks can't judge


PROMPTS = (
    Prompt("Look at the camera, and move a little", samples=FIRST_SAMPLES),
    Prompt("Turn slowly to your left", Direction.LEFT),
    Prompt("Turn slowly to your right", Direction.RIGHT),
    Prompt("Look up", Direction.UP),
    Prompt("Look down", Direction.DOWN),
    Prompt("Smile", smile=True),
    Prompt("Say a few words", samples=8),
    Prompt("If you wear glasses, take them off or put them on", samples=12),
)
LAST_PROMPT = Prompt("Draw a slow circle with your nose")
HINTS = {
    Flaw.TOO_SMALL: "Come closer",
    Flaw.TOO_DARK: "More light, please",
    Flaw.BLURRED: "The picture is blurred: move more slowly",
    Flaw.TURNED_AWAY: "Not quite so far",
}


@dataclass(frozen=True)
class Guidance:
    prompt: Prompt = PROMPTS[0]
    hint: str = ""
    ring: frozenset[Direction] = frozenset()
    face: Box | None = None
    samples: int = 0
    prompts_met: int = 0
    seconds_left: float = SECONDS

    @property
    def enough(self) -> bool:
        return self.samples >= THIN and len(self.ring) >= 3

    @property
    def complete(self) -> bool:
        return not self.seconds_left or (self.prompt is LAST_PROMPT and len(self.ring) == 8)


class Guide:
    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self.guidance = Guidance()
        self._prompts = [*PROMPTS, LAST_PROMPT]
        self._time: float | None = None
        self._elapsed = self._prompted_at = 0.0
        self._samples_at_prompt = self._met = 0

    def see(self, picture: Picture, time: float) -> Guidance:
        if not self.recorder.wants(time):
            return self.guidance
        self.recorder.see(picture, time)
        subject, in_view = self.recorder.subject, self.recorder.in_view
        if in_view and self._time is not None:  # the minute is one of being in view
            self._elapsed += min(time - self._time, LONGEST_GAP)
        self._time = time
        covered = self.guidance.ring
        if len(subject.shots) != self.guidance.samples:
            covered = frozenset(ring([shot.sample.face for shot in subject.shots], subject.faces))
        if len(self._prompts) > 1:
            met = self._is_met(self._prompts[0], covered)
            if met or self._elapsed - self._prompted_at > PATIENCE:
                del self._prompts[0]
                self._met += met
                self._prompted_at, self._samples_at_prompt = self._elapsed, len(subject.shots)
        self.guidance = Guidance(
            prompt=self._prompts[0],
            hint=self._hint(),
            ring=covered,
            face=in_view[0].face.box if len(in_view) == 1 else None,
            samples=len(subject.shots),
            prompts_met=self._met,
            seconds_left=max(0, SECONDS - self._elapsed),
        )
        return self.guidance

    def _is_met(self, prompt: Prompt, covered: frozenset[Direction]) -> bool:
        faces = [shot.sample.face for shot in self.recorder.subject.shots]
        smiles = [smile for face in faces if (smile := face.smile)]
        if smiles and prompt.direction is not None:
            return prompt.direction in covered
        if smiles and prompt.smile:
            since = smiles[self._samples_at_prompt :]
            return bool(max(since, default=0) > SMILE * np.median(smiles[:FIRST_SAMPLES]))
        return len(faces) - self._samples_at_prompt >= prompt.samples

    def _hint(self) -> str:
        match self.recorder.in_view:
            case []:
                return "Bring your face into the circle"
            case [only] if only.quality.flaw:
                return HINTS[only.quality.flaw]
            case [only]:
                return HINTS[Flaw.TOO_SMALL] if only.face.box.size < FULL_SIZE else ""
            case _:
                return "One person only, please"
