"""Rebuild assets/ from the background photos: .venv/bin/python -m scripts.build_assets"""

import cv2
import numpy as np

from benchmarks.background import FAIRFACE, LFW, background, spoiled_background
from benchmarks.data import ROOT, use_shared_networks
from benchmarks.fitting import SPACES, fit_spec
from stableface.app.demo.generated import ENROLLED, FACE_HEIGHT, FACE_WIDTH, NOSE
from stableface.app.sources.photos import read_photo
from stableface.core.arrays import floats
from stableface.core.iss.isnn import directions, distances
from stableface.models.engines.conversion import sface
from stableface.models.engines.conversion.graph import Graph
from stableface.models.engines.deep import chip
from stableface.models.engines.front_end import LEAST_SCORE, central
from stableface.models.engines.networks import EMBEDDER, networks_folder
from stableface.models.engines.onnx_session import OnnxSession
from stableface.models.engines.table import ENGINES
from stableface.models.engines.yunet import YuNet

ASSETS = ROOT / "assets"
CLIPPING_WEIGHT = 4  # since a peak has neighbours, and other faces go further
PEOPLE_A_FACE = 25
# The eyes, nose and corners of the mouth in a generated face.
POINTS = np.array([[-25, -27], [25, -27], [0, 0], [-21, 24], [21, 24]], np.float32) + NOSE


def build_ranges() -> None:
    """For each of SFace's channels, the range with which background faces lose least to 8 bits."""
    graph = Graph([1, 3, sface.SIDE, sface.SIDE])
    x = Graph.INPUT
    sizes = []
    for layer in sface.SFace(EMBEDDER.read(networks_folder())).layers():
        x = graph.add("Conv", x, layer.filters, layer.biases, **layer.attributes)
        sizes.append(graph.add("Abs", x))
        x = graph.add("PRelu", x, layer.slopes.reshape(-1, 1, 1))
    session = OnnxSession(graph.serialised(*sizes))
    detector = YuNet()
    faces = []
    for path in [*sorted(LFW.iterdir())[::5], *sorted(FAIRFACE.iterdir())[::8]]:
        picture = read_photo(path)
        if face := central(picture, detector.detect(picture, LEAST_SCORE)):
            maps = session(floats(chip(picture, face).transpose(2, 0, 1)[None]) - sface.ZERO)
            faces.append([(each[0].max(axis=(1, 2)), each[0, 0].size) for each in maps])
    ranges = {}
    for name, layer in zip(sface.LAYERS, zip(*faces, strict=True), strict=True):
        peaks, places = zip(*layer, strict=True)
        ranges[name] = best_range(np.array(peaks), places[0]).astype("<f2")
    np.savez_compressed(ASSETS / sface.RANGES, **ranges)


def best_range(peaks, places):
    """Rounding costs a whole map, and clipping only its peak. (faces, channels) → (channels,)"""
    ranges = np.linspace(0.3, 1.2, 46)[:, None] * peaks.max(axis=0)
    rounding = places * (ranges / sface.BYTE) ** 2 / 12
    clipping = [((peaks - each).clip(0) ** 2).mean(axis=0) for each in ranges]
    best = (rounding + CLIPPING_WEIGHT * np.array(clipping)).argmin(axis=0)
    return ranges[best, np.arange(len(best))]


def build_spec(engine: str, space_name: str) -> None:
    spec = fit_spec(engine, background(engine), spoiled_background(engine), space_name)
    faces = spec.cohort.faces
    np.savez_compressed(
        ASSETS / f"{engine}-{space_name}.npz",
        mean=spec.space.mean,
        basis=spec.space.basis.astype("<f2"),
        no_face=spec.no_face,
        strangers=np.round(faces * (127 / np.abs(faces).max())).astype(np.int8),  # directions
    )


def build_faces() -> None:
    """Averages of look-alikes, from groups that are as unlike each other as can be."""
    rows = [each for each in background("deep") if each.path.parent == LFW]
    paths, faces, xs, _ = zip(*rows, strict=True)
    xs = directions(np.array(xs))
    frontal = [index for index, face in enumerate(faces) if abs(face.pose.yaw) < 12]
    gaps = distances(xs[frontal], xs[frontal])
    groups = np.array(frontal)[np.argsort(gaps)[:, :PEOPLE_A_FACE]]
    means = xs[groups].mean(axis=1)
    chosen = [int(distances(means, means.mean(axis=0)[None]).argmax())]
    while len(chosen) <= len(ENROLLED):
        chosen.append(int(distances(means, means[chosen]).min(axis=1).argmax()))
    for number, group in enumerate(groups[chosen]):
        average = np.mean([aligned(paths[each], faces[each]) for each in group], axis=0)
        # Averaging blurs and flattens.
        crisp = average + 1.2 * (average - cv2.GaussianBlur(average, (0, 0), 2))
        picture = np.clip(1.1 * crisp - 5, 0, 255).astype(np.uint8)
        cv2.imwrite(str(ASSETS / f"generated-face-{number}.jpg"), picture)


def aligned(path, face):
    affine = np.linalg.lstsq(np.column_stack([face.landmarks, np.ones(5)]), POINTS)[0].T
    size = FACE_WIDTH, FACE_HEIGHT
    return cv2.warpAffine(read_photo(path), affine, size, borderMode=cv2.BORDER_REFLECT)


if __name__ == "__main__":
    use_shared_networks()
    build_ranges()
    for engine in ENGINES:
        for space_name in SPACES:
            build_spec(engine, space_name)
    build_faces()
