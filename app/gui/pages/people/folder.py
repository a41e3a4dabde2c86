"""Enrolling a folder of people as one edit: who is in it, their consent, and how it went."""

import os
import re
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QWidget

from stableface.app.enrolling import prepare_each
from stableface.app.gui.session import Session
from stableface.app.gui.widgets.basics import choices, label, short
from stableface.app.gui.widgets.dialogs import Question, ask_consent, folder_to_open
from stableface.app.sources.people_folder import PeopleFolder, people_in
from stableface.app.workspace.workspace import Workspace
from stableface.core.progress import Progress
from stableface.core.words import enumerated, plural

ADVICE_FOR_COMMANDS = re.compile(r" If [^.]*, pass --yes\.|, pass --yes if they are one person")
LETTERS_A_ROW = 75
BY_HAND = "To judge a doubted photo yourself, choose Enrol a person, then Use videos or photos."


@dataclass
class Summary:
    said: str = ""  # by the edit, if anyone was saved
    saved: int = 0
    failures: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def ask_for_folder(parent: QWidget) -> Path | None:
    return folder_to_open(parent, "A folder with a sub-folder or a named photo for each person")


def enrol_folder(parent: QWidget, session: Session, folder: Path) -> None:
    session.read(partial(people_in, folder), partial(_offer, parent, session, folder))


def _offer(parent: QWidget, session: Session, folder: Path, found: PeopleFolder) -> None:
    def start() -> None:
        work = partial(_enrol, session.workspace, found)
        session.run(work, partial(_show_summary, parent, session, folder, len(found.people)))

    remarks = []
    if known := [short(each) for each in found.people if session.workspace.find(each)]:
        remarks.append(f"It adds to those who are enrolled already: {enumerated(known, 4)}.")
    if found.nameless:
        remarks.append(f"It leaves out {plural(len(found.nameless), 'file')} with nobody's name.")
    names = _lines("People in the folder", [*found.people], most=5)
    title = f"Enrol {plural(len(found.people), 'person', 'people')} from {short(folder.name, 40)}?"
    text = " ".join(["The names come from its files and sub-folders.", *remarks])
    ask_consent(parent, title, text, "Enrol", start, names, several=True)


def _enrol(workspace: Workspace, found: PeopleFolder, progress: Progress) -> Summary:
    """Nobody is saved until all have been looked at, so that Cancel leaves nothing behind."""
    summary = Summary()
    tell, fail = summary.notes.append, summary.failures.append
    with closing(prepare_each(workspace, found, progress, tell, fail)) as each:
        drafts = [replace(draft, consented=True) for draft in each]
    if drafts:
        summary.said = workspace.save_all(drafts, progress)
        summary.saved = len(drafts)
    return summary


def _show_summary(
    parent: QWidget, session: Session, folder: Path, offered: int, summary: Summary
) -> None:
    told = [each.replace(f"{folder}{os.sep}", "") for each in summary.failures + summary.notes]
    lines = [ADVICE_FOR_COMMANDS.sub("", each) for each in told]
    details = [_lines("Who and what was left out", lines, most=10)] if lines else []
    advice = [label(BY_HAND, "muted")] if lines != told else []
    title = f"Enrolled {summary.saved} of {plural(offered, 'person', 'people')}"
    text = summary.said or "Nothing was saved."
    question = Question(parent, title, text, *details, *advice, width=640)
    question.cancel.setText("Done")
    if summary.said:
        session.edited(summary.said)
        question.offer("Undo", partial(session.undo_if_last, summary.said))
    question.open()
    question.cancel.setFocus()


def _lines(name: str, lines: list[str], most: int) -> QListWidget:
    """It scrolls if there are more than `most` lines of text."""
    made = choices(name)
    made.setWordWrap(True)
    made.setTextElideMode(Qt.TextElideMode.ElideNone)
    made.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
    made.setProperty("dense", True)
    made.addItems(lines)
    rows = sum(1 + len(each) // LETTERS_A_ROW for each in lines)
    made.setFixedHeight(min(most, rows) * (made.fontMetrics().height() + 8))
    return made
