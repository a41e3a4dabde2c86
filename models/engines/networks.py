"""The pretrained networks as their makers publish them: finding, fetching and checking."""

import hashlib
import os
import ssl
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.request import urlopen

import truststore

from stableface.core.errors import StablefaceError
from stableface.core.progress import Progress, ignore
from stableface.models.folders import cache_folder, replacing

PATIENCE_SECONDS = 20
CHUNK_BYTES = 1 << 16


class NetworksMissing(StablefaceError):
    """The networks aren't here and can't be fetched. A damaged copy is another error."""


@dataclass(frozen=True)
class Network:
    url: str
    sha256: str
    size: int

    @property
    def file_name(self) -> str:
        return self.url.rpartition("/")[2]

    def is_whole(self, content: bytes) -> bool:
        return hashlib.sha256(content).hexdigest() == self.sha256

    def read(self, folder: Path) -> bytes:
        path = folder / self.file_name
        try:
            content = path.read_bytes()
        except OSError as error:
            raise NetworksMissing(
                f"Can't read {path}: {error.strerror}. Put {self.url} there."
            ) from error
        if not self.is_whole(content):
            raise StablefaceError(
                f"{path} fails its checksum: it is cut short, damaged or a Git LFS pointer. "
                f"Replace it with {self.url} and try again."
            )
        return content


DETECTOR = Network(
    "https://huggingface.co/opencv/face_detection_yunet/resolve/"
    "3cc26e7f1014a5ee5d74a42acee58bafc9d0a310/face_detection_yunet_2023mar.onnx",
    "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4",
    232_589,
)
EMBEDDER = Network(
    "https://huggingface.co/opencv/face_recognition_sface/resolve/"
    "3d7082438a6e4551e840c9b2bb60b71e8da4b524/face_recognition_sface_2021dec_int8bq.onnx",
    "fb143eea07838aa532d1c95df5f69899974ea0140e1fba05e94204be13ed74ee",
    10_667_852,
)
LIVENESS = Network(
    "https://github.com/minivision-ai/Silent-Face-Anti-Spoofing/raw/"
    "b6d5f04ad78778917853b25c778acef6d5626d15/resources/anti_spoof_models/"
    "2.7_80x80_MiniFASNetV2.pth",
    "a5eb02e1843f19b5386b953cc4c9f011c3f985d0ee2bb9819eea9a142099bec0",
    1_849_453,
)
ALL = DETECTOR, EMBEDDER, LIVENESS


def networks_folder() -> Path:
    return Path(os.environ.get("STABLEFACE_MODELS") or cache_folder()).expanduser()


def missing(networks: Iterable[Network]) -> list[Network]:
    return [each for each in networks if not (networks_folder() / each.file_name).exists()]


def require(networks: Sequence[Network]) -> None:
    """Raises NetworksMissing, naming all that there is to fetch."""
    if absent := missing(networks):
        raise NetworksMissing(
            f"The folder {networks_folder()} lacks {' and '.join(n.file_name for n in absent)}. "
            f"Put {' and '.join(each.url for each in absent)} there."
        )


def may_download() -> bool:
    """Not while STABLEFACE_MODELS is set: that folder is the user's to fill."""
    return not os.environ.get("STABLEFACE_MODELS")


def download(networks: Sequence[Network], progress: Progress = ignore) -> None:
    """What is missing."""
    for network in missing(networks) if may_download() else ():
        try:
            _keep(network, _fetch(network, progress))
        except (OSError, HTTPException, _Unusable) as error:
            raise NetworksMissing(
                f"Couldn't download {network.url} ({_cause(error)}). Try again, or put the "
                "networks in a folder and point STABLEFACE_MODELS at it."
            ) from error


def adopt(folder: Path, needed: Sequence[Network] = (DETECTOR, EMBEDDER)) -> None:
    """Take the networks from a folder instead of downloading them."""
    optional = [LIVENESS] if (folder / LIVENESS.file_name).exists() else []
    contents = {each: each.read(folder) for each in (*needed, *optional)}
    for network, content in contents.items():
        _keep(network, content)


class _Unusable(StablefaceError):
    """What arrived is not the network, or can't be kept."""


def _fetch(network: Network, progress: Progress) -> bytes:
    content = bytearray()
    certificates = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    with urlopen(network.url, timeout=PATIENCE_SECONDS, context=certificates) as response:
        while len(content) < network.size and (chunk := response.read(CHUNK_BYTES)):
            content += chunk
            progress("Downloading the face networks", min(len(content), network.size), network.size)
        if len(content) < network.size and response.length:
            raise _Unusable("the connection broke off")
    if not network.is_whole(bytes(content)):
        raise _Unusable("wrong checksum: something else was sent, such as a login page")
    return bytes(content)


def _keep(network: Network, content: bytes) -> None:
    folder = networks_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(folder / network.file_name) as scratch:
            scratch.write_bytes(content)
    except (OSError, StablefaceError) as error:
        raise _Unusable(f"Can't write to {folder}: {_cause(error.__cause__ or error)}") from error


def _cause(error: object) -> str:
    match error:
        case HTTPError():
            return f"HTTP status {error.code}, {error.reason}"
        case URLError():
            return _cause(error.reason)
        case ssl.SSLCertVerificationError():
            return f"this system doesn't trust the site's certificate: {error.verify_message}"
        case TimeoutError():
            return f"no answer for {PATIENCE_SECONDS} s"
        case OSError(strerror=str() as words):
            return words
    return str(error)
