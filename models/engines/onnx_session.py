"""Running a network in onnxruntime: on one thread, and without its telemetry."""

import hashlib
import os
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from stableface.core.arrays import Floats, Picture
from stableface.core.errors import StablefaceError
from stableface.models.engines.networks import Network, networks_folder
from stableface.models.folders import cache_folder, replacing

# Official builds report to Microsoft unless this is set before they start.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

onnxruntime.disable_telemetry_events()  # Windows builds that ignore the variable

CONVERSION = 5  # raise it when a converter's output changes


class OnnxSession:
    """A loaded network. Any thread may call it."""

    def __init__(self, model: Path | bytes) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # no pool, so no idle threads that spin
        options.enable_mem_pattern = False  # it would keep a plan for every picture size
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        self._input = self._session.get_inputs()[0].name

    def __call__(self, batch: Floats | Picture) -> list[Floats]:
        return list(self._session.run(None, {self._input: batch}))


def load_session(network: Network, converter: str) -> OnnxSession:
    """`converter` names a module in `conversion`. onnx is slow to import, and needed once."""
    return OnnxSession(_converted(network, converter))


def _converted(network: Network, converter: str) -> Path | bytes:
    """Converting takes seconds, so the result is cached, under its own digest.

    As a path where that can be: a session keeps for good any bytes that it is given.
    """
    published = network.read(networks_folder())
    stem = f"{network.sha256[:16]}-{CONVERSION}"
    for path in cache_folder().glob(f"{network.sha256[:16]}-*"):
        with suppress(OSError):
            with path.open("rb") as cached:
                if path.name == f"{stem}-{hashlib.file_digest(cached, 'sha256').hexdigest()}.onnx":
                    return path
            path.unlink()  # damaged or outdated
    model: bytes = import_module(f"{__package__}.conversion.{converter}").convert(published)
    path = cache_folder() / f"{stem}-{hashlib.sha256(model).hexdigest()}.onnx"
    with suppress(OSError, StablefaceError):  # without a cache, the next start is only slower
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as scratch:
            scratch.write_bytes(model)
        return path
    return model
