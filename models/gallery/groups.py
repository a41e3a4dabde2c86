"""Groups, such as Family or Choir. A group is its members, and goes with the last of them."""

import uuid
from collections.abc import Collection, Iterable, Sequence

from stableface.core.errors import StablefaceError
from stableface.core.words import plural
from stableface.models.gallery.change import AMONG, Change, among
from stableface.models.gallery.gallery import Gallery, Person, timestamp
from stableface.models.gallery.names import checked_name, name_key, search_key


def all_groups(people: Iterable[Person]) -> list[str]:
    return sorted({group for each in people for group in each.groups}, key=search_key)


def in_words(people: Sequence[Person]) -> str:
    return people[0].name if len(people) == 1 else plural(len(people), "person", "people")


def regroup(
    gallery: Gallery, people: Collection[str], join: Sequence[str], leave: Sequence[str]
) -> Change:
    with gallery.changing() as change:
        members = [gallery.person(each) for each in people]
        memberships = Memberships(change)
        sentences = []
        for group in map(memberships.spelling, leave):
            leaving = [each for each in members if memberships.remove(each.id, group)]
            if not leaving:
                raise StablefaceError(f"{group} doesn't have {in_words(members)}. Check the names.")
            sentences.append(f"Took {in_words(leaving)} out of {group}.")
        for group in map(memberships.spelling, join):
            joining = [each for each in members if memberships.add(each.id, group)]
            known = f"{group} already has {in_words(members)}."
            sentences.append(f"Put {in_words(joining)} in {group}." if joining else known)
        change.sentence = " ".join(sentences)
    return change


def memberships_of(gallery: Gallery, person: str) -> list[tuple[str, str]]:
    """Each group's name, and when they joined it."""
    query = "SELECT name, joined FROM memberships WHERE person = ? ORDER BY name"
    with gallery.store.reading() as db:
        return list(db.execute(query, [person]))


class Memberships:
    """Within one edit. Names are compared as people's are, and keep their first spelling."""

    def __init__(self, change: Change) -> None:
        self._change = change
        names = change.db.execute("SELECT DISTINCT name FROM memberships")
        self._spellings: dict[str, str] = {name_key(name): name for (name,) in names}

    def spelling(self, group: str) -> str:
        return self._spellings.setdefault(name_key(group), checked_name(group, "group"))

    def add(self, person: str, group: str, joined: str | None = None) -> bool:
        """Whether they were not in it yet."""
        if self._ids(person, group):
            return False
        self._change.touch(person)
        row = {"person": person, "name": self.spelling(group), "joined": joined or timestamp()}
        self._change.insert("memberships", id=uuid.uuid4().hex, **row)
        return True

    def remove(self, person: str, group: str) -> bool:
        """Whether they were in it."""
        if ids := self._ids(person, group):
            self._change.touch(person)
            self._change.delete("memberships", f"id {AMONG}", among(ids))
        return bool(ids)

    def _ids(self, person: str, group: str) -> list[str]:
        rows = self._change.db.execute(
            "SELECT id, name FROM memberships WHERE person = ?", [person]
        )
        return [key for key, name in rows if name_key(name) == name_key(group)]
