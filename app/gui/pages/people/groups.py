"""Choosing the groups of one person, or of several at once."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QWidget

from stableface.app.gui.session import Session
from stableface.app.gui.widgets.basics import literal, short
from stableface.app.gui.widgets.dialogs import Question, text_field
from stableface.app.gui.widgets.layouts import STRETCH, column, scrolling
from stableface.models.gallery.gallery import Person
from stableface.models.gallery.groups import all_groups, in_words

State = Qt.CheckState
IN_VIEW = 6  # groups; more are scrolled to


def ask_groups(parent: QWidget, session: Session, people: Sequence[Person]) -> None:
    before = {group: _state(group, people) for group in all_groups(session.people)}
    boxes = {group: QCheckBox(literal(short(group, 44))) for group in before}
    for group, box in boxes.items():
        box.setCheckState(before[group])
    area = scrolling(column(*boxes.values(), STRETCH, gap=8))
    area.setFixedHeight(min(IN_VIEW, len(boxes)) * (parent.fontMetrics().height() + 12))
    new = text_field("A new group", example="A new group, such as Family or Choir")

    def changed_to(state: Qt.CheckState) -> list[str]:
        return [group for group, box in boxes.items() if before[group] != box.checkState() == state]

    def save() -> None:
        join = [*changed_to(State.Checked), *filter(None, [new.text().strip()])]
        leave = changed_to(State.Unchecked)
        if join or leave:
            ids = [each.id for each in people]
            session.edit(partial(session.workspace.regroup, ids, join, leave))

    title = f"The groups of {short(in_words(people), 40)}"
    Question(parent, title, "A person can be in several.", area, new).ask("Save", save)
    new.setFocus()


def _state(group: str, people: Sequence[Person]) -> Qt.CheckState:
    members = [group in each.groups for each in people]
    if all(members):
        return State.Checked
    return State.PartiallyChecked if any(members) else State.Unchecked
