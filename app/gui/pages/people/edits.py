"""The edits that ask first: those that could join two people's faces, or lose a person."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from stableface.app.gui.session import Session
from stableface.app.gui.widgets import dialogs
from stableface.app.gui.widgets.basics import short
from stableface.app.gui.widgets.people_dialogs import ask_person, ask_same_person
from stableface.app.insights.likeness import differing_faces, likeliest_owners
from stableface.core.words import enumerated, plural
from stableface.models.gallery.edits import NewPerson
from stableface.models.gallery.gallery import Person
from stableface.models.gallery.groups import in_words

Ranked = Callable[[list[Person], list[bytes]], None]  # the likeliest first, and pictures to show


class Edits:
    def __init__(self, parent: QWidget, session: Session) -> None:
        self._parent = parent
        self._session = session
        self._workspace = session.workspace

    def ask_merge(self, person: Person, samples: Sequence[int]) -> None:
        """`samples` are all of theirs."""

        def ask(people: list[Person], pictures: list[bytes]) -> None:
            title = f"Merge {short(person.name)} into…"
            text = "Their recordings and visits go to the person you choose, whose name stays."
            merge = partial(self.merge, person, samples)
            ask_person(self._parent, self._session, title, text, people, "Merge", merge, pictures)

        self._rank_owners(person, samples, ask)

    def merge(self, person: Person, samples: Sequence[int], into: Person) -> None:
        edit = partial(self._workspace.merge, person.id, into.id)
        self._join(person, samples, into, short(person.name), "Merge anyway", edit)

    def ask_move(self, person: Person, samples: Sequence[int]) -> None:
        def create(name: str) -> None:
            self._session.edit(partial(self._workspace.move_samples, samples, NewPerson(name)))

        def ask(people: list[Person], pictures: list[bytes]) -> None:
            title = f"Move {plural(len(samples), 'sample')} to…"
            text = "The likeliest people come first."
            move = partial(self.move, person, samples)
            ask_person(
                self._parent, self._session, title, text, people, "Move", move, pictures, create
            )

        self._rank_owners(person, samples, ask)

    def move(self, person: Person, samples: Sequence[int], to: Person) -> None:
        edit = partial(self._workspace.move_samples, samples, to.id)
        self._join(person, samples, to, "To be moved", "Move anyway", edit)

    def remove(self, person: Person, samples: Sequence[int]) -> None:
        if len(samples) < person.samples:
            self._session.edit(partial(self._workspace.remove_samples, samples))
        else:
            self.delete(person)

    def delete(self, *people: Person) -> None:
        samples = plural(sum(each.samples for each in people), "sample")
        who = f"{enumerated([short(each.name) for each in people])}. " * (len(people) > 1)
        dialogs.confirm(
            self._parent,
            f"Delete {short(in_words(people))}?",
            f"{who}Their {samples} and all their visits go too. "
            "Undo can bring them back only until the window closes.",
            "Delete",
            lambda: self._session.edit(partial(self._workspace.delete, *(p.id for p in people))),
        )

    def _rank_owners(self, person: Person, samples: Sequence[int], then: Ranked) -> None:
        rank = partial(likeliest_owners, self._workspace, person.id, samples)
        self._session.read(rank, lambda found: then(*found))

    def _join(
        self,
        person: Person,
        samples: Sequence[int],
        other: Person,
        caption: str,
        action: str,
        edit: Callable[..., str],
    ) -> None:
        def decide(differing: tuple[list[bytes], list[bytes]] | None) -> None:
            if differing is None:
                self._session.edit(edit)
                return
            title = "These may be two different people"
            text = f"With both under one name, either would be called {short(other.name)}."
            offered = caption, differing[0]
            known = other.name, differing[1]
            insist = partial(self._session.edit, partial(edit, insisted=True))
            ask_same_person(self._parent, title, text, offered, known, action, insist)

        compare = partial(differing_faces, self._workspace, person.id, samples, other.id)
        self._session.read(compare, decide)
