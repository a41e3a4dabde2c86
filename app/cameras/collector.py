"""What one camera gives the inbox: its unknown faces, new looks, and a picture for each visit.

It reads the tracks that naming has made, and embeds nothing of its own.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from uuid import uuid4

from stableface.app.recognition.recogniser import Recogniser
from stableface.app.recognition.seen import SeenFace
from stableface.app.workspace.inbox import Inbox
from stableface.core.tracks.identity import Identity
from stableface.core.tracks.liveness import Verdict
from stableface.core.tracks.observation import Look
from stableface.core.tracks.presence import Visit
from stableface.core.tracks.track import Track
from stableface.models.faces.best_shots import BestShots
from stableface.models.inbox.evidence import Evidence
from stableface.models.inbox.filing import LOOK_PICTURES, Tracklet, Withdrawal

SHOTS_A_TRACK = 4
FEWEST_POOR_VIEWS = 4  # that are alike, to make a new look
MOST_YAW = 30  # degrees. A turned head fits poorly every day, and is no news.


@dataclass(eq=False)
class _Candidate:
    """For a tracklet."""

    best: BestShots = field(default_factory=lambda: BestShots(SHOTS_A_TRACK))
    person: str | None = None
    id: str = field(default_factory=lambda: uuid4().hex)
    first: float | None = None  # once it has gone to the inbox
    beside: frozenset[str] = frozenset()  # the others that have been in view with it


@dataclass(eq=False)
class _Collected:
    """Of one track."""

    identity: Identity  # a new one may be another person's
    face: _Candidate = field(default_factory=_Candidate)
    look: _Candidate | None = None  # of whom it was last named as, in the flesh


class Collector:
    def __init__(self, inbox: Inbox, camera: str, recogniser: Recogniser) -> None:
        self.recogniser = recogniser
        self._inbox = inbox
        self._camera = camera
        self._began = math.inf  # a restart ends every visit, as it does in the log
        self._collected: dict[Track, _Collected] = {}
        self._pictured: dict[str, tuple[BestShots, int]] = {}  # for each visit, with the revision

    def collect(self) -> None:
        """After each of the recogniser's frames."""
        recogniser = self.recogniser
        self._collected = {track: self._follow(track) for track in recogniser.tracks}
        for track, look in recogniser.looks:
            collected = self._collected.get(track)
            if collected and not (look.view.quality.flaw or track.doubted or track.why_not_live):
                seconds = max(0, look.view.time - track.born_at)
                collected.face.best.offer(look, seconds, recogniser.point)
                if collected.look and self._is_new_look(track, look, collected.look.person):
                    collected.look.best.offer(look, seconds, recogniser.point)

    def report(
        self, faces: Sequence[SeenFace], visits: Iterable[Visit], now: float, leave_after: float
    ) -> None:
        """Nothing here waits for the disk. `visits` are those that are being logged."""
        self._began = min(self._began, now)
        seen = {face.track: face for face in faces}
        ready = [
            (track, candidate)
            for track, collected in self._collected.items()
            for candidate in self._ready(track, collected, seen.get(track.id))
            if candidate.best.shots
        ]
        in_view = {candidate.id for _, candidate in ready}
        for track, candidate in ready:
            best = candidate.best
            candidate.first = candidate.first or now
            if not in_view <= candidate.beside:
                candidate.beside |= in_view
            tracklet = Tracklet(
                candidate.id,
                candidate.person,
                self._camera,
                candidate.first,
                last=now,
                checked=track.liveness.verdict is Verdict.REAL,
                shots=best.shots,
                revision=best.revision,
                recipe=self.recogniser.snapshot.engine.spec.id,
                beside=candidate.beside,
                since=max(candidate.first - leave_after, self._began),
            )
            self._inbox.put(tracklet)
        shots = {track.id: each.face.best for track, each in self._collected.items()}
        self._picture(visits, {face.person: shots.get(face.track) for face in faces})

    def tracklet(self, number: int) -> str | None:
        """Of the stranger on the track with that number."""
        faces = (each.face for track, each in self._collected.items() if track.id == number)
        return next((face.id for face in faces if face.first), None)

    def _follow(self, track: Track) -> _Collected:
        collected = self._collected.get(track) or _Collected(track.identity)
        # A face that fails the check gets a new identity too, though it is the same.
        is_suspect = track.why_not_live and not (track.jumped or track.doubted)
        if collected.identity is not track.identity and not is_suspect:
            collected.identity = track.identity
            collected.face = _Candidate()
        if track.is_exposed or track.person is not None:  # it was no visitor after all
            self._withdraw(collected.face)
        if collected.look and (track.is_exposed or collected.look.person in track.rejected):
            self._withdraw(collected.look)
            collected.look = None
        if track.person is not None and track.liveness.verdict is Verdict.REAL:
            person = self.recogniser.snapshot.ids[track.person]
            if not collected.look or collected.look.person != person:
                collected.look = _Candidate(BestShots(LOOK_PICTURES), person)
        return collected

    def _ready(
        self, track: Track, collected: _Collected, face: SeenFace | None
    ) -> Iterator[_Candidate]:
        """For the inbox. A track that has no `face` in this frame may have just passed by."""
        if face is None:
            is_new = track in self.recogniser.concluded and not collected.face.first
            if is_new and track.stays_unknown:
                yield collected.face
            return
        if not face.person and (face.stranger or track.stays_unknown):
            yield collected.face
        if collected.look and len(collected.look.best.shots) >= FEWEST_POOR_VIEWS:
            yield collected.look

    def _withdraw(self, candidate: _Candidate) -> None:
        if candidate.first:
            self._inbox.put(Withdrawal(candidate.id))
            candidate.id = uuid4().hex
            candidate.first = None

    def _is_new_look(self, track: Track, look: Look, person: str | None) -> bool:
        """A good view in the flesh that is nearest to the person, and fits them poorly."""
        people = self.recogniser.snapshot.ids
        if not people or people[int(look.stabilities.argmax())] != person:
            return False
        view = look.view
        yaw, _ = view.face.pose or (0, 0)
        is_spoiled = view.crowded or view.quality.soft or abs(yaw) > MOST_YAW
        is_checked = track.is_live and track.liveness.verdict is Verdict.REAL
        fits_poorly = self.recogniser.point.fits_poorly(float(look.stabilities.max()))
        return fits_poorly and is_checked and view.quality.sure and not is_spoiled

    def _picture(
        self, visits: Iterable[Visit], shots: Mapping[str | None, BestShots | None]
    ) -> None:
        """Each visit with the face that began it, which is the one to blame if it is wrong."""
        before = self._pictured
        self._pictured = {}
        for visit in visits:
            best, revision = before.get(visit.id) or (shots.get(visit.person), 0)
            if best and best.shots:
                if best.revision != revision:
                    self._inbox.put(Evidence(visit.id, best.shots[0].sample))
                self._pictured[visit.id] = best, best.revision
