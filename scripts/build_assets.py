"""Rebuild assets/ from the background photos: .venv/bin/python -m scripts.build_assets"""

import cv2
import numpy as np

from app.demo.generated import ENROLLED, FACE_HEIGHT, FACE_WIDTH, NOSE
from app.sources.media import read_photo
from benchmarks.data import ROOT, background, use_shared_networks
from core.iss.isnn import distances
from models.engines.recipes import SPACES, TUNINGS, fit_recipe

ASSETS = ROOT / "assets"
PEOPLE_A_FACE = 25
# The eyes, nose and corners of the mouth in a generated face.
POINTS = np.array([[-25, -27], [25, -27], [0, 0], [-21, 24], [21, 24]], np.float32) + NOSE


def build_recipes() -> None:
    for engine in TUNINGS:
        for space in SPACES:
            recipe = fit_recipe(engine, background(engine)[2], space)
            (ASSETS / f"{engine}-{space}.npz").write_bytes(recipe.to_bytes())


def build_faces() -> None:
    """Averages of look-alikes, from groups that are as unlike each other as can be."""
    paths, faces, xs = background("deep")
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
    build_recipes()
    build_faces()
