"""Writing an export: one ZIP file of sample pictures, their manifest, and the visits."""

import hashlib
import zipfile
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from msgspec import json

from stableface.core.errors import StablefaceError
from stableface.core.progress import Progress, ignore
from stableface.core.words import plural
from stableface.models.archive import manifest
from stableface.models.archive.manifest import ListedGroup, ListedPerson, ListedSample, ListedVisit
from stableface.models.folders import replacing
from stableface.models.gallery.change import AMONG, among
from stableface.models.gallery.derived import Tick, ticking
from stableface.models.gallery.gallery import Gallery, Person, Recording
from stableface.models.gallery.groups import memberships_of

VISITS_AT_ONCE = 10_000

VisitRow = tuple[Any, ...]


@dataclass
class _Export:
    gallery: Gallery
    archive: zipfile.ZipFile
    tick: Tick
    damaged: int = 0
    unfit_visits: int = 0

    def person(
        self, person: Person, recordings: list[Recording], ids: dict[str, list[int]]
    ) -> ListedPerson:
        created = datetime.fromisoformat(person.created)
        consented = datetime.fromisoformat(person.consented) if person.consented else None
        listed = ListedPerson(person.id, person.name, created, "", [], consented)
        for held in memberships_of(self.gallery, person.id):
            joined = datetime.fromisoformat(held.joined)
            listed.groups.append(ListedGroup(held.group, joined, held.late_after, held.marks))
        for recording in recordings:
            samples = {
                number: each for number in ids[recording.id] if (each := self._sample(number))
            }
            created = datetime.fromisoformat(recording.created)
            listed.recordings.append(
                manifest.ListedRecording(recording.source, created, [*samples.values()])
            )
            if person.portrait in samples:
                listed.portrait = samples[person.portrait].sha256
        return listed

    def visits(self, rows: Iterable[VisitRow], people: Collection[str]) -> Iterator[ListedVisit]:
        for visit, person, camera, arrived, departed, checked in rows:
            try:
                if person not in people:
                    raise ValueError("none of their pictures is whole")
                first, last = (datetime.fromtimestamp(each, UTC) for each in (arrived, departed))
                was_checked = None if checked is None else bool(checked)
                yield ListedVisit(visit, person, camera, first, last, was_checked)
            except ValueError:  # or from an unset clock: an import would refuse the file
                self.unfit_visits += 1

    def _sample(self, number: int) -> ListedSample | None:
        self.tick()
        sample = self.gallery.sample(number)
        if sample is None:
            self.damaged += len(self.gallery.owners([number]))  # or else it has been removed
            return None
        sha256 = hashlib.sha256(sample.jpeg).hexdigest()
        listed = ListedSample(
            sha256, manifest.ListedFace.of(sample.face), sample.time, sample.quality
        )
        if listed.member not in self.archive.NameToInfo:
            self.archive.writestr(listed.member, sample.jpeg, zipfile.ZIP_STORED)
        return listed


def export_gallery(
    gallery: Gallery, path: Path, progress: Progress = ignore, only: Collection[str] | None = None
) -> str:
    """Everyone, or `only` some people. Returns what to tell the user.

    Who has which sample is read at one moment, and the pictures one by one. So others can edit
    meanwhile, and a merge or a move can't slip anyone past.
    """
    if path.exists() and gallery.store.exists and path.samefile(gallery.store.path):
        raise StablefaceError(f"{path} is the gallery itself. Choose another file.")
    with gallery.store.reading():
        state = gallery.state
        people = gallery.people() if only is None else [*map(gallery.person, dict.fromkeys(only))]
        recordings = [gallery.recordings(each.id) for each in people]
        samples = [gallery.sample_ids(each.id) for each in people]
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED) as archive:
        export = _Export(gallery, archive, ticking(people, "Exporting", progress))
        listed = [
            each
            for each in map(export.person, people, recordings, samples, strict=True)
            if each.samples
        ]
        with archive.open(manifest.VISITS, "w", force_zip64=True) as file:
            rows = _visit_rows(gallery, only, progress)
            for visit in export.visits(rows, {each.id for each in listed}):
                file.write(json.encode(visit) + b"\n")
        listing = manifest.Manifest(
            "stableface-export", manifest.VERSION, state.engine, listed, state.fell_back
        )
        archive.writestr(manifest.MANIFEST, json.encode(listing))
        if people and gallery.state.identity != state.identity:
            raise StablefaceError("The gallery was erased or replaced meanwhile. Export it again.")
    left_out = f" Left out {plural(export.damaged, 'damaged picture')}." if export.damaged else ""
    if export.unfit_visits:
        visits = plural(export.unfit_visits, "visit")
        left_out += f" Left out {visits} with an impossible time, or of someone who isn't in it."
    return f"Exported {plural(len(listed), 'person', 'people')} to {path}.{left_out}"


def _visit_rows(
    gallery: Gallery, only: Collection[str] | None, progress: Progress
) -> Iterator[VisitRow]:
    query = f"""SELECT rowid, id, person, camera, arrived, departed, checked
                FROM visits NOT INDEXED
                WHERE rowid > ? AND (? OR person {AMONG}) ORDER BY rowid LIMIT ?"""
    whose = only is None, among(only or ())
    after = 0
    while True:
        with gallery.store.reading() as db:
            rows = db.execute(query, [after, *whose, VISITS_AT_ONCE]).fetchall()
            (last,) = db.execute("SELECT MAX(rowid) FROM visits").fetchone()
        if not rows:
            return
        after = rows[-1][0]
        progress("Exporting the visits", after, last)
        yield from (row[1:] for row in rows)
