"""Vectors and subnets as blobs. A CRC in front shows damage, which SQLite would not notice."""

import io
import zlib

import numpy as np

from stableface.core.arrays import Floats
from stableface.core.iss.subnet import Subnet

CRC_BYTES = 4


def pack(values: Floats) -> bytes:
    return _sealed(values.astype("<f4").tobytes())


def unpack(blob: object) -> Floats | None:
    """Flat, and read-only: it is the blob's own memory."""
    content = _unsealed(blob)
    return None if content is None else np.frombuffer(content, "<f4")


def pack_subnet(subnet: Subnet) -> bytes:
    np.savez(packed := io.BytesIO(), **vars(subnet))
    return _sealed(packed.getvalue())


def unpack_subnet(blob: object) -> Subnet | None:
    if (content := _unsealed(blob)) is None:
        return None
    fields = np.load(io.BytesIO(content)).items()
    return Subnet(**{name: value if value.ndim else value.item() for name, value in fields})


def _sealed(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(CRC_BYTES) + content


def _unsealed(blob: object) -> memoryview | None:
    if not isinstance(blob, bytes):
        return None
    crc = blob[:CRC_BYTES]
    content = memoryview(blob)[CRC_BYTES:]
    return content if zlib.crc32(content).to_bytes(CRC_BYTES) == crc else None
