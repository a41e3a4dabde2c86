"""One enrolment from the name to the save. A page only shows it, and drops it to cancel."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from stableface.core.arrays import Picture, evenly
from stableface.core.errors import StablefaceError
from stableface.core.zones import Zone
from stableface.enrollment.clustering import Clustering, SeveralPeople
from stableface.enrollment.draft import Draft, take_of
from stableface.enrollment.guide import Guidance, Guide
from stableface.enrollment.recorder import Recorder
from stableface.enrollment.review import Doubt, People, Review, addressed, review
from stableface.enrollment.takes import takes_of_each, takes_of_one
from stableface.models.faces.samples import Sample
from stableface.models.gallery.gallery import Person
from stableface.models.gallery.names import checked_name, name_key

MOST_GROUPS = 60
FACES_THAT_CHOOSE = 8  # from all the seconds that there are, as the pose will have changed
CROSSED_OUT = "The crossed-out photos may be someone else. Click those that aren't."


class Step(Enum):
    NAMING = auto()
    RECORDING = auto()
    REVIEWING = auto()  # one person's samples
    GROUPING = auto()  # those of everyone in some files
    SAVED = auto()


@dataclass(eq=False)
class Group:
    """One of the people in some files. Nothing is stored of one who is left without a name."""

    draft: Draft
    lookalike: Person | None


class Enrolment:
    """`see` is for the camera's thread. The other methods may wait, so they belong in a job."""

    def __init__(
        self, people: People, name: str = "", person: str | None = None, consented: bool = False
    ) -> None:
        """It is of the enrolled `person`, or of whoever has the `name` now, or of someone new."""
        self._people = people
        self._consented = consented
        self.step = Step.NAMING
        self.draft = addressed(Draft(people.engine, name and checked_name(name), person), people)
        self._known = people.faces(self.draft.person) if self.draft.person else self.draft.faces
        self.groups: list[Group] = []
        self.notes: list[str] = []
        self.left_out: frozenset[Sample] = frozenset()
        self._insisted: set[str] = set()
        self._guide: Guide | None = None
        self._looking = threading.Lock()

    @property
    def guidance(self) -> Guidance:
        guide = self._guide
        return guide.guidance if guide else Guidance()

    @property
    def has_unsaved_work(self) -> bool:
        if self.step is Step.RECORDING:
            return bool(self.guidance.samples)
        return self.step in (Step.REVIEWING, Step.GROUPING)

    def record(
        self, source: str, liveness: bool, chosen: Sequence[Sample] = (), zones: Sequence[Zone] = ()
    ) -> None:
        """`chosen` shows whom to record, whoever else is in view."""
        engine = self.draft.engine
        chosen = chosen[evenly(len(chosen), FACES_THAT_CHOOSE)]
        faces = take_of(engine, source, chosen).faces if chosen else None
        # Compiles the learning kernels now, rather than in the middle of the recording.
        engine.spec.learner().replay(engine.spec.cohort.faces[:2], steps=1)
        self._guide = Guide(Recorder(engine, source, liveness, zones), self._known, faces)
        self.step = Step.RECORDING

    def see(self, picture: Picture, time: float) -> None:
        with self._looking:
            if self._guide and not self._guide.guidance.complete:
                self._guide.see(picture, time)

    def finish(self) -> None:
        """End the recording, if one is under way."""
        with self._looking:
            if guide := self._guide:
                self.draft = replace(self.draft, takes=[guide.finish()], learner=guide.learner)
                self.step = Step.REVIEWING
                self._guide = None

    def use(self, clusterings: Sequence[Clustering]) -> None:
        """Files of one evident person go to the review, if there is a name. Others are grouped."""
        everyone = takes_of_each(clusterings)
        if len(everyone) > MOST_GROUPS:
            self.notes.append(
                f"Of {len(everyone)} people, the {MOST_GROUPS} seen most are offered."
            )
        drafts = (Draft(self.draft.engine, "", takes=takes) for takes in everyone[:MOST_GROUPS])
        self.groups = [Group(each, review(each, self._people).lookalike) for each in drafts]
        step = Step.GROUPING
        if self.draft.name:
            try:
                self._take_one(clusterings)
                step = Step.REVIEWING
            except SeveralPeople:
                self.notes.append(f"It isn't clear which of them is {self.draft.name}.")
        self.step = step

    def show_everyone(self) -> None:
        """From the review of one person to all the groups, of which theirs keeps the name."""
        theirs = set(self.draft.without(self.left_out).samples)
        own = max(self.groups, key=lambda group: len(theirs.intersection(group.draft.samples)))
        self.name_group(own, addressed(self.draft, self._people).name)
        self.left_out = self.left_out.intersection(own.draft.samples)  # the others' are theirs
        self.notes = [note for note in self.notes if note != CROSSED_OUT]
        self.step = Step.GROUPING

    def name_group(self, group: Group, name: str) -> None:
        group.draft = addressed(replace(group.draft, name=name.strip(), person=None), self._people)

    def give_to(self, person: Person) -> None:
        self.draft = replace(self.draft, name=person.name, person=person.id)

    def enrol_anew(self) -> None:
        """Under the name that a person had who was deleted meanwhile."""
        self.draft = replace(self.draft, person=None)

    def review(self) -> Review:
        """Of the one person, as the gallery is now."""
        return review(self.draft.without(self.left_out), self._people)

    def doubt(self) -> Doubt | None:
        """The next one that the user must settle before the save can succeed."""
        doubts = (review(each, self._people).doubt for each in self._drafts() if not each.insisted)
        return next(filter(None, doubts), None)

    def insist(self, doubt: Doubt) -> None:
        self._insisted.add(
            _addressee(addressed(Draft(self.draft.engine, doubt.name), self._people))
        )

    def save(self) -> str:
        """After a failure everything is still here, and it can be called again."""
        drafts = self._drafts()
        if not drafts:
            raise StablefaceError("There is nothing to save. Give a name, and keep a sample.")
        said = self._people.save_all(drafts)
        self.step = Step.SAVED
        return said

    def _take_one(self, clusterings: Sequence[Clustering]) -> None:
        """Photos that the engine can't confirm are shown too, left out until the user says."""
        sure = takes_of_one(clusterings, self._known, lambda note: None)
        takes = takes_of_one(clusterings, self._known, self.notes.append, trusting=True)
        self.draft = replace(self.draft, takes=takes)
        self.left_out = frozenset(self.draft.samples).difference(*(each.samples for each in sure))
        if self.left_out:
            self.notes.insert(0, CROSSED_OUT)

    def _drafts(self) -> list[Draft]:
        """One for each person: several groups may have been given the same name."""
        grouping = self.step is Step.GROUPING
        drafts: dict[str, Draft] = {}
        for each in [group.draft for group in self.groups] if grouping else [self.draft]:
            draft = addressed(each.without(self.left_out), self._people)
            if draft.name and draft.takes:
                key = _addressee(draft)
                takes = [*drafts[key].takes, *draft.takes] if key in drafts else draft.takes
                drafts[key] = replace(
                    draft, takes=takes, insisted=key in self._insisted, consented=self._consented
                )
        return list(drafts.values())


def _addressee(draft: Draft) -> str:
    return draft.person or name_key(draft.name)
