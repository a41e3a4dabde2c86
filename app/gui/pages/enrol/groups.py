"""Everyone in some files, a card each, to name, add to someone or skip. It only shows and asks."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from stableface.app.gui.pages.enrol.recording import MARGIN, Action, name_field
from stableface.app.gui.pages.enrol.review import summarise
from stableface.app.gui.widgets.basics import button, consent_box, label, short
from stableface.app.gui.widgets.layouts import STRETCH, Panel, column, row, scrolling
from stableface.app.gui.widgets.people_dialogs import suggest
from stableface.app.gui.widgets.unsaved_samples import GAP, UnsavedSamples
from stableface.core.words import plural
from stableface.enrollment.steps import Enrolment, Group
from stableface.models.gallery.gallery import Person

SIDE = 72
SCROLL_BAR = 14


class GroupCard(Panel):
    changed = Signal()

    def __init__(self, enrolment: Enrolment, group: Group, names: Sequence[str]) -> None:
        super().__init__(role="card")
        self._enrolment = enrolment
        self.group = group
        self.samples = UnsavedSamples(SIDE)
        self.samples.setWrapping(False)
        self.samples.setFixedHeight(SIDE + GAP + SCROLL_BAR)
        self.samples.show_samples(group.draft.samples, enrolment.left_out)
        self.name = name_field(group.draft.name)
        suggest(self.name, names)
        self.fate = label(role="muted", wrap=False)
        other = group.lookalike.name if group.lookalike else ""
        self.add = button(f"Add to {short(other)}", lambda: self.name.setText(other), "primary")
        self.skip = button("Skip", self.name.clear)
        answers = column(row(self.name, self.add, self.skip), self.fate, STRETCH, gap=6)
        self.setLayout(row(self.samples, Panel(answers, width=380), margin=10, gap=MARGIN))
        self.name.textChanged.connect(self._rename)
        self.samples.itemSelectionChanged.connect(self._leave_out)
        self._show()

    @property
    def kept(self) -> int:
        """How many samples will be stored."""
        draft = self.group.draft
        return len(draft.samples) - len(self.samples.left_out) if draft.name else 0

    def _rename(self, name: str) -> None:
        self._enrolment.name_group(self.group, name)
        self._show()

    def _leave_out(self) -> None:
        others = self._enrolment.left_out.difference(self.samples.samples)
        self._enrolment.left_out = others | self.samples.left_out
        self._show()

    def _show(self) -> None:
        draft = self.group.draft
        other = self.group.lookalike
        samples = plural(self.kept, "sample")
        if not self.kept:
            fate = "Skipped: nothing is stored."
        elif draft.person:
            fate = f"Adds {samples} to {short(draft.name)}."
        else:
            fate = f"A new person, with {samples}."
        if other and draft.person != other.id:
            fate += f" Looks like {short(other.name, 16)}."
        self.fate.setText(fate)
        self.add.setVisible(other is not None and not draft.name)
        self.skip.setVisible(bool(draft.name))
        self.changed.emit()


class GroupsStep(QWidget):
    def __init__(self, save: Action, again: Action, cancel: Action) -> None:
        super().__init__()
        self.cards: list[GroupCard] = []
        self.title = label(role="title", wrap=False)
        self._summary = label(role="muted")
        self.problem = label(role="warning")
        self._list = column(STRETCH, gap=8)
        self.area = scrolling(self._list)
        self.consent = consent_box(several=True)
        self.consent.toggled.connect(self._count)
        self.save = button("Save", save, "primary")
        self._ways_back = button("Cancel", cancel), button("Start again", again)
        foot = row(*self._ways_back, STRETCH, self.consent, self.save)
        parts = self.title, self._summary, self.area, self.problem, foot
        self.setLayout(column(*parts, margin=MARGIN, gap=8))

    def show_groups(self, enrolment: Enrolment, people: Sequence[Person]) -> None:
        self.clear()
        names = [each.name for each in people]
        self.title.setText(f"{plural(len(enrolment.groups), 'person', 'people')} found")
        summary = "Name those to enrol. An enrolled person's name adds to them."
        summarise(self._summary, summary, enrolment.notes)
        for place, group in enumerate(enrolment.groups):
            card = GroupCard(enrolment, group, names)
            card.changed.connect(self._count)
            self.cards.append(card)
            self._list.insertWidget(place, card)
        for before, after in pairwise(self.cards):
            before.name.returnPressed.connect(after.name.setFocus)
            before.name.returnPressed.connect(partial(self.area.ensureWidgetVisible, after))
        # From name to name: a key that is meant for the next one must never press Skip.
        fields = [card.name for card in self.cards]
        others = [each for card in self.cards for each in (card.samples, card.add, card.skip)]
        for one, following in pairwise(
            [*fields, self.consent, self.save, *others, *self._ways_back]
        ):
            self.setTabOrder(one, following)
        fields[-1].returnPressed.connect(self.consent.setFocus)
        self._count()

    def focus_on_a_name(self) -> None:
        min(self.cards, key=lambda card: bool(card.name.text())).name.setFocus()

    def clear(self) -> None:
        for card in self.cards:
            card.hide()
            card.deleteLater()
        self.cards = []
        self.problem.hide()
        self.consent.setChecked(False)

    def _count(self) -> None:
        named = sum(bool(card.kept) for card in self.cards)
        self.save.setText(f"Save {named} of {len(self.cards)}")
        self.save.setEnabled(bool(named) and self.consent.isChecked())
