"""The side of the Inbox page: all that is on the chosen card, and what can be done with it."""

from collections.abc import Sequence
from functools import partial

from stableface.app.cards import card_draft
from stableface.app.gui.session import Session
from stableface.app.gui.thumbnails import Thumbnails
from stableface.app.gui.widgets.basics import Line, button, label, once, short
from stableface.app.gui.widgets.faces import Pictures
from stableface.app.gui.widgets.layouts import STRETCH, Panel, column, row, scrolling
from stableface.app.gui.widgets.naming import Naming
from stableface.app.gui.wording import length_in_words, moment_in_words
from stableface.app.insights.likeness import by_likeness
from stableface.core.words import plural
from stableface.enrollment.draft import Draft
from stableface.enrollment.review import enrolled
from stableface.models.gallery.attendance import Checked
from stableface.models.gallery.gallery import Person
from stableface.models.inbox.cards import Card, CardVisit

ROOM = 300  # pixels, for the pictures
VISITS_LISTED = 30
UNNAMED = "Named, they keep these visits."


class CardPane(Panel):
    def __init__(self, session: Session, thumbnails: Thumbnails) -> None:
        super().__init__(role="card", width=ROOM + 36)
        self._session = session
        self._cards: Sequence[Card] = ()
        self.title = Line("", "heading")
        self._about = label(role="muted")
        self._portrait = Pictures("As they are enrolled", session.thumbnails, 56, 28)
        self.pictures = Pictures("The card's pictures", thumbnails, 72, 6)
        self.visits = label()
        self._name = once(button("Name…", self.ask_who, "primary"))
        self._learn = once(button("Learn this look", self._approve, "primary"))
        self._dismiss = once(button("Dismiss", self.dismiss))
        words = column(self.title, self._about, gap=2)
        head = row(self._portrait, words, grow=words)
        details = scrolling(column(self.pictures, self.visits, STRETCH))
        actions = row(self._name, self._learn, STRETCH, self._dismiss)
        self.setLayout(column(head, details, actions, margin=12, grow=details))

    def show_cards(self, cards: Sequence[Card]) -> None:
        self._cards = cards
        card = self._card
        person = enrolled(self._session.workspace, card.person) if card else None
        self._portrait.setVisible(person is not None)
        self._learn.setVisible(person is not None)
        self._name.setVisible(card is not None and person is None)
        self._dismiss.setEnabled(bool(cards))
        pictures = card.pictures if card else ()
        columns = 4 if len(pictures) <= 8 else 6
        side = (ROOM + Pictures.GAP) // columns - Pictures.GAP
        self.pictures.show_samples(pictures, columns, side)
        self.visits.setText(_in_words(card.visits) if card else "")
        if person:
            self._portrait.show_samples([person.portrait])
            self.title.setText(f"A new look of {person.name}")
            self._about.setText(f"Learn it only if every picture is of {short(person.name)}.")
        else:
            self.title.setText("A visitor" if card else f"{len(cards) or 'No'} cards chosen")
            self._about.setText(UNNAMED if card else "Choose one to see its pictures.")

    def ask_who(self) -> None:
        card = self._card
        if card is None or card.person:
            return
        workspace = self._session.workspace

        def prepare() -> tuple[Draft, list[Person]]:
            draft = workspace.inbox.draft(card)
            return draft, by_likeness(workspace, draft.faces)

        def save(draft: Draft) -> None:
            self._session.edit(partial(workspace.save, draft))

        self._session.read(prepare, lambda found: Naming(self, self._session, save).ask(*found))

    def dismiss(self) -> None:
        if cards := [each.id for each in self._cards]:
            self._session.edit(partial(self._session.workspace.dismiss, *cards))

    @property
    def _card(self) -> Card | None:
        return self._cards[0] if len(self._cards) == 1 else None

    def _approve(self) -> None:
        workspace = self._session.workspace
        card = self._card
        assert card and card.person
        name = workspace.person(card.person).name
        self._session.edit(lambda: workspace.save(card_draft(workspace, card, name)))


def _in_words(visits: Sequence[CardVisit]) -> str:
    """The latest first."""

    def line(visit: CardVisit) -> str:
        length = length_in_words(visit.last - visit.first)
        remark = Checked.of(visit.checked).remark
        return " · ".join(
            filter(None, [moment_in_words(visit.first), length, visit.camera, remark])
        )

    lines = [line(each) for each in visits[::-1][:VISITS_LISTED]]
    if earlier := len(visits) - len(lines):
        lines.append(f"and {plural(earlier, 'earlier visit')}")
    return "\n".join(lines)
