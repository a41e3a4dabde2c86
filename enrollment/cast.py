"""Everyone in one video or one set of photos, and which of them it is of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from core.arrays import Floats
from core.errors import StablefaceError
from core.tracks.reasons import Reason
from core.words import plural
from enrollment.candidate import Candidate
from enrollment.grouping import group
from enrollment.one_person import kinship, likeness
from models.engines.recipes import Recipe
from models.faces.quality import Flaw
from models.faces.samples import Take

RIVAL = 0.65  # of the subject's time or photos: with more than this, either could be meant
AS_LONG = 0.95
GLIMPSE = 3  # samples


Fault = Flaw | Literal[Reason.SPOOF]


def _explained(fault: Fault | None) -> str:
    if fault is Reason.SPOOF:
        return "it looks like a photo or screen. If it is a person, turn the liveness check off."
    return (
        f"{f'the face is {fault}' if fault else 'none was found'}. Use a closer, sharper picture."
    )


class NoUsableFace(StablefaceError):
    def __init__(self, source: str, fault: Fault | None = None) -> None:
        super().__init__(f"No usable face in {source}: {_explained(fault)}")


class SeveralPeople(StablefaceError):
    pass


@dataclass(frozen=True, eq=False)
class Cast:
    source: str
    recipe: Recipe
    candidates: Sequence[Candidate]  # each is surely one person, though one person may be several
    photos: Sequence[str] = ()  # none for a video
    fault: Fault | None = None  # what was most often wrong with a video's faces

    def subject(self, wanted: Floats | None = None, trusting: bool = False) -> Candidate:
        """The one whom the `wanted` faces (count, p) show, or else who is there most.

        An engine that is no judge of photos gives only those that it can confirm as one person,
        unless it is `trusting` the user's word for the others.
        """
        people = self._people()
        first, *rivals = contenders(people, self.recipe, wanted)
        if self._is_guessing and not self._is_halved(first, rivals):
            rivals = [each for each in rivals if each.has_met(first)]
        if not all(first.outshines(rival) for rival in rivals):
            raise SeveralPeople(self._why_unclear(len(rivals) + 1))
        if (
            self.fault
            and first.is_stand_in
            and not (wanted is not None and matching([first], self.recipe, wanted))
        ):
            raise SeveralPeople(
                f"The main face in {self.source} is unusable: {_explained(self.fault)}"
            )
        whole = Candidate.joining([first])
        for other in people if trusting and self._is_guessing else ():
            if not (other.has_met(whole) or other.is_beside):
                whole.absorb(other)
        return whole

    def take(self, wanted: Floats | None = None) -> Take:
        return self.take_of(self.subject(wanted))

    def take_of(self, person: Candidate) -> Take:
        if not self.photos:
            return person.take(self.source)
        (photo, _), *more = person.moments
        return person.take(plural(len(person.shots), "photo") if more else photo)

    def notes(self, person: Candidate) -> list[str]:
        """On what was left out for not showing this person."""
        theirs = {source for source, _ in person.moments}
        why = "seems to show somebody other than the rest."
        if self._is_guessing:
            engine = self.recipe.name
            why = f"may be someone else, for all that `{engine}` can tell. If not, pass --yes."
        return [f"Skipped: {photo} {why}" for photo in self.photos if photo not in theirs]

    @property
    def _is_guessing(self) -> bool:
        return bool(self.photos) and not self.recipe.calibration.judges_photos

    def _is_halved(self, first: Candidate, rivals: Sequence[Candidate]) -> bool:
        """Two tight sets that are all there is. One person's varied photos would scatter."""
        sizes = [len(each.moments) for each in (first, *rivals)]
        return min(sizes) >= GLIMPSE and sum(sizes) == len(self.photos)

    def _people(self) -> Sequence[Candidate]:
        """Photos years apart look less alike than a sitting does, and were offered as one person.

        That speaks for the main face of each photo, and not for whoever stands beside it.
        """
        if not self.photos:
            return self.candidates
        beside = [each for each in self.candidates if each.is_beside]
        main = [each for each in self.candidates if not each.is_beside]
        return joined(main, self.recipe, presumed_one=True) + beside

    def _why_unclear(self, count: int) -> str:
        if not self.photos:
            shows, advice = (
                f"{self.source} shows {count} people for about as long",
                "Record the person alone",
            )
        elif len(self.photos) == 1:
            shows, advice = (
                f"{self.source} shows {count} people",
                "Crop it, add a photo of the person alone",
            )
        else:
            shows = f"The {self.source} show {count} people about as often"
            advice = "Take the others' photos out"
        return f"{shows}, and it isn't clear whom to enrol. {advice}, or name each in the window."


def joined(
    candidates: Sequence[Candidate], recipe: Recipe, presumed_one: bool = False
) -> list[Candidate]:
    faces, moments = [each.faces for each in candidates], [each.moments for each in candidates]
    groups = group(faces, recipe, moments, presumed_one)
    return [Candidate.joining(candidates[index] for index in each) for each in groups]


def matching(candidates: Sequence[Candidate], recipe: Recipe, wanted: Floats) -> list[Candidate]:
    """Those who could be the person with the `wanted` faces, and nearly as likely as any."""
    if not candidates or not len(wanted):
        return []
    faces = [each.faces for each in candidates]
    fits, kin = (measure(faces, [wanted], recipe)[:, 0] for measure in (likeness, kinship))
    likely = (kin > 0) & (fits > fits.max() - recipe.calibration.same_sitting)
    return [each for each, is_likely in zip(candidates, likely, strict=True) if is_likely]


def contenders(
    candidates: Sequence[Candidate], recipe: Recipe, wanted: Floats | None = None
) -> list[Candidate]:
    """Those who are there about the most, the likeliest subject first."""
    if wanted is not None and len(candidates) > 1:
        candidates = matching(candidates, recipe, wanted) or candidates
    most = max(len(each.moments) for each in candidates)
    found = [each for each in candidates if len(each.moments) > RIVAL * most]
    return sorted(found, key=lambda each: (len(each.moments) < AS_LONG * most, -each.prominence))


def takes_of_one(
    casts: Sequence[Cast], wanted: Floats, tell: Callable[[str], None], trusting: bool = False
) -> list[Take]:
    """The subject of each cast. Where one alone doesn't say who that is, the others may.

    One that stays unclear is passed over with a message, unless all of them do.
    """
    subjects: dict[int, Candidate] = {}
    unclear: dict[int, SeveralPeople] = {}
    for index in [*range(len(casts))] * 2:
        if index not in subjects:
            try:
                subjects[index] = casts[index].subject(wanted, trusting)
                wanted = np.vstack([wanted, subjects[index].faces])
            except SeveralPeople as error:
                unclear[index] = error
    if not subjects:
        raise unclear[0]
    for index, cast in enumerate(casts):
        for note in (
            cast.notes(subjects[index]) if index in subjects else [f"Skipped: {unclear[index]}"]
        ):
            tell(note)
    return [casts[index].take_of(subjects[index]) for index in sorted(subjects)]


def takes_of_each(casts: Sequence[Cast]) -> list[list[Take]]:
    """Everyone's takes across the casts, whoever has most samples first."""
    found = [(cast, each) for cast in casts for each in cast.candidates]
    # A face that video gave up after a frame or two was passing, or is somebody's odd moment.
    found = [
        (cast, each) for cast, each in found if cast.photos or len(each.shots) >= GLIMPSE
    ] or found
    faces, moments = [each.faces for _, each in found], [each.moments for _, each in found]
    everyone = []
    for members in group(faces, casts[0].recipe, moments):
        parts: dict[Cast, Candidate] = {}
        for cast, each in (found[index] for index in members):
            parts.setdefault(cast, Candidate()).absorb(each)
        everyone.append([cast.take_of(person) for cast, person in parts.items()])
    return everyone
