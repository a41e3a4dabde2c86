"""The two pretrained networks as their makers publish them: finding, fetching and checking."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

from core.errors import StablefaceError
from core.progress import Progress, unwatched
from models.folders import cache_folder, replacing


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

    def read(self, folder: Path) -> bytes:
        path = folder / self.file_name
        try:
            content = path.read_bytes()
        except OSError as error:
            raise NetworksMissing(
                f"Can't read {path}: {error.strerror}. Put {self.url} there."
            ) from error
        if hashlib.sha256(content).hexdigest() != self.sha256:
            raise StablefaceError(
                f"{path} fails its checksum: it is cut short, damaged or a Git LFS pointer. "
                f"Replace it with {self.url}"
            )
        return content


DETECTOR = Network(
    "https://huggingface.co/opencv/face_detection_yunet/resolve/main/"
    "face_detection_yunet_2023mar.onnx",
    "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4",
    232_589,
)
DESCRIPTOR = Network(
    "https://github.com/davisking/dlib-models/raw/fd81b6308a6a73d4ce08859eb2f4b628a21e27a2/"
    "dlib_face_recognition_resnet_model_v1.dat.bz2",
    "abb1f61041e434465855ce81c2bd546e830d28bcbed8d27ffbe5bb408b11553a",
    21_428_389,
)
NETWORKS = (DETECTOR, DESCRIPTOR)


def networks_folder() -> Path:
    return Path(os.environ.get("STABLEFACE_MODELS") or cache_folder()).expanduser()


def missing_networks() -> list[Network]:
    return [each for each in NETWORKS if not (networks_folder() / each.file_name).exists()]


def download_missing(progress: Progress = unwatched) -> None:
    """Does nothing where STABLEFACE_MODELS is set: that folder is the user's to fill."""
    if os.environ.get("STABLEFACE_MODELS"):
        return
    for network in missing_networks():
        _download(network, progress)


def adopt(folder: Path) -> None:
    """Take the networks from a folder instead of downloading them."""
    contents = [network.read(folder) for network in NETWORKS]
    networks_folder().mkdir(parents=True, exist_ok=True)
    for network, content in zip(NETWORKS, contents, strict=True):
        with replacing(networks_folder() / network.file_name) as scratch:
            scratch.write_bytes(content)


class _Bar:
    """The four parts of a tqdm bar that pooch uses."""

    def __init__(self, network: Network, progress: Progress) -> None:
        self.total = 0
        self._done, self._size, self._progress = 0, network.size, progress

    def update(self, count: int) -> None:
        self._done = min(self._done + count, self._size)
        self._progress("Downloading the face networks", self._done, self._size)

    def reset(self) -> None:
        self._done = 0

    def close(self) -> None:
        pass


def _download(network: Network, progress: Progress) -> None:
    import pooch  # slow to import, and needed once

    pooch.get_logger().setLevel("WARNING")
    downloader = pooch.HTTPDownloader(_Bar(network, progress), chunk_size=1 << 16, timeout=20)
    try:
        pooch.retrieve(
            network.url, network.sha256, network.file_name, cache_folder(), downloader=downloader
        )
    except (OSError, ValueError) as error:  # requests raises the first, a bad checksum the second
        cause = "no connection or no room" if isinstance(error, OSError) else "wrong checksum"
        raise NetworksMissing(
            f"Couldn't download {network.url} ({cause}). Try again, or put the networks in a "
            "folder and point STABLEFACE_MODELS at it."
        ) from error
