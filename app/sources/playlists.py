"""HLS playlists. FFmpeg would open whatever one names, so its parts are opened for it."""

import errno
import io
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

SIGNATURE = b"#EXTM3U"
END = b"\n#EXT-X-ENDLIST\n"
MOST_BYTES = 256 << 20  # of a playlist or an encrypted segment, which are read whole


class Parts:
    """An error can't pass through FFmpeg, so it waits here, and all further parts are empty."""

    def __init__(self, open_part: Callable[[str, int], BinaryIO]) -> None:
        """`open_part` gets a URL, and the first byte that is wanted."""
        self._open_part = open_part
        self.failure: BaseException | None = None

    def open(self, url: str, flags: int, options: Mapping[str, str]) -> BinaryIO:
        """PyAV's `io_open`. FFmpeg goes on past a segment that is empty."""
        plain = re.sub("^crypto[+:]", "", url)
        try:
            if not self.failure:
                part = self._open_part(plain, int(options.get("offset", 0)))
                return part if plain == url else _decrypted(part, options)
        except OSError, ValueError, KeyError:  # missing, or with a key that doesn't fit
            pass
        except BaseException as error:  # Ctrl-C too
            self.failure = error
        return io.BytesIO()

    @contextmanager
    def raising(self) -> Iterator[None]:
        """The failure takes the place of whatever FFmpeg made of it."""
        try:
            yield
        except Exception:
            if not self.failure:
                raise
        if self.failure:
            raise self.failure


def open_as_it_stands(path: Path, name: str = "index.m3u8") -> BinaryIO:
    """Any file. A playlist gets an end, or FFmpeg would wait for its recorder for ever.

    It also gets a `name` without its folder, in which FFmpeg would misread ? and #.
    """
    if not path.is_file():  # a pipe would block
        raise FileNotFoundError(path)
    file = _File(io.FileIO(path))
    if not file.peek().startswith(SIGNATURE):
        return file
    with file:
        playlist = io.BytesIO(file.read(MOST_BYTES) + END)
    playlist.name = name
    return playlist


class _File(io.BufferedReader):
    def seek(self, offset: int, whence: int = io.SEEK_SET, /) -> int:
        """Damage can point anywhere. FFmpeg goes on past an error code, but not an exception."""
        try:
            return super().seek(offset, whence)
        except OSError:
            return -errno.EINVAL


def _decrypted(segment: BinaryIO, options: Mapping[str, str]) -> BinaryIO:
    """HLS's method AES-128. FFmpeg has fetched the key."""
    from cryptography.hazmat.primitives import ciphers, padding  # seldom needed

    with segment:
        key, iv = bytes.fromhex(options["key"]), bytes.fromhex(options["iv"])
        end = min(int(options.get("end_offset", 0)) - segment.tell(), MOST_BYTES)
        cipher = ciphers.Cipher(ciphers.algorithms.AES(key), ciphers.modes.CBC(iv)).decryptor()
        padded = cipher.update(segment.read(end if end > 0 else MOST_BYTES))
    unpadder = padding.PKCS7(128).unpadder()
    return io.BytesIO(unpadder.update(padded) + unpadder.finalize())
