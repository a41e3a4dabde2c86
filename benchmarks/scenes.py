"""Scenes composed from the real clips, for tests and benchmarks alike.

A scene is an iterator of pictures at RATE frames a second, unless it is given another rate.
"""

import itertools
from functools import cache

import cv2
import numpy as np

from benchmarks.data import VIDEO
from stableface.app.sources.videos import VideoFile

RATE = 25
BACKDROP = (96, 56, 36)


def clip(name, start=0, seconds=None):
    frames = (frame.picture for frame in VideoFile(VIDEO / f"{name}.mp4").frames())
    stop = None if seconds is None else round((start + seconds) * RATE)
    return itertools.islice(frames, round(start * RATE), stop)


def looped(pictures, count):
    """Forwards and backwards, so that there is no cut."""
    pictures = list(pictures)
    return itertools.islice(itertools.cycle(pictures + pictures[-2:0:-1]), count)


def at_rate(pictures, rate):
    shown = 0
    for index, picture in enumerate(pictures):
        while shown < (index + 1) * rate / RATE:
            shown += 1
            yield picture


def resized(pictures, width, height):
    return (cv2.resize(each, (width, height), interpolation=cv2.INTER_AREA) for each in pictures)


def bust(name, height, start=0, seconds=3):
    """The head and shoulders of a studio clip, `height` pixels tall."""
    rows, columns = (
        (np.s_[20:320], np.s_[156:356]) if name.startswith("fadg0") else (np.s_[48:], np.s_[95:255])
    )
    cut = (picture[rows, columns] for picture in clip(name, start, seconds))
    return list(resized(cut, height * 2 // 3, height))


def stage(width, height, count, *actors):
    """Each actor is (pictures, place), with place(seconds) the top left corner or None."""
    films = [looped(pictures, count) for pictures, _ in actors]
    for index in range(count):
        canvas = np.full((height, width, 3), BACKDROP, np.uint8)
        for film, (_, place) in zip(films, actors, strict=True):
            picture = next(film)
            corner = place(index / RATE)
            if corner is not None:
                left, top = map(round, corner)
                picture = picture[:, max(0, -left) :]
                spot = canvas[top:, max(0, left) :][: len(picture), : picture.shape[1]]
                spot[:] = picture[: len(spot), : spot.shape[1]]
        yield canvas


def at(left, top, since=0, until=np.inf):
    return lambda time: (left, top) if since <= time < until else None


def cut(first, second, seconds=2):
    """Another person takes the same spot after `seconds`."""
    actors = (bust(first, 360), at(200, 60)), (bust(second, 360), at(200, 60, since=seconds))
    return stage(640, 480, 2 * seconds * RATE, *actors)


def crossing(first, second):
    """From second 1 to 2, another person slides in front, and stays."""
    slide = bust(second, 360), lambda time: (np.interp(time, [1, 2], [-240, 200]), 60)
    return stage(640, 480, 4 * RATE, (bust(first, 360), at(200, 60)), slide)


def dissolve(first, second):
    """From second 1 to 2, one person fades into another."""
    films = [stage(640, 480, 4 * RATE, (bust(each, 360), at(200, 60))) for each in (first, second)]
    for index, (old, new) in enumerate(zip(*films, strict=True)):
        share = np.interp(index / RATE, [1, 2], [0, 1])
        yield cv2.addWeighted(old, 1 - share, new, share, 0)


def with_bystander(subject, bystander, seconds=10):
    """A larger face is there at the start, leaves, and later walks across the subject."""
    times = [0, 2, 3, 6, 8]
    lefts = [400, 400, 720, 720, -320]
    walker = bust(bystander, 460), lambda time: (np.interp(time, times, lefts), 10)
    sitter = bust(subject, 300, seconds=seconds), at(150, 120)
    return stage(720, 480, seconds * RATE, sitter, walker)


def placed(picture, size, middle, scale=1, degrees=0):
    """A speaker, whose backdrop goes on to the edges. A cut-out would be taken for a photo."""
    face = 175, 165
    matrix = cv2.getRotationMatrix2D(face, degrees, scale)
    matrix[:, 2] += np.subtract(middle, face)
    return cv2.warpAffine(picture, matrix, size, borderMode=cv2.BORDER_REPLICATE)


def walking_by(speaker, rate, speed=640):
    """Across 720p, which is 2 m, with an empty second on each side. The face is about 100 px."""
    count = round((2 + 1280 / speed) * rate)
    for index, picture in enumerate(looped(at_rate(clip(speaker), rate), count)):
        scene = placed(picture, (1280, 720), (speed * (index / rate - 1), 300), 0.85)
        yield smeared(scene, round(speed / 100))


def smeared(picture, length, degrees=0):
    """As by moving that many pixels while the shutter is open."""
    kernel = np.zeros((length + 2, length + 2), np.float32)
    kernel[length // 2 + 1, 1:-1] = 1
    turn = cv2.getRotationMatrix2D((length // 2 + 1,) * 2, degrees, 1)
    kernel = cv2.warpAffine(kernel, turn, kernel.shape)
    return cv2.filter2D(picture, -1, kernel / kernel.sum())


def four_faces(seconds):
    names = "fadg0-day2", "speakers/01", "speakers/02", "speakers/06"
    actors = [(bust(name, 420), at(20 + 320 * index, 150)) for index, name in enumerate(names)]
    return stage(1280, 720, seconds * RATE, *actors)


def _lit(picture, gain):
    return np.clip(picture * np.float32(gain), 0, 255).astype(np.uint8)


@cache
def _noise(shape):
    return np.random.default_rng(0).normal(0, 5, (2 * shape[0], *shape[1:])).astype(np.float32)


def _noise_of(picture, index):
    return _noise(picture.shape)[index * 97 % len(picture) :][: len(picture)]


def _dim(picture, index):
    noise = _noise_of(picture, index)
    return np.clip(picture / np.float32(3) + noise, 0, 255).astype(np.uint8)


def _side_lit(picture, index):
    width = picture.shape[1]
    gain = np.interp(np.arange(width), [0.4 * width, 0.6 * width], [1.5, 0.3])
    return _lit(picture, gain[None, :, None])


def _backlit(picture, index):
    """The studio's blue wall turns white, the person dark, and glare veils both."""
    wall = cv2.blur((picture[..., 0] > picture[..., 2]).astype(np.float32), (15, 15))[..., None]
    return np.clip(0.35 * picture + 30 + 215 * wall, 0, 255).astype(np.uint8)


def _compressed(picture, index):
    return cv2.imdecode(cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 10])[1], 1)


WEBCAM_CHANGES = {
    "a third of the brightness, with noise": _dim,
    "strong side light": _side_lit,
    "backlight": _backlit,
    "colour cast": lambda picture, _: _lit(picture, [1.3, 1.0, 0.7]),
    "warm light": lambda picture, _: _lit(picture, [0.7, 1.0, 1.3]),
    "grey": lambda picture, _: cv2.merge([cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)] * 3),
    "320 × 240": lambda picture, _: next(resized([picture], 320, 240)),
    "heavy compression": _compressed,
    "mirrored": lambda picture, _: cv2.flip(picture, 1),
}


def changed(pictures, change):
    return (WEBCAM_CHANGES[change](picture, index) for index, picture in enumerate(pictures))


def purple(pictures):
    """Infrared light on a colour sensor whose filter is out."""
    return (_lit(each, [1.15, 0.75, 1.2]) for each in changed(pictures, "grey"))


def noisy(pictures, sigma=2):
    """The same in each colour, so that grey stays grey."""
    for index, picture in enumerate(pictures):
        noise = _noise_of(picture, index)[..., :1]
        yield np.clip(picture + noise * np.float32(sigma / 5), 0, 255).astype(np.uint8)


@cache
def room():
    return next(resized(clip("no-face"), 960, 540))


def hung(picture, width=320):
    """In a dark frame on the room's wall."""
    scene = room().copy()
    height = width * 3 // 4
    scene[48 : 72 + height, 548 : 572 + width] = 20
    scene[60 : 60 + height, 560 : 560 + width] = next(resized([picture], width, height))
    return scene


def before(backdrop, pictures):
    """A studio clip's person, with that in place of the blue wall."""
    for picture in pictures:
        picture = picture[4:-4, 8:-8]
        blue = picture[..., 0] > picture[..., 2] + np.int16(12)
        wall = cv2.blur(cv2.dilate(blue.astype(np.float32), None), (3, 3))[..., None]
        behind = next(resized([backdrop], *picture.shape[1::-1]))
        yield (wall * behind + (1 - wall) * picture).astype(np.uint8)


@cache
def backdrops():
    """Straight edges about a head: the doorway's own, and a monitor that is drawn on its wall."""
    doorway = next(clip("doorway"))
    monitor = room()[:, 120:840].copy()
    monitor[30:400, 90:630] = 15
    monitor[50:380, 110:610] = next(resized(clip("classroom"), 500, 330))
    return {
        "a window": doorway[:300, 330:730],
        "a door frame": doorway[100:400, :400],
        "a monitor": monitor,
    }


def shaken(pictures, pixels):
    """As when the camera's wall trembles."""
    random = np.random.default_rng(0)
    for picture in pictures:
        size = picture.shape[1::-1]
        matrix = cv2.getRotationMatrix2D(np.divide(size, 2), random.normal(0, pixels / 20), 1)
        matrix[:, 2] += random.normal(0, pixels, 2)
        yield cv2.warpAffine(picture, matrix, size, borderMode=cv2.BORDER_REPLICATE)


def _flickering(pictures):
    gains = itertools.cycle([1] * 9 + [0.5] * 7 + [1.4] * 5)
    return map(_lit, pictures, gains, strict=False)


def _shadowed(pictures):
    """A shadow's edge sweeps across in four seconds, at 10 frames a second."""
    for index, picture in enumerate(pictures):
        edge = index % 40 * 12 + 480
        gain = np.interp(np.arange(picture.shape[1]), [edge, edge + 20], [1, 0.5])
        yield _lit(picture, gain[None, :, None])


def _passed(pictures):
    """Somebody's back goes by before the portrait, again and again."""
    back = next(changed(resized(clip("doorway"), 200, 540), "grey"))
    for index, picture in enumerate(pictures):
        left = 380 + index % 48 * 8
        yield np.hstack([picture[:, :left], back, picture[:, left + 200 :]])


ROOM_CHANGES = {
    "nothing": iter,
    "noise": lambda pictures: noisy(pictures, 8),
    "dim light": lambda pictures: noisy((_lit(each, 0.4) for each in pictures), 4),
    "heavy compression": lambda pictures: changed(noisy(pictures, 4), "heavy compression"),
    "lamps": _flickering,
    "a shadow": _shadowed,
    "a trembling camera": lambda pictures: shaken(pictures, 0.5),
    "a shaking camera": lambda pictures: shaken(pictures, 4),
    "a passer-by": _passed,
}
