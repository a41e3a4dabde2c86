"""Exporting people, and importing them."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from stableface.app.gui.session import Session
from stableface.app.gui.widgets import dialogs
from stableface.app.gui.widgets.basics import short
from stableface.core.progress import Progress
from stableface.models.archive.importing import DeletedPeople
from stableface.models.gallery.gallery import Person
from stableface.models.gallery.groups import in_words

NOT_IN_FILE_NAMES = re.compile(r'[/\\:*?"<>|]')


def ask_to_export(parent: QWidget, session: Session, people: Sequence[Person] = ()) -> None:
    """Everyone, unless `people` are given."""
    who = short(in_words(people), 40) if people else "everyone"
    file_name = f"Stableface, {NOT_IN_FILE_NAMES.sub('-', who)}.zip"
    if path := dialogs.file_to_save(parent, f"Export {who}", file_name):
        only = [each.id for each in people] or None
        session.run(partial(session.workspace.export, path, only=only), session.say)


def ask_to_import(parent: QWidget, session: Session) -> None:
    if path := dialogs.file_to_open(parent, "Import people", "Stableface exports (*.zip)"):
        _import(parent, session, path, restore=None)


def _import(parent: QWidget, session: Session, path: Path, restore: bool | None) -> None:
    def work(progress: Progress) -> str | DeletedPeople:
        try:
            return session.workspace.import_file(path, progress, restore)
        except DeletedPeople as deleted:
            return deleted

    def done(outcome: str | DeletedPeople) -> None:
        if isinstance(outcome, str):
            session.edited(outcome)
            return
        again = partial(_import, parent, session, path)
        text = f"{outcome.cause} They may have asked to be forgotten."
        question = dialogs.Question(parent, "Bring back deleted people?", text, width=500)
        question.offer("Bring them back", partial(again, restore=True), "danger")
        question.ask("Import without them", partial(again, restore=False)).setFocus()

    session.run(work, done)
