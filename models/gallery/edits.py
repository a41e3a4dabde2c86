"""Every way to edit people. Each is one transaction, and returns the Change that `undo` takes."""

import hashlib
import sqlite3
import uuid
from collections.abc import Callable, Collection
from typing import NamedTuple

from stableface.core.errors import StablefaceError
from stableface.core.progress import ignore
from stableface.core.words import plural
from stableface.models.faces.portraits import portrait_score
from stableface.models.faces.samples import Sample, face_to_json
from stableface.models.gallery.change import AMONG, INBOX_CHANGED, LOG, Change, among
from stableface.models.gallery.errors import UndoBlocked
from stableface.models.gallery.gallery import Gallery, timestamp
from stableface.models.gallery.groups import Memberships, in_words, memberships_of
from stableface.models.gallery.names import checked_name, stored_source
from stableface.models.gallery.schema import hint, name_hint

# Children before their parents.
ERASED = (
    *LOG,
    *("card_pictures", "tracklets", "memberships"),
    *("pictures", "samples", "recordings", "people", "deleted_people"),
)


class NewPerson(NamedTuple):
    name: str


def rename(gallery: Gallery, person: str, name: str) -> Change:
    name = checked_name(name)
    with gallery.changing() as change:
        change.sentence = f"Renamed {gallery.person(person).name} to {name}."
        _require_free(gallery, name, but_for=person)
        change.touch(person)
        change.update("people", "id = ?", person, name=name, hint=name_hint(name))
    return change


def choose_portrait(gallery: Gallery, person: str, sample: int) -> Change:
    with gallery.changing() as change:
        change.sentence = f"Changed the portrait of {gallery.person(person).name}."
        if _owners(gallery, [sample]) != [person]:
            raise StablefaceError("That picture is now somebody else's. Choose another.")
        change.touch(person)
        change.update("people", "id = ?", person, portrait=sample)
    return change


def record_consent(gallery: Gallery, person: str) -> Change:
    with gallery.changing() as change:
        change.sentence = f"Recorded the consent of {gallery.person(person).name}."
        add_consent(change, person, timestamp())
    return change


def merge(gallery: Gallery, person: str, into: str) -> Change:
    with gallery.changing() as change:
        change.sentence = f"Merged {gallery.person(person).name} into {gallery.person(into).name}."
        if person == into:
            raise StablefaceError("A person can't be merged with themselves. Name two people.")
        change.touch(person, into)
        change.update("recordings", "person = ?", person, person=into)
        _hand_over(gallery, change, person, into)
        _drop_the_empty(change)
    return change


def move_samples(gallery: Gallery, samples: Collection[int], to: str | NewPerson) -> Change:
    """Part of a recording becomes a recording of its own, with the same source and time."""
    with gallery.changing() as change:
        owners = _owners(gallery, samples)
        change.touch(*owners)
        if isinstance(to, NewPerson):
            name = checked_name(to.name)
            _require_free(gallery, name)
            target = add_person(change, name)
        else:
            target = to
            name = gallery.person(to).name
            change.touch(target)
        change.sentence = f"Moved {_described(gallery, samples, owners)} to {name}."
        for owner in owners:
            _move(gallery, change, set(samples), owner, target)
        _drop_the_empty(change)
    return change


def remove_samples(gallery: Gallery, samples: Collection[int]) -> Change:
    with gallery.changing() as change:
        owners = _owners(gallery, samples)
        change.sentence = f"Removed {_described(gallery, samples, owners)}."
        change.touch(*owners)
        change.delete("samples", f"id {AMONG}", among(samples))
        _drop_the_empty(change)
    return change


def delete(gallery: Gallery, *people: str) -> Change:
    with gallery.changing() as change:
        change.sentence = f"Deleted {in_words([gallery.person(each) for each in people])}."
        change.touch(*people)
        theirs = f"recording IN (SELECT id FROM recordings WHERE person {AMONG})"
        change.delete("samples", theirs, among(people))
        _drop_the_empty(change)
    return change


def erase(gallery: Gallery) -> None:
    """Everyone, for good."""
    with gallery.changing() as change:
        for table in ERASED:
            change.db.execute(f"DELETE FROM {table}")
        change.db.execute("UPDATE state SET identity = random(), visits_revision = random()")
        change.db.execute(INBOX_CHANGED)
    gallery.store.shrink()


def undo(gallery: Gallery, earlier: Change, expire: Callable[[], object] = ignore) -> Change:
    """Wholly or not at all. Undoing the result is Redo.

    `expire` removes what may no longer be kept, before it is back on the disk.
    """
    with gallery.changing() as change:
        if not change.follows(earlier):
            raise UndoBlocked("another program has changed the same people since")
        try:
            change.reverse(earlier)
        except sqlite3.IntegrityError as error:
            raise UndoBlocked("a later change is in the way") from error
        if change.is_empty:
            raise UndoBlocked("those visits have been deleted since")
        query = f"SELECT id, name FROM people WHERE id {AMONG}"
        for person, name in change.db.execute(query, [among(change.people)]).fetchall():
            if any(each.id not in (person, *change.people) for each in gallery.namesakes(name)):
                raise UndoBlocked(f"somebody else is now called {name}")
        expire()
    return change


def add_person(
    change: Change, name: str, person: str | None = None, created: str | None = None
) -> str:
    person = person or uuid.uuid4().hex
    created = created or timestamp()
    change.touch(person)
    change.insert("people", id=person, name=name, hint=name_hint(name), created=created)
    return person


def add_consent(change: Change, person: str, given: str) -> None:
    """One that is recorded already keeps its date."""
    change.touch(person)
    change.update("people", "id = ? AND consented IS NULL", person, consented=given)


def add_recording(change: Change, person: str, source: str, created: str | None = None) -> str:
    recording = uuid.uuid4().hex
    source = stored_source(source)
    change.touch(person)
    change.insert(
        "recordings", id=recording, person=person, source=source, created=created or timestamp()
    )
    return recording


def add_sample(change: Change, recording: str, sample: Sample) -> int:
    sha256 = hashlib.sha256(sample.jpeg).hexdigest()
    number: int = change.insert(
        "samples",
        recording=recording,
        hint=hint(sha256),
        time=sample.time,
        quality=sample.quality,
        portrait_score=portrait_score(sample),
    )
    change.db.execute(
        "INSERT INTO pictures (id, face, sha256, jpeg) VALUES (?, ?, ?, ?)",
        [number, face_to_json(sample.face), sha256, sample.jpeg],
    )
    return number


def _move(gallery: Gallery, change: Change, samples: set[int], owner: str, target: str) -> None:
    ids = gallery.sample_ids(owner)
    for recording in gallery.recordings(owner):
        if samples.issuperset(ids[recording.id]):
            change.update("recordings", "id = ?", recording.id, person=target)
        elif moved := samples.intersection(ids[recording.id]):
            part = add_recording(change, target, recording.source, recording.created)
            change.update("samples", f"id {AMONG}", among(moved), recording=part)
    if not gallery.sample_ids(owner):  # they were the target all along
        _hand_over(gallery, change, owner, target)


def _hand_over(gallery: Gallery, change: Change, owner: str, target: str) -> None:
    """All that is held of a person but their pictures."""
    change.update("visits", "person = ?", owner, person=target)
    change.update("tracklets", "person = ?", owner, person=target)
    memberships = Memberships(change)
    for membership in memberships_of(gallery, owner):
        memberships.adopt(target, membership)
    if consented := gallery.person(owner).consented:
        add_consent(change, target, consented)


def _require_free(gallery: Gallery, name: str, but_for: str | None = None) -> None:
    if (holder := gallery.find(name)) and holder.id != but_for:
        raise StablefaceError(
            f'"{holder.name}" is already enrolled. Choose another name, or merge the two.'
        )


def _owners(gallery: Gallery, samples: Collection[int]) -> list[str]:
    owners = gallery.owners(samples)
    if not samples or owners.keys() != set(samples):
        raise StablefaceError("Those pictures are no longer in the gallery. Choose others.")
    return sorted(set(owners.values()))


def _described(gallery: Gallery, samples: Collection[int], owners: list[str]) -> str:
    names = " and ".join(gallery.person(each).name for each in owners)
    return f"{plural(len(samples), 'sample')} of {names}"


def _drop_the_empty(change: Change) -> None:
    """A recording is its samples, and a person their recordings."""
    no_samples = "NOT EXISTS (SELECT 1 FROM samples WHERE recording = recordings.id)"
    no_recordings = "NOT EXISTS (SELECT 1 FROM recordings WHERE person = people.id)"
    change.delete("recordings", f"person {AMONG} AND {no_samples}", among(change.people))
    empty = f"SELECT id FROM people WHERE id {AMONG} AND {no_recordings}"
    gone = [person for (person,) in change.db.execute(empty, [among(change.people)])]
    for table in ("people", "deleted_people"):
        change.delete(table, f"id {AMONG}", among(gone))
    for person in gone:  # so that an old export doesn't bring them back unasked
        change.insert("deleted_people", id=person)
