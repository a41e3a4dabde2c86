"""Ways to spoil a photo of a face, each with a random strength, colour and shape.

SFace lumps spoiled faces together, so the cohort is fitted on them too.
"""

import cv2
import numpy as np

MASK_COLOURS = [(235, 235, 235), (225, 195, 150), (25, 25, 25), (190, 200, 140), (130, 130, 130)]


def _placed(face, points):
    """From the face's own frame: x across, y from the eyes (0) to the mouth (1)."""
    eyes = complex(*face.landmarks[:2].mean(axis=0))
    spots = [eyes + face.down * complex(y, -x) for x, y in points]
    return np.array([(spot.real, spot.imag) for spot in spots]).round().astype(np.int32)


def _covered(picture, face, outlines, colour, random, opacity=1.0):
    """Under cloth or glass: shaded unevenly, pleated, and soft at the edges."""
    cover = np.zeros(picture.shape[:2], np.float32)
    for outline in outlines:
        cv2.fillPoly(cover, [outline], opacity)
    cover = cv2.GaussianBlur(cover, (0, 0), face.box.size / 120)[..., None]
    rows, columns = np.indices(picture.shape[:2]) / face.box.size
    shade = np.sin(random.uniform(1, 5) * columns + random.uniform(0, 7)) * random.uniform(0, 0.15)
    shade += np.sin(random.uniform(25, 60) * rows) * random.uniform(0, 0.06)
    return picture * (1 - cover) + cover * np.multiply(colour, 0.9 + shade[..., None])


def mask(picture, face, random):
    top, edge = random.uniform(0.15, 0.55), random.uniform(0, 0.35)
    wide, chin, jaw = random.uniform(0.8, 1.15), random.uniform(1.55, 2), random.uniform(0.3, 1)
    half = [(0.15, top), (wide, top + edge), (wide, 1.1), (wide * jaw, chin - 0.15), (0.15, chin)]
    outline = _placed(face, [*half, *((-x, y) for x, y in reversed(half))])
    colour = random.choice([*MASK_COLOURS, *random.integers(0, 256, (2, 3))])
    return _covered(picture, face, [outline], colour, random)


def sunglasses(picture, face, random):
    wide, high, squareness = random.uniform([0.33, 0.2, 0.5], [0.48, 0.38, 1])
    circle = np.exp(1j * np.linspace(0, 2 * np.pi, 24))
    x, y = (np.sign(part) * np.abs(part) ** squareness for part in (circle.real, circle.imag))
    lenses = [np.column_stack([side + wide * x, 0.04 + high * y]) for side in (-0.47, 0.47)]
    bridge = [(-1, -0.12), (1, -0.12), (1, -0.03), (-1, -0.03)]
    outlines = [_placed(face, each) for each in (*lenses, bridge)]
    tint = random.integers(0, 50, 3)
    opacity = min(1, random.uniform(0.8, 1.2))
    return _covered(picture, face, outlines, tint, random, opacity)


def cap(picture, face, random):
    brim, wide = random.uniform(-0.45, -0.1), random.uniform(1, 1.3)
    half = [(0.5, -1.6), (1.05, -1), (wide, brim + random.uniform(0, 0.2)), (0.5, brim)]
    outline = _placed(face, [*half, *((-x, y) for x, y in reversed(half))])
    return _covered(picture, face, [outline], random.integers(0, 160, 3), random)


def half_hidden(picture, face, random):
    """Behind something straight, from any side."""
    turn = 1j ** random.integers(4)
    near = random.uniform(0, 0.35)
    corners = 0.5j + turn * np.array([near - 2j, near + 2j, 3 + 2j, 3 - 2j])
    outline = _placed(face, zip(corners.real, corners.imag, strict=True))
    return _covered(picture, face, [outline], random.choice(MASK_COLOURS), random)


def old_print(picture, face, random):
    """Soft, faded and tinted."""
    soft = cv2.GaussianBlur(picture, (0, 0), face.box.size * random.uniform(0.003, 0.012))
    colour = random.choice([0, random.uniform(0.3, 1)])
    faded = colour * soft + (1 - colour) * soft.mean(axis=2, keepdims=True)
    return faded * random.uniform([0.7, 0.85, 0.95], 1.1) + random.uniform(0, 25)


def blur(picture, face, random):
    return cv2.GaussianBlur(picture, (0, 0), face.box.size * random.uniform(0.012, 0.045))


def smear(picture, face, random):
    reach = max(2, round(face.box.size * random.uniform(0.03, 0.13)))
    end = np.exp(1j * random.choice([0, random.uniform(0, np.pi)])) * reach
    ends = [(reach + round(each.real), reach + round(each.imag)) for each in (end, -end)]
    streak = cv2.line(np.zeros((2 * reach + 1,) * 2, np.float32), *ends, 1)
    return cv2.filter2D(picture, -1, streak / streak.sum())


def noise(picture, face, random):
    grain = random.standard_normal((*picture.shape[:2], random.choice([1, 3])), np.float32)
    return picture + grain * random.uniform(12, 50)


def darkness(picture, face, random):
    grain = random.standard_normal(picture.shape, np.float32)
    return picture * random.uniform(0.06, 0.25) + grain * random.uniform(0.5, 5)


def glare(picture, face, random):
    return picture * random.uniform(1.6, 3) + random.uniform(0, 60)


def grey(picture, face, random):
    return (picture @ random.dirichlet([2, 6, 4]))[..., None].repeat(3, axis=2)


def blocks(picture, face, random):
    """Few pixels, hard compression, and enlarged again."""
    scale = min(1, random.uniform(16, 40) / face.box.size)
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    jpeg = cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, int(random.integers(15, 70))])[1]
    how = int(random.choice([cv2.INTER_NEAREST, cv2.INTER_CUBIC]))
    return cv2.resize(cv2.imdecode(jpeg, cv2.IMREAD_COLOR), picture.shape[1::-1], interpolation=how)


def upside_down(picture, face, random):
    return picture[::-1, ::-1]


def sideways(picture, face, random):
    return np.rot90(picture, random.choice([1, 3]))


SPOILERS = {
    each.__name__.replace("_", " "): each
    for each in (
        *(mask, sunglasses, blur, smear, noise, darkness, glare, grey, blocks),
        *(upside_down, sideways, cap, half_hidden, old_print),
    )
}


def spoiled(picture, face, kind, seed):
    """`kind` may join several, as "mask + grey". The same `seed` spoils every face alike."""
    random = np.random.default_rng(seed)
    for each in kind.split(" + "):
        result = SPOILERS[each](picture, face, random)
        picture = np.ascontiguousarray(np.clip(result, 0, 255), np.uint8)
    return picture
