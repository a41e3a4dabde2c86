"""Reading an export, which may be anyone's file. Nothing of it is ever unpacked to the disk."""

import hashlib
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import msgspec
from PIL.Image import DecompressionBombError

from stableface.core.errors import StablefaceError
from stableface.core.progress import Progress, counted
from stableface.models.archive import manifest
from stableface.models.archive.manifest import VISITS, ListedSample, ListedVisit, NewerFormat
from stableface.models.faces.samples import Sample

MOST_BYTES = 16 << 30
MOST_MANIFEST_BYTES = 256 << 20
MOST_PICTURE_BYTES = 1 << 20
MOST_LINE_BYTES = 1 << 16
LINES_AT_ONCE = 1000
# What zipfile, msgspec, Pillow and the manifest's checks raise on bad bytes.
SIGNS_OF_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    DecompressionBombError,
    msgspec.DecodeError,
    OSError,
    EOFError,
    RuntimeError,
    ValueError,
    KeyError,
    OverflowError,
    StablefaceError,
)


class _TooLarge(Exception):
    pass


class Archive:
    def __init__(self, path: Path, file: zipfile.ZipFile) -> None:
        self._path = path
        self._file = file
        with _explained(path):
            self.manifest = manifest.parse_manifest(
                self._read(manifest.MANIFEST, MOST_MANIFEST_BYTES)
            )

    def sample(self, listed: ListedSample) -> Sample:
        with _explained(self._path):
            jpeg = self._read(listed.member, MOST_PICTURE_BYTES)
            if hashlib.sha256(jpeg).hexdigest() != listed.sha256:
                raise ValueError("a picture fails its checksum")
            return Sample(jpeg, listed.face.read(), listed.time, listed.quality)

    def visits(self, progress: Progress) -> Iterator[ListedVisit]:
        if self.manifest.version == 1:
            return
        with _explained(self._path):
            file = self._open(VISITS, MOST_BYTES)
            size = self._file.getinfo(VISITS).file_size
        with file:
            while batch := self._next_visits(file):
                yield from batch
                progress("Importing the visits", file.tell(), size)

    def check(self, progress: Progress) -> None:
        samples = [sample for person in self.manifest.people for sample in person.samples]
        with _explained(self._path):
            unpacked = sum(self._file.getinfo(each.member).file_size for each in samples)
            if max(unpacked, sum(each.file_size for each in self._file.infolist())) > MOST_BYTES:
                raise _TooLarge(f"more than {MOST_BYTES >> 30} GB")
        for listed in counted(samples, "Checking the export", progress):
            sample = self.sample(listed)
            with _explained(self._path):
                sample.picture()

    def _next_visits(self, file: IO[bytes]) -> list[ListedVisit]:
        with _explained(self._path):
            lines = [file.readline(MOST_LINE_BYTES) for _ in range(LINES_AT_ONCE)]
            return [msgspec.json.decode(line, type=ListedVisit) for line in lines if line]

    def _open(self, name: str, most_bytes: int) -> IO[bytes]:
        member = self._file.getinfo(name)
        if member.file_size > most_bytes:
            raise _TooLarge(f"a part of more than {most_bytes >> 20} MB")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("zipfile unpacks other methods without a bound")
        return self._file.open(member)

    def _read(self, name: str, most_bytes: int) -> bytes:
        with self._open(name, most_bytes) as file:
            return file.read(self._file.getinfo(name).file_size + 1)


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    with _explained(path):
        file = zipfile.ZipFile(path)
    with file:
        yield Archive(path, file)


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
