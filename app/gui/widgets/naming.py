"""The questions between some pictures of a face and their being saved under a name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtWidgets import QWidget

from stableface.app.gui.session import Session
from stableface.app.gui.widgets.basics import short
from stableface.app.gui.widgets.dialogs import ask_consent
from stableface.app.gui.widgets.faces import FaceStrip
from stableface.app.gui.widgets.people_dialogs import ask_person, ask_same_person
from stableface.app.insights.likeness import pictures_if_different, would_be_named
from stableface.enrollment.draft import Draft
from stableface.enrollment.review import addressed
from stableface.models.gallery.gallery import Person

ABOUT_A_NEW_PERSON = (
    "These few pictures are a weak start: they may be missed when they turn, or in other light. "
    "Record more, on their page, makes the name surer."
)


@dataclass(frozen=True)
class Naming:
    parent: QWidget
    session: Session
    save: Callable[[Draft], object]
    record: Callable[[str | None], object] | None = None  # more of a person who is still there

    def ask(self, draft: Draft, people: Sequence[Person]) -> None:
        what = "The pictures and visits" if draft.card else "These pictures"
        ask_person(
            self.parent,
            self.session,
            "Who is this?",
            f"{what} go to the person you choose. The likeliest come first.",
            people,
            "Add",
            lambda who: self._check(replace(draft, name=who.name, person=who.id)),
            [sample.jpeg for sample in draft.samples],
            lambda name: self._enrol(replace(draft, name=name)),
        )

    def _enrol(self, draft: Draft) -> None:
        if (draft := addressed(draft, self.session.workspace)).person:
            self._check(draft)
            return
        pictures = FaceStrip([sample.jpeg for sample in draft.samples])
        title = f"Enrol {short(draft.name, 40)}?"
        save = partial(self.save, replace(draft, consented=True))
        ask_consent(self.parent, title, ABOUT_A_NEW_PERSON, "Enrol", save, pictures)

    def _check(self, draft: Draft) -> None:
        workspace = self.session.workspace

        def compare() -> tuple[list[bytes], bool]:
            others = pictures_if_different(workspace, draft)
            return others, not others or would_be_named(workspace, draft)

        def decide(compared: tuple[list[bytes], bool]) -> None:
            others, is_enough = compared
            if not others:
                self.save(draft)
                return
            name = short(draft.name)
            text = f"If you add them, this face may be named {name}, even if it is somebody else."
            record = None
            if not is_enough:
                text = (
                    f"These few pictures won't be enough to get this face named {name}. "
                    "If it is them, record a minute of them as they look now."
                )
                if self.record:
                    record = "Record more…", partial(self.record, draft.person)
            title = f"This may not be {draft.name}"
            sides = ("This face", [each.jpeg for each in draft.samples]), (draft.name, others)
            insist = partial(self.save, replace(draft, insisted=True))
            ask_same_person(self.parent, title, text, *sides, "Add anyway", insist, record)

        self.session.read(compare, decide)
