"""Listing the inbox's cards and giving one to a person, for every interface."""

from dataclasses import replace
from typing import Any

from stableface.app.workspace.workspace import Workspace
from stableface.enrollment.draft import Draft
from stableface.enrollment.review import addressed
from stableface.models.gallery.names import checked_name
from stableface.models.inbox.cards import Card


def card_draft(workspace: Workspace, card: Card, name: str, insisted: bool = False) -> Draft:
    """A new look fits its person poorly by its nature, so their name alone approves it."""
    draft = addressed(replace(workspace.inbox.draft(card), name=checked_name(name)), workspace)
    is_approval = card.person is not None and card.person == draft.person
    return replace(draft, insisted=insisted or is_approval)


def listed_cards(workspace: Workspace) -> list[tuple[Card, dict[str, Any]]]:
    """Each with what the API and `inbox list --json` tell of it."""
    with workspace.gallery.store.reading():
        cards = workspace.inbox.cards()
        people = workspace.gallery.people_among({each.person or "" for each in cards})
    names = {each.id: each.name for each in people}

    def entry(card: Card) -> dict[str, Any]:
        return {
            "id": card.id,
            "kind": card.kind,
            "visits": len(card.visits),
            "first_seen": card.first_seen,
            "last_seen": card.last_seen,
            "name": names.get(card.person or ""),
            "cameras": card.cameras,
        }

    return [(card, entry(card)) for card in cards]
