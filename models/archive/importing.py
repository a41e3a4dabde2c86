"""Adding an export's people and visits to the gallery: only what it lacks, and all or nothing."""

from collections import Counter
from collections.abc import Container, Sequence
from pathlib import Path

from stableface.core.errors import StablefaceError
from stableface.core.progress import Progress, counted, ignore
from stableface.core.words import enumerated, plural
from stableface.models.archive.manifest import ListedPerson
from stableface.models.archive.reading import Archive, open_archive
from stableface.models.archive.visits import VisitImport
from stableface.models.engines.table import FALLBACK_ENGINE
from stableface.models.gallery.change import Change
from stableface.models.gallery.edits import add_consent, add_person, add_recording, add_sample
from stableface.models.gallery.gallery import Gallery, timestamp
from stableface.models.gallery.groups import Membership, Memberships
from stableface.models.gallery.names import free_name
from stableface.models.gallery.visits import kept_from, midnight

MOST_NOTES = 10


class DeletedPeople(StablefaceError):
    """An export would bring them back, so the user must say whether it may."""

    def __init__(self, path: Path, names: Sequence[str]) -> None:
        self.cause = f"{path.name} has {_who_were_deleted(names)}."
        super().__init__(f"{self.cause} Nothing was imported.")


def import_archive(
    gallery: Gallery,
    path: Path,
    progress: Progress = ignore,
    retention_days: int | None = None,
    restore: bool | None = None,
) -> Change:
    """The pictures are checked before the gallery is locked.

    `restore` says whether people who were deleted come back. Raises DeletedPeople if it must.
    """

    def left_out() -> list[ListedPerson]:
        deleted = [] if restore else _deleted(gallery, archive.manifest.people)
        if deleted and restore is None:
            raise DeletedPeople(path, [each.name for each in deleted])
        return deleted

    with open_archive(path) as archive:
        left_out()  # the question comes before the wait
        archive.check(progress)
        manifest = archive.manifest
        with gallery.changing() as change:
            change.db.execute(
                "UPDATE state SET engine = ?, fell_back = ? WHERE engine IS NULL",
                [manifest.engine, manifest.fell_back and manifest.engine == FALLBACK_ENGINE],
            )
            adding = _Import(gallery, change, archive, left_out(), kept_from(retention_days))
            for person in counted(manifest.people, "Importing", progress):
                adding.add_person(person)
            adding.add_visits(progress)
            change.sentence = adding.sentence
            change.notes = adding.notes
    return change


def _who_were_deleted(names: Sequence[str]) -> str:
    return f"{enumerated(names)}, who {'was' if len(names) == 1 else 'were'} deleted here"


def _deleted(gallery: Gallery, people: Sequence[ListedPerson]) -> list[ListedPerson]:
    """Not those who are here under another id, as after a merge."""
    deleted = []
    with gallery.store.reading():
        for person in people:
            if gallery.was_deleted(person.id):
                holders = [gallery.holders(each.sha256) for each in person.samples]
                if not all(holders) and not _match(gallery, person, set().union(*holders)):
                    deleted.append(person)
    return deleted


def _match(gallery: Gallery, person: ListedPerson, holders: Container[str]) -> str | None:
    """A name alone proves nothing, but a name and a shared picture do."""
    if gallery.people_among([person.id]):
        return person.id
    namesake = gallery.find(person.name)
    return namesake.id if namesake and namesake.id in holders else None


class _Import:
    def __init__(
        self,
        gallery: Gallery,
        change: Change,
        archive: Archive,
        left_out: Sequence[ListedPerson],
        oldest: int,
    ) -> None:
        self._oldest = oldest  # that a visit or mark may be
        self._gallery = gallery
        self._change = change
        self._archive = archive
        # Who had each picture before the import.
        self._holders = {
            sample.sha256: gallery.holders(sample.sha256)
            for person in archive.manifest.people
            for sample in person.samples
        }
        self._targets: dict[str, str] = {}  # who each of the export's people is here
        self._left_out = {each.id: each.name for each in left_out}
        self._memberships = Memberships(change)
        self._people = self._samples = 0
        self._visits = VisitImport(change)
        self._notes: list[str] = []

    @property
    def sentence(self) -> str:
        counts = [plural(self._people, "new person", "new people"), plural(self._samples, "sample")]
        counts += [plural(self._visits.added, "visit")] if self._visits.added else []
        return f"Imported {', '.join(counts[:-1])} and {counts[-1]}."

    @property
    def notes(self) -> list[str]:
        notes = self._notes[:MOST_NOTES]
        if more := len(self._notes) - len(notes):
            notes.append(f"There {'is' if more == 1 else 'are'} {plural(more, 'more such case')}.")
        if self._left_out:
            notes.append(f"Left out {_who_were_deleted([*self._left_out.values()])}.")
        return notes + self._visits.notes

    def add_person(self, person: ListedPerson) -> None:
        if person.id in self._left_out:
            return
        held = {who for each in person.samples for who in self._holders[each.sha256]}
        target = _match(self._gallery, person, held)
        self._note_other_holders(person, target)
        if any(not self._holders[each.sha256] for each in person.samples):
            target = self._add_samples(person, target)
        if not target and len(held) == 1:  # all their pictures are one person's, as after a merge
            (target,) = held
        if target:
            self._targets[person.id] = target
            self._add_details(person, target)

    def add_visits(self, progress: Progress) -> None:
        for visit in self._archive.visits(progress):
            if visit.person not in self._left_out:
                self._visits.add(visit, self._targets.get(visit.person), self._oldest)

    def _add_details(self, person: ListedPerson, target: str) -> None:
        if person.consented and not self._gallery.person(target).consented:
            add_consent(self._change, target, timestamp(person.consented))
        for group in person.groups:
            marks = {
                day: mark for day, mark in group.marks.items() if midnight(day) >= self._oldest
            }
            joined = timestamp(group.joined)
            membership = Membership(person.id, group.name, joined, group.late_after, marks)
            self._memberships.adopt(target, membership)
        if target != person.id:  # as if merged: once the target is deleted, so is this id
            self._change.db.execute("INSERT OR IGNORE INTO deleted_people VALUES (?)", [person.id])

    def _note_other_holders(self, person: ListedPerson, target: str | None) -> None:
        holders = [self._holders[each.sha256] for each in person.samples]
        elsewhere = Counter(who for each in holders if target not in each for who in each)
        for holder, count in elsewhere.most_common():
            name = self._gallery.person(holder).name
            self._notes.append(
                f"{name} now holds {plural(count, 'picture')} that the export has under "
                f"{person.name}. If that is a mistake, move them back on the People page; or, if "
                f"the export has all of {name} too, delete {name} and import again."
            )

    def _add_samples(self, person: ListedPerson, target: str | None) -> str:
        change = self._change
        is_new = target is None
        if target is None:
            name = self._free_name(person.name)
            target = add_person(change, name, person.id, timestamp(person.created))
            change.delete("deleted_people", "id = ?", target)
            self._people += 1
        for listed in person.recordings:
            if new := [each for each in listed.samples if not self._holders[each.sha256]]:
                recording = add_recording(change, target, listed.source, timestamp(listed.created))
                for each in new:
                    number = add_sample(change, recording, self._archive.sample(each))
                    if is_new and each.sha256 == person.portrait:
                        change.update("people", "id = ?", target, portrait=number)
                self._samples += len(new)
        change.summarise(target)
        return target

    def _free_name(self, name: str) -> str:
        free = free_name(name, self._gallery.find)
        if free != name:
            self._notes.append(
                f"Another {name} is already enrolled, so this one is now {free}: merge the two if "
                "they are one person."
            )
        return free
