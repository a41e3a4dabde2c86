"""Running a network in onnxruntime: on one thread, and without its telemetry."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress

from stableface.core.arrays import Floats
from stableface.core.errors import StablefaceError
from stableface.models.engines.networks import Network, networks_folder
from stableface.models.folders import cache_folder, replacing

# Official builds report to Microsoft unless this is set before they start.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

onnxruntime.disable_telemetry_events()  # Windows builds that ignore the variable

CONVERSION = 2  # raise it when a converter's output changes
DIGEST_BYTES = 32


class Runner:
    """A loaded network. Any thread may call it."""

    def __init__(self, network: Network, to_onnx: Callable[[bytes], bytes]) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # no pool, so no idle threads that spin
        options.enable_mem_pattern = False  # it would keep a plan for every picture size
        options.log_severity_level = 3
        model = _converted(network, to_onnx)
        self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        # The session would keep the whole file, only to load it again on another provider.
        self._session.disable_fallback()
        self._session._model_bytes = None
        self._input = self._session.get_inputs()[0].name

    def __call__(self, batch: Floats) -> list[Floats]:
        return list(self._session.run(None, {self._input: batch}))


def _converted(network: Network, to_onnx: Callable[[bytes], bytes]) -> bytes:
    """Converting takes seconds, so the result is cached behind its own digest."""
    published = network.read(networks_folder())
    path = cache_folder() / f"{network.sha256[:16]}-{CONVERSION}.converted"
    with suppress(OSError), path.open("rb") as cached:
        digest, model = cached.read(DIGEST_BYTES), cached.read()
        if hashlib.sha256(model).digest() == digest:
            return model
    model = to_onnx(published)
    with suppress(OSError, StablefaceError):  # without a cache, the next start is only slower
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as scratch:
            scratch.write_bytes(hashlib.sha256(model).digest() + model)
    return model
