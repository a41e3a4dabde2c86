"""Export and import: one ZIP file of sample pictures and a manifest. Nothing is ever unpacked."""

import hashlib
import itertools
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from PIL.Image import DecompressionBombError

from core.errors import StablefaceError
from core.progress import Progress, counted, unwatched
from core.words import plural
from models.faces.samples import Sample
from models.folders import replacing
from models.gallery.change import Change
from models.gallery.gallery import Gallery, Person, add_person, add_recording, add_sample
from models.gallery.manifest import (
    ListedPerson,
    ListedRecording,
    ListedSample,
    Manifest,
    NewerFormat,
    parse_manifest,
)
from models.gallery.names import LONGEST_NAME

MANIFEST = "manifest.json"
MOST_BYTES, MOST_MANIFEST_BYTES, MOST_PICTURE_BYTES = 16 << 30, 256 << 20, 1 << 20
# What zipfile, json, Pillow and the manifest's checks raise on bad bytes.
SIGNS_OF_DAMAGE = (
    zipfile.BadZipFile, zlib.error, DecompressionBombError, OSError, EOFError,
    RuntimeError, ValueError, TypeError, KeyError, OverflowError, StablefaceError,
)  # fmt: skip


class _TooLarge(Exception):
    pass


@dataclass
class Imported:
    change: Change
    people: int = 0
    samples: int = 0
    renamed: list[tuple[str, str]] = field(default_factory=list)  # namesakes: from, to

    @property
    def summary(self) -> str:
        people = plural(self.people, "new person", "new people")
        return f"Imported {people} and {plural(self.samples, 'sample')}." + "".join(
            f" Another {old} is already enrolled, so this one is now {new}: merge the two if they"
            " are one person."
            for old, new in self.renamed
        )


def export_gallery(gallery: Gallery, path: Path, progress: Progress = unwatched) -> int:
    """Returns how many samples were left out because their pictures are damaged."""
    if path.exists() and path.samefile(gallery.store.path):
        raise StablefaceError(f"{path} is the gallery itself. Choose another file.")
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        with gallery.store.reading():
            people, engine = gallery.people(), gallery.engine
            listed = [
                _exported(gallery, each, archive) for each in counted(people, "Exporting", progress)
            ]
        archive.writestr(MANIFEST, Manifest(engine, listed).to_json(), zipfile.ZIP_DEFLATED)
    return sum(each.samples for each in people) - sum(len(each.samples) for each in listed)


def _exported(gallery: Gallery, person: Person, archive: zipfile.ZipFile) -> ListedPerson:
    recordings = {
        each.id: ListedRecording(each.source, each.created, [])
        for each in gallery.recordings(person.id)
    }
    portrait = ""
    for stored in gallery.samples(person.id):
        if sample := gallery.sample(stored.id):
            listed = ListedSample(stored.sha256, stored.face, stored.time, stored.quality)
            recordings[stored.recording].samples.append(listed)
            if listed.member not in archive.NameToInfo:
                archive.writestr(listed.member, sample.jpeg)
            portrait = stored.sha256 if stored.id == person.portrait else portrait
    return ListedPerson(person.id, person.name, person.created, portrait, [*recordings.values()])


def import_archive(gallery: Gallery, path: Path, progress: Progress = unwatched) -> Imported:
    """Checks all of it, then adds what is new in one transaction."""
    with _explained(path):
        archive = zipfile.ZipFile(path)
    with archive:
        with _explained(path):
            manifest = parse_manifest(_member(archive, MANIFEST, MOST_MANIFEST_BYTES))
            samples = [sample for person in manifest.people for sample in person.samples]
            unpacked = sum(archive.getinfo(each.member).file_size for each in samples)
            if max(unpacked, sum(each.file_size for each in archive.infolist())) > MOST_BYTES:
                raise _TooLarge(f"more than {MOST_BYTES >> 30} GB")
        for listed in counted(samples, "Checking the export", progress):
            with _explained(path):
                _sample(archive, listed).picture()

        with gallery.changing() as change, gallery.store.reading() as db:
            imported = Imported(change)
            db.execute("UPDATE state SET engine = ? WHERE engine IS NULL", [manifest.engine])
            query = (
                "SELECT sha256, person FROM samples JOIN recordings ON recording = recordings.id"
            )
            owners: dict[str, str] = dict(db.execute(query))
            for person in counted(manifest.people, "Importing", progress):
                _add(gallery, imported, person, archive, owners)
    return imported


def _add(
    gallery: Gallery,
    imported: Imported,
    person: ListedPerson,
    archive: zipfile.ZipFile,
    owners: dict[str, str],
) -> None:
    """`owners` says whose each picture was before the import."""
    if all(sample.sha256 in owners for sample in person.samples):
        return
    change, namesake = imported.change, gallery.find(person.name)
    with gallery.store.reading() as db:
        is_new = not db.table("people").count_where("id = ?", [person.id])
    target = person.id
    # A name alone proves nothing, but a name and a shared picture do.
    if is_new and namesake and namesake.id in {owners.get(each.sha256) for each in person.samples}:
        target, is_new = namesake.id, False
    if is_new:
        name = _free_name(gallery, person.name) if namesake else person.name
        add_person(change, name, person.id, person.created)
        imported.people += 1
        imported.renamed += [(person.name, name)] if namesake else []
    for listed in person.recordings:
        if new := [each for each in listed.samples if each.sha256 not in owners]:
            recording = add_recording(change, target, listed.source, listed.created)
            for each in new:
                number = add_sample(change, recording, _sample(archive, each))
                if is_new and each.sha256 == person.portrait:
                    change.update("people", "id = ?", target, portrait=number)
            imported.samples += len(new)


def _free_name(gallery: Gallery, name: str) -> str:
    numbered = (f"{name[: LONGEST_NAME - 10]} ({number})" for number in itertools.count(2))
    return next(each for each in numbered if not gallery.find(each))


def _member(archive: zipfile.ZipFile, name: str, most_bytes: int) -> bytes:
    member = archive.getinfo(name)
    if member.file_size > most_bytes:
        raise _TooLarge(f"a part of more than {most_bytes >> 20} MB")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("zipfile unpacks other methods without a bound")
    with archive.open(member) as file:
        return file.read(member.file_size + 1)


def _sample(archive: zipfile.ZipFile, listed: ListedSample) -> Sample:
    jpeg = _member(archive, listed.member, MOST_PICTURE_BYTES)
    if hashlib.sha256(jpeg).hexdigest() != listed.sha256:
        raise ValueError("a picture fails its checksum")
    return Sample(jpeg, listed.face, listed.time, listed.quality)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise StablefaceError(f"Can't read {path}: {error.strerror}. Check the path.") from error
    except NewerFormat as error:
        raise StablefaceError(
            f"{path} is from a newer Stableface. Upgrade to import it."
        ) from error
    except _TooLarge as error:
        raise StablefaceError(
            f"{path} unpacks to {error}, which is over the limit. Nothing was imported."
        ) from error
    except SIGNS_OF_DAMAGE as error:
        raise StablefaceError(
            f"{path} is not a Stableface export, or is damaged. Export it again."
        ) from error
