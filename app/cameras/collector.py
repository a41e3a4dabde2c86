"""What one camera gives the inbox: its strangers, new looks, and a picture for each visit.

It reads the tracks that naming has made, and embeds nothing of its own.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from uuid import uuid4
from weakref import WeakKeyDictionary

from stableface.app.recognition.recogniser import Recogniser
from stableface.app.recognition.seen import SeenFace
from stableface.app.workspace.inbox import Inbox
from stableface.core.tracks.identity import Identity
from stableface.core.tracks.liveness import Verdict
from stableface.core.tracks.observation import Look
from stableface.core.tracks.operating_point import OperatingPoint
from stableface.core.tracks.presence import Visit
from stableface.core.tracks.track import Track
from stableface.models.faces.best_shots import BestShots
from stableface.models.inbox.evidence import Evidence
from stableface.models.inbox.filing import LOOK_PICTURES, Tracklet, Withdrawal

SHOTS_A_TRACK = 4
FEWEST_POOR_VIEWS = 4  # that are alike, to make a new look
MOST_YAW = 30  # degrees. A turned head fits poorly every day, and is no news.


@dataclass(eq=False)
class _Draft:
    """A tracklet to be."""

    best: BestShots
    person: str | None = None
    id: str = field(default_factory=lambda: uuid4().hex)
    first: float | None = None  # once it has gone to the inbox


@dataclass(eq=False)
class _Followed:
    identity: Identity  # a new one may be another person
    face: _Draft = field(default_factory=lambda: _Draft(BestShots(SHOTS_A_TRACK)))
    look: _Draft | None = None  # of whom it was last named as, in the flesh


class Collector:
    def __init__(self, inbox: Inbox, camera: str) -> None:
        self._inbox = inbox
        self._camera = camera
        self._followed = WeakKeyDictionary[Track, _Followed]()
        self._by_number: dict[int, _Followed] = {}
        self._pictured: dict[str, tuple[BestShots, int]] = {}  # for each visit, with the edition
        self._recipe = ""

    def watch(self, recogniser: Recogniser) -> None:
        """After each of its frames."""
        self._recipe = recogniser.snapshot.engine.spec.id
        people = recogniser.snapshot.ids
        self._by_number = {track.id: self._follow(track, people) for track in recogniser.tracks}
        for track, look in recogniser.looks:
            followed = self._followed.get(track)
            if not followed or look.view.quality.flaw or track.doubted or track.why_not_live:
                continue
            seconds = max(0, look.view.time - track.born_at)
            followed.face.best.offer(look, seconds, recogniser.point)
            draft = followed.look
            if draft and _is_new_look(track, look, people, draft.person, recogniser.point):
                draft.best.offer(look, seconds, recogniser.point)

    def report(
        self, faces: Sequence[SeenFace], visits: Iterable[Visit], now: float, leave_after: float
    ) -> None:
        """Nothing here waits for the disk. `visits` are those that are being logged."""
        seen = [(face, kept) for face in faces if (kept := self._by_number.get(face.track))]
        drafts = [(face, followed.face) for face, followed in seen if face.stranger]
        drafts += [(face, look) for face, followed in seen if (look := _grown(followed.look))]
        in_view = {draft.id for _, draft in drafts}
        for face, draft in drafts:
            best = draft.best
            if best.shots:
                draft.first = draft.first or now
                where = self._camera, draft.first, now, bool(face.live)
                shots = best.shots, best.edition, self._recipe
                self._inbox.put(
                    Tracklet(draft.id, draft.person, *where, *shots, in_view, leave_after)
                )
        self._picture(visits, {face.person: kept.face.best for face, kept in seen if face.person})

    def tracklet(self, track: int) -> str | None:
        """Of the stranger on that track."""
        followed = self._by_number.get(track)
        return followed.face.id if followed and followed.face.first else None

    def _follow(self, track: Track, people: Sequence[str]) -> _Followed:
        if (followed := self._followed.get(track)) is None:
            followed = self._followed[track] = _Followed(track.identity)
        # A face that fails the check gets a new identity too, though it is the same.
        is_suspect = track.why_not_live and not (track.jumped or track.doubted)
        if followed.identity is not track.identity and not is_suspect:
            followed.identity = track.identity
            followed.face = _Draft(BestShots(SHOTS_A_TRACK))
        if track.is_exposed or track.person is not None:  # it was no stranger after all
            self._withdraw(followed.face)
        if followed.look and (track.is_exposed or followed.look.person in track.rejected):
            self._withdraw(followed.look)
            followed.look = None
        if track.person is not None and track.liveness.verdict is Verdict.REAL:
            person = people[track.person]
            if not followed.look or followed.look.person != person:
                followed.look = _Draft(BestShots(LOOK_PICTURES), person)
        return followed

    def _withdraw(self, draft: _Draft) -> None:
        if draft.first:
            self._inbox.put(Withdrawal(draft.id))
            draft.id = uuid4().hex
            draft.first = None

    def _picture(self, visits: Iterable[Visit], shots: dict[str, BestShots]) -> None:
        """Each visit with the face that began it, which is the one to blame if it is wrong."""
        before = self._pictured
        self._pictured = {}
        for visit in visits:
            best, edition = before.get(visit.id) or (shots.get(visit.person), 0)
            if best and best.shots:
                if best.edition != edition:
                    self._inbox.put(Evidence(visit.id, best.shots[0].sample))
                self._pictured[visit.id] = best, best.edition


def _grown(look: _Draft | None) -> _Draft | None:
    return look if look and len(look.best.shots) >= FEWEST_POOR_VIEWS else None


def _is_new_look(
    track: Track, look: Look, people: Sequence[str], person: str | None, point: OperatingPoint
) -> bool:
    """A good view in the flesh that is nearest to the person, and barely earns their name."""
    view = look.view
    if not people or people[int(look.stabilities.argmax())] != person:
        return False
    yaw, _ = view.face.pose or (0, 0)
    is_good = view.quality.sure and abs(yaw) < MOST_YAW and not (view.crowded or view.quality.soft)
    is_checked = track.is_live and track.liveness.verdict is Verdict.REAL
    return is_good and is_checked and point.fits_poorly(float(look.stabilities.max()))
