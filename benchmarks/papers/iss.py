"""The paper's ISNN, trained by the product's own SGA and ASGA kernels."""

import numpy as np

from stableface.core.iss.face_space import train_sga
from stableface.core.iss.measures import PAPER_MEASURES
from stableface.core.iss.subnet import train_subnet

P = 50
M = 20
STEPS = 40_000


class Network:
    def __init__(self, train):
        x = train.x
        self.space = train_sga(x, P, passes=max(10, 40_000 // len(x)))
        ys = self.space.project(x)
        self._faces = [ys[train.person == person] for person in np.unique(train.person)]

    def measures(self, m=M, steps=STEPS):
        """ISS1, ISS2 and ISS3, each from x (count, n) to stabilities (count, people)."""
        subnets = [train_subnet(faces, m, steps) for faces in self._faces]

        def on_pixels(measure):
            return lambda x: measure(self.space.project(x))

        return {
            name: on_pixels(make(subnets, self._faces)) for name, make in PAPER_MEASURES.items()
        }
