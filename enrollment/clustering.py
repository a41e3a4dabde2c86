"""Everyone in one video or one set of photos, and which of them it is of."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from stableface.core.arrays import Floats
from stableface.core.errors import StablefaceError
from stableface.core.quality import Flaw
from stableface.core.tracks.reasons import NotLive, Reason
from stableface.core.words import plural
from stableface.enrollment.cluster import Cluster
from stableface.enrollment.grouping import group
from stableface.enrollment.one_person import likeness, may_join
from stableface.models.engines.spec import EngineSpec
from stableface.models.faces.samples import Take

RIVAL = 0.65  # of the subject's time or photos: with more than this, either could be meant
AS_LONG = 0.95  # with this much, it comes down to who is in front
NOTICED = 0.25  # with this much, the others are mentioned
TIGHT_SET = 3  # photos


Fault = Flaw | NotLive


def _why(fault: Fault | None) -> str:
    if fault is Reason.SPOOF:
        return "it looks like a photo or screen. If it is a person, turn the liveness check off."
    if fault is Reason.FURNITURE:
        return "the face never moves, like a portrait's. To enrol from a picture, give its file."
    why = f"the face is {fault}" if fault else "none was found"
    return f"{why}. Use a closer, sharper picture."


class NoUsableFace(StablefaceError):
    def __init__(self, source: str, fault: Fault | None = None) -> None:
        super().__init__(f"No usable face in {source}: {_why(fault)}")


class SeveralPeople(StablefaceError):
    pass


@dataclass(frozen=True, eq=False)
class Clustering:
    source: str
    spec: EngineSpec
    clusters: Sequence[Cluster]  # each is surely one person, though one person may be several
    photos: Sequence[str] = ()  # none for a video
    fault: Fault | None = None  # what was most often wrong with a video's faces

    def subject(self, wanted: Floats | None = None, trusting: bool = False) -> Cluster:
        """The one whom the `wanted` faces (count, p) show, or else who is there most.

        Of photos it gives only those that are confirmed as one person, unless it is `trusting` the
        user's word for the others.
        """
        first, *rivals = contenders(self._people(), self.spec, wanted)
        lenient = self.photos and (trusting or not self.spec.calibration.judges_photos)
        if lenient and not self._is_halved(first, rivals):
            rivals = [each for each in rivals if each.has_met(first)]
        if not all(first.outshines(rival) for rival in rivals):
            raise SeveralPeople(self._why_unclear(first, rivals))
        if self.fault and first.is_stand_in and not matching([first], self.spec, wanted):
            raise SeveralPeople(f"The main face in {self.source} is unusable: {_why(self.fault)}")
        if not self.photos:
            return Cluster.joining([first])
        whole = self._confirmed_part(first, wanted)
        for other in self._unconfirmed(whole) if trusting else ():
            whole.absorb(other)
        return whole

    def take(self, wanted: Floats | None = None) -> Take:
        return self.take_of(self.subject(wanted))

    def take_of(self, person: Cluster) -> Take:
        if not self.photos:
            return person.take(self.source)
        (photo, _), *more = person.moments
        return person.take(plural(len(person.shots), "photo") if more else photo)

    def strays(self, person: Cluster) -> list[str]:
        """Sentences on what was left out for not showing this person."""
        if not self.photos:
            stay = sum(len(each.moments) for each in self.clusters) - len(person.moments)
            return [f"someone else in {self.source}."] * (stay > NOTICED * len(person.moments))
        theirs = _photos_of([person])
        doubted = _photos_of(self._unconfirmed(person))
        return [
            f"{photo} may be someone else. If it isn't, pass --yes."
            if photo in doubted
            else f"{photo} seems to show somebody other than the rest."
            for photo in self.photos
            if photo not in theirs
        ]

    def _confirmed_part(self, presumed: Cluster, wanted: Floats | None) -> Cluster:
        """Its main part, with any other photos that the `wanted` faces confirm as they do that."""
        shots = set(presumed.shots)
        parts = [each for each in self.clusters if not shots.isdisjoint(each.shots)]
        whole = Cluster.joining(contenders(parts, self.spec, wanted)[:1])
        if wanted is not None and len(wanted) and may_join(wanted, whole.faces, self.spec):
            for other in self._unconfirmed(whole):
                if may_join(wanted, other.faces, self.spec):
                    whole.absorb(other)
        return whole

    def _unconfirmed(self, person: Cluster) -> list[Cluster]:
        """Whoever else could be them: the one main face of photos that they aren't in."""
        others = [each for each in self.clusters if not (each.is_beside or each.has_met(person))]
        faces = Counter(moment for each in others for moment in each.moments)
        return [each for each in others if all(faces[moment] == 1 for moment in each.moments)]

    def _is_halved(self, first: Cluster, rivals: Sequence[Cluster]) -> bool:
        """Two tight sets that are all there is. One person's varied photos would scatter."""
        sizes = [len(each.moments) for each in (first, *rivals)]
        return min(sizes) >= TIGHT_SET and sum(sizes) == len(self.photos)

    def _people(self) -> Sequence[Cluster]:
        """To judge who is meant. Photos years apart differ, and were offered as one person.

        That speaks for the main face of each photo, and not for whoever stands beside it. And it
        speaks for nobody where nobody is in most of them.
        """
        if not self.photos:
            return self.clusters
        main = [each for each in self.clusters if not each.is_beside]
        people = joined(main, self.spec, presumed_one=True)
        if max(len(each.moments) for each in people) < len(self.photos) / 2:
            return self.clusters
        return people + [each for each in self.clusters if each.is_beside]

    def _why_unclear(self, first: Cluster, rivals: Sequence[Cluster]) -> str:
        count = len(rivals) + 1
        if not self.photos:
            shows = f"{self.source} shows {count} people for about as long"
            advice = "Record the person alone"
        elif len(self.photos) == 1:
            shows = f"{self.source} shows {count} people"
            advice = "Crop it, add a photo of the person alone"
        else:
            shows = f"The {self.source} show {count} people about as often"
            advice = "Take the others' photos out"
            if not (self._is_halved(first, rivals) or any(map(first.has_met, rivals))):
                one, other = (min(_photos_of([each])) for each in (first, rivals[0]))
                shows += f", such as in {one} and {other}"
                advice += ", pass --yes if they are one person"
        return f"{shows}, and it isn't clear whom to enrol. {advice}, or name each in the window."


def _photos_of(people: Sequence[Cluster]) -> set[str]:
    return {photo for each in people for photo, _ in each.moments}


def joined(
    clusters: Sequence[Cluster], spec: EngineSpec, presumed_one: bool = False
) -> list[Cluster]:
    faces = [each.faces for each in clusters]
    moments = [each.moments for each in clusters]
    groups = group(faces, spec, moments, presumed_one)
    return [Cluster.joining(clusters[index] for index in each) for each in groups]


def matching(clusters: Sequence[Cluster], spec: EngineSpec, wanted: Floats | None) -> list[Cluster]:
    """Those who look like the `wanted` faces, and nearly as much as anyone does."""
    if not clusters or wanted is None or not len(wanted):
        return []
    fits = likeness([each.faces for each in clusters], [wanted], spec)[:, 0]
    least = max(spec.calibration.many_apart, fits.max() - spec.calibration.same_sitting)
    return [each for each, fit in zip(clusters, fits, strict=True) if fit > least]


def contenders(
    clusters: Sequence[Cluster], spec: EngineSpec, wanted: Floats | None = None
) -> list[Cluster]:
    """Those who are there about the most, the likeliest subject first."""
    if len(clusters) > 1:
        clusters = matching(clusters, spec, wanted) or clusters
    most = max(len(each.moments) for each in clusters)
    found = [each for each in clusters if len(each.moments) > RIVAL * most]
    return sorted(found, key=lambda each: (len(each.moments) < AS_LONG * most, -each.prominence))
