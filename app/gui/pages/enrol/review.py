"""The review of one person's samples. It only shows and asks."""

from collections.abc import Iterator, Sequence

from PySide6.QtWidgets import QLabel, QPushButton, QWidget

from stableface.app.gui.pages.enrol.recording import MARGIN, Action
from stableface.app.gui.theme import restyle
from stableface.app.gui.widgets.basics import button, label, literal, plain_tip, short
from stableface.app.gui.widgets.faces import FaceStrip
from stableface.app.gui.widgets.layouts import STRETCH, Panel, column, row, stack
from stableface.app.gui.widgets.people_dialogs import ask_same_person
from stableface.app.gui.widgets.unsaved_samples import UnsavedSamples
from stableface.core.words import plural
from stableface.enrollment.review import Doubt, Review
from stableface.enrollment.steps import Enrolment
from stableface.enrollment.verdict import HIGHLIGHTS, Verdict

HOW_TO = "Click a picture to leave it out."
MOST_NOTES = 30


class ReviewStep(QWidget):
    def __init__(
        self, save: Action, add_to_other: Action, everyone: Action, again: Action, cancel: Action
    ) -> None:
        super().__init__()
        self.review: Review | None = None
        self.title = label(role="title", wrap=False)
        self.summary = label()
        self.warning = label(role="warning")
        self.problem = label(role="warning")
        self.samples = UnsavedSamples(92)
        self.highlights = FaceStrip([], 132)
        self._see_all = button("", self._show_all, "link")
        self._few = Panel(column(self.highlights, row(self._see_all, STRETCH), STRETCH))
        self._all = Panel(column(label(HOW_TO, "muted"), self.samples, gap=6))
        self._pictures = stack(self._few, self._all)
        self._everyone = button("", everyone)
        self.save = button("", save)
        self._other = button("", add_to_other, "primary")
        ways_back = button("Cancel", cancel), button("Start again", again), self._everyone
        foot = row(*ways_back, STRETCH, self.save, self._other)
        parts = self.title, self.summary, self.warning, self._pictures, self.problem, foot
        self.setLayout(column(*parts, margin=MARGIN, gap=8, grow=self._pictures))

    @property
    def main(self) -> QPushButton:
        return self.save if self._other.isHidden() else self._other

    def show_review(self, review: Review, verdict: Verdict, enrolment: Enrolment) -> None:
        self.review = review
        draft = review.draft
        if self.samples.samples != enrolment.draft.samples:
            self.samples.show_samples(enrolment.draft.samples, enrolment.left_out)
            shows_all = enrolment.left_out or len(draft.samples) <= HIGHLIGHTS
            self._pictures.setCurrentWidget(self._all if shows_all else self._few)
        samples = plural(len(draft.samples), "sample")
        self.highlights.pictures = [each.jpeg for each in verdict.highlights]
        self.highlights.update()
        self._see_all.setText(f"See all {samples}")
        self.title.setText(verdict.headline)
        summary = (
            f"{samples} of {short(draft.name, 40)}, not stored until you save. {verdict.advice}"
        )
        summarise(self.summary, summary, enrolment.notes)
        self.warning.setText(" ".join(_warnings(review)))
        self.warning.setVisible(bool(self.warning.text()))
        self.problem.setVisible(bool(self.problem.text()))
        self._everyone.setText(f"Name all {len(enrolment.groups)} people…")
        self._everyone.setVisible(len(enrolment.groups) > 1)
        self._offer_saves(review)

    def _show_all(self) -> None:
        self._pictures.setCurrentWidget(self._all)
        self.samples.setFocus()

    def _offer_saves(self, review: Review) -> None:
        draft = review.draft
        other = review.lookalike
        is_new = review.deleted or not draft.person
        # More of someone who is enrolled is theirs, even if they also resemble another.
        duplicate = other is not None and (is_new or review.doubt is not None)
        self._other.setText(literal(f"Add to {short(other.name)}") if other else "")
        self._other.setVisible(duplicate)
        if review.doubt:
            self.save.setText("Save anyway…")
        else:
            plainly = not (duplicate or review.deleted)
            self.save.setText("Save and try it" if plainly else "Save as a new person")
        restyle(self.save, role="" if duplicate or review.doubt else "primary")
        for each in (self.save, self._other):
            each.setEnabled(bool(draft.takes))


def _warnings(review: Review) -> Iterator[str]:
    name = short(review.draft.name, 40)
    if review.deleted:
        yield f"{name} was deleted meanwhile."
    if review.doubt:
        yield f"This may not be {name}." if review.draft.person else "This may show two people."
    if review.lookalike:
        yield f"This looks like {short(review.lookalike.name, 40)}, who is already enrolled."


def summarise(summary: QLabel, text: str, notes: Sequence[str]) -> None:
    """The first note follows the text, and the others are in the tooltip."""
    more = [f"({plural(len(notes) - 1, 'more note')}: point here.)"] * (len(notes) > 1)
    summary.setText(" ".join([text.strip(), *notes[:1], *more]))
    summary.setToolTip(plain_tip("\n".join(notes[:MOST_NOTES])))


def ask_about(page: QWidget, doubt: Doubt, then: Action) -> None:
    name = short(doubt.name)
    text = "They aren't alike enough to be sure. Two people under one name would both get it."
    known = doubt.name, [each.jpeg for each in doubt.known]
    offered = "To be added", [each.jpeg for each in doubt.offered]
    ask_same_person(page, f"Are both {name}?", text, known, offered, f"Yes, both are {name}", then)
