"""People made of numbers, in the deep engine's face space. They need no network and no photo."""

import itertools

import numpy as np

from stableface.core.arrays import floats
from stableface.core.detection import Box, Detection
from stableface.core.iss.isnn import directions
from stableface.core.quality import Quality
from stableface.enrollment.cluster import Cluster, Shot
from stableface.models.engines.spec import shipped_spec
from stableface.models.faces.samples import Sample

SPEC = shipped_spec("deep")
SITTING, YEARS = 0.3, 1.2  # the length of the noise on a face of length 1
_draws = itertools.count()


def centre(person):
    return directions(np.random.default_rng([0, person]).normal(size=SPEC.tuning.p))


def around(centres, noise=SITTING):
    offsets = np.random.default_rng([1, next(_draws)]).normal(size=np.shape(centres))
    return directions(floats(centres + noise * directions(offsets)))


def faces(person, count=1, noise=SITTING):
    return around(np.tile(centre(person), (count, 1)), noise)


def dissolve(*people, stay=10, fade=10):
    """Each person's faces, with a fade to the next. Returns them and who each face is."""
    steps = np.cumsum([0, *[stay - 1, fade + 1] * len(people)])[:-1]
    places = np.interp(range(steps[-1] + 1), steps, np.repeat(range(len(people)), 2))
    shares = np.maximum(0, 1 - np.abs(places[:, None] - np.arange(len(people))))
    return around(directions(shares @ [centre(each) for each in people])), places


def shot(y, prominence=0.3, time=None, quality=0.9, beside=False):
    sample = Sample(b"", Detection(Box(48, 48, 128, 128)), time, quality)
    return Shot(sample, y[None], Quality(None, quality, True, True, 0.5, y), prominence, beside)


def in_video(person, since, until, prominence=0.3, source="clip"):
    times = range(since, until)
    shots = [shot(faces(person)[0], prominence, time) for time in times]
    return Cluster(shots, [(source, time) for time in times])


def in_photo(person, photo, prominence=0.3, noise=SITTING, beside=False):
    return Cluster([shot(faces(person, 1, noise)[0], prominence, beside=beside)], [(photo, 0)])


def who(ys, people=10):
    return set((ys @ np.array([centre(each) for each in range(people)]).T).argmax(axis=1).tolist())
