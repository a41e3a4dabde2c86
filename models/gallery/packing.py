"""Vectors and subnets as blobs. A CRC in front shows damage, which SQLite would not notice."""

import zlib
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, floats
from core.iss.subnet import Subnet
from models.engines.recipes import Recipe

CRC_BYTES = 4


class Trained(NamedTuple):
    subnet: Subnet
    template: Floats


def pack(*arrays: Floats) -> bytes:
    content = b"".join(each.astype("<f4").tobytes() for each in arrays)
    return zlib.crc32(content).to_bytes(CRC_BYTES) + content


def _unpack(blob: object) -> Floats | None:
    if not isinstance(blob, bytes):
        return None
    crc, content = blob[:CRC_BYTES], blob[CRC_BYTES:]
    if zlib.crc32(content).to_bytes(CRC_BYTES) != crc:
        return None
    return floats(np.frombuffer(content, "<f4"))


def unpack_vectors(blob: object, recipe: Recipe) -> Floats | None:
    values = _unpack(blob)
    return None if values is None else values.reshape(-1, recipe.tuning.p)


def pack_subnet(subnet: Subnet, recipe: Recipe) -> bytes:
    numbers = floats([0, 0, 0])
    return pack(subnet.weights, subnet.axes, subnet.centre, subnet.variances, numbers)


def unpack_subnet(blob: object, recipe: Recipe) -> Trained | None:
    values, p, m = _unpack(blob), recipe.tuning.p, recipe.tuning.m
    if values is None or len(values) != (p + 1) * p + (p - m) + 3:
        return None
    rows = values[: (p + 1) * p].reshape(p + 1, p)
    subnet = Subnet(rows[:m], rows[p], rows[m:p], values[rows.size : -3])
    return Trained(subnet, recipe.template(subnet))
