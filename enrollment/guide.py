"""Talking a person through a recording: what to do next, what to fix, and when it is enough."""

import math
from dataclasses import dataclass, replace

from stableface.core.arrays import Floats, Picture
from stableface.core.detection import Box
from stableface.core.quality import Flaw
from stableface.core.tracks.reasons import Reason
from stableface.core.tracks.track import Track
from stableface.core.words import plural
from stableface.enrollment.cluster import Cluster
from stableface.enrollment.clustering import Fault, contenders, matching
from stableface.enrollment.coverage import FEWEST_PARTS, THIN, Direction, ring
from stableface.enrollment.prompts import GET_READY, LAST_PROMPT, PROMPTS, Prompt, how_to_level
from stableface.enrollment.recorder import Recorder, fault_of, prominence_of
from stableface.models.faces.quality import FULL_SIZE
from stableface.models.faces.samples import Take

SECONDS = 60
COUNTDOWN = 3
PATIENCE = 7  # seconds, after which what is asked for and doesn't come is given up
LONGEST_GAP = 0.5  # between frames; a camera that stalls takes none of the person's time
HINT_SECONDS = 0.7  # a fault that passes sooner doesn't take the prompt's place
PRACTICE_STEPS = 32  # of the subnet, for each new sample
HINTS: dict[Fault, str] = {
    Flaw.TOO_SMALL: "Come closer",
    Flaw.TOO_DARK: "More light, please",
    Flaw.BLURRED: "The picture is blurred: move more slowly",
    Flaw.UNCLEAR: "The face is hard to make out: uncover it, or turn less far",
    Reason.SPOOF: "This looks like a photo or screen. "
    "If it isn't, turn the check off for this camera",
    Reason.FURNITURE: "Move your head a little",
}


@dataclass(frozen=True)
class Guidance:
    prompt: Prompt = GET_READY
    hint: str = ""
    countdown: int | None = None  # whole seconds to the start, while the head is level
    ring: frozenset[Direction] = frozenset()
    face: Box | None = None
    samples: int = 0
    prompts_met: int = 0
    seconds_left: float = SECONDS
    instruction: str = GET_READY.text  # the one thing to show: the prompt, or else the hint

    @property
    def started(self) -> bool:
        return self.prompt is not GET_READY

    @property
    def missing(self) -> str:
        """What stands between this and a recording that isn't weak."""
        lacks = {
            "more sample": THIN - self.samples,
            "more head pose": FEWEST_PARTS - len(self.ring),
        }
        return " and ".join(plural(count, what) for what, count in lacks.items() if count > 0)

    @property
    def complete(self) -> bool:
        return not self.seconds_left or (self.prompt is LAST_PROMPT and len(self.ring) == 8)


class Guide:
    def __init__(self, recorder: Recorder, known: Floats, chosen: Floats | None = None) -> None:
        """Whoever has the `known` faces is preferred. Only whoever has the `chosen` will do."""
        self._recorder = recorder
        self._spec = recorder.engine.spec
        self._known = known
        self._chosen = chosen if chosen is not None and len(chosen) else None
        self.guidance = Guidance()
        self.learner = self._spec.learner()
        self._prompts = [*PROMPTS, LAST_PROMPT]
        self._theirs: list[Cluster] = []
        self._track: Track | None = None
        self._time = self._hintless_at = -math.inf
        self._waited = self._level_for = self._prompted_for = 0.0
        self._samples_at_prompt = 0

    def see(self, picture: Picture, time: float) -> Guidance:
        if not self._recorder.wants(time):
            return self.guidance
        self._recorder.see(picture, time)
        track = self._subject_in_view()
        # The minute is one of being in view.
        elapsed = min(time - self._time, LONGEST_GAP) if track and self.guidance.face else 0
        self._time = time
        face = track.latest.face.box if track else None
        self.guidance = replace(self.guidance, face=face, hint=self._hint(track))
        if self.guidance.started:
            self._record(elapsed)
        else:
            self._count_down(track, elapsed)
        if not self.guidance.hint:
            self._hintless_at = time
        self.guidance = replace(self.guidance, instruction=self._instruction(track))
        return self.guidance

    def finish(self) -> Take:
        """Of the person whom the ring was on, whoever else was there."""
        self._recorder.keep_only(self._theirs)
        return self._recorder.finish().take(self._chosen)

    def _subject_in_view(self) -> Track | None:
        clusters = {track: self._recorder.cluster_of(track) for track in self._recorder.tracks}
        if self._chosen is not None:
            kept = [each for each in self._theirs if each in self._recorder.clusters]
            for each in matching(self._recorder.clusters, self._spec, self._chosen):
                if each not in kept and not any(map(each.has_met, kept)):
                    kept.append(each)
            self._theirs = kept
        elif present := [*filter(None, clusters.values())]:
            first, *rivals = contenders(present, self._spec, self._known)
            is_evident = not first.is_stand_in and all(map(first.outshines, rivals))
            self._theirs = [first] if is_evident else []
        for track, cluster in clusters.items():
            if cluster in self._theirs:
                self._track = track
                return track
        # After a quick turn, it takes a sample to say that the track is still theirs.
        return self._track if self._track in clusters and not clusters[self._track] else None

    def _count_down(self, track: Track | None, elapsed: float) -> None:
        """A camera that looks from above or below never sees a level head, so patience ends."""
        self._waited += elapsed
        correction = how_to_level(track.latest.face) if track and self._waited < PATIENCE else ""
        if not track or correction or fault_of(track):
            self._level_for = 0
            hint = self.guidance.hint or correction
            self.guidance = replace(self.guidance, countdown=None, hint=hint)
            return
        self._level_for += elapsed
        if self._level_for < COUNTDOWN or not self._theirs:
            seconds = max(1, math.ceil(COUNTDOWN - self._level_for))
            self.guidance = replace(self.guidance, countdown=seconds)
            return
        subject = Cluster.joining(self._theirs)
        self._chosen = subject.faces
        self._samples_at_prompt = len(subject.shots)
        self.guidance = replace(self.guidance, countdown=None, prompt=self._prompts[0])

    def _record(self, elapsed: float) -> None:
        subject = Cluster.joining(self._theirs)
        before = self.guidance
        faces = [shot.sample.face for shot in subject.shots]
        covered = before.ring
        met = False
        if faces and len(faces) != before.samples:
            covered |= ring(faces, subject.faces)
            self.learner.replay(subject.faces, PRACTICE_STEPS)
        self._prompted_for += elapsed
        if len(self._prompts) > 1:
            met = self._prompts[0].is_met(faces, self._samples_at_prompt, covered)
            if met or self._prompted_for > PATIENCE:
                del self._prompts[0]
                self._prompted_for = 0
                self._samples_at_prompt = len(faces)
        self.guidance = replace(
            before,
            prompt=self._prompts[0],
            ring=covered,
            samples=len(faces),
            prompts_met=before.prompts_met + met,
            seconds_left=max(0, before.seconds_left - elapsed),
        )

    def _instruction(self, subject: Track | None) -> str:
        """Once it records, only what stops the samples from coming interrupts the prompts."""
        guidance = self.guidance
        gives_samples = subject and not (fault_of(subject) or subject.latest.crowded)
        has_lasted = self._time - self._hintless_at >= HINT_SECONDS
        interrupts = has_lasted and not (guidance.started and gives_samples)
        text = guidance.hint if interrupts else guidance.prompt.text
        return f"{text}: {guidance.countdown}" if guidance.countdown else text

    def _hint(self, subject: Track | None) -> str:
        tracks = self._recorder.tracks
        if not tracks:
            return "Bring your face into the circle"
        track = subject or max(tracks, key=prominence_of)
        if fault := fault_of(track):
            return HINTS[fault]
        if subject and subject.latest.crowded:
            return "Another face is too near: move apart"
        if track.latest.face.box.size < FULL_SIZE and (subject or self._chosen is None):
            return HINTS[Flaw.TOO_SMALL]
        if subject or not self._recorder.cluster_of(track):
            return ""
        if self._chosen is not None:
            return "Waiting for the person who is being enrolled"
        return "One person only, please, or one clearly in front"
