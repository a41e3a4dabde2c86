"""Loopback cameras, whose time of day is set by hand, for the tests and the soak."""

import time
from contextlib import ExitStack
from functools import partial

from benchmarks import liveness, scenes
from benchmarks.studio import Studio, film
from benchmarks.waiting import eventually
from stableface.app.cameras.cameras import Cameras
from stableface.app.cameras.worker import CameraOptions
from stableface.app.crashes import LOG_NAME
from stableface.app.sources.kinds import NamedSource
from stableface.models.folders import home_folder


def short_films():
    """Three of the people in ENROLLED_CLIPS, a stranger, and a print."""
    clips = {
        "Ada": "fadg0-day2",
        "01": "speakers/01",
        "02": "speakers/02",
        "stranger": "speakers/06",
    }
    pictures = {name: scenes.clip(clip, seconds=0.4) for name, clip in clips.items()}
    pictures["print"] = liveness.pictures(liveness.takes("print")[0])[:4]
    return {name: film(scenes.resized(each, 320, 240)) for name, each in pictures.items()}


class Rig(ExitStack):
    """Closing it fails if its threads had an error that nobody has taken."""

    def __init__(self, workspace, forward=lambda event: None):
        super().__init__()
        self.workspace = workspace
        self.now = float(int(time.time()))
        self.events = []
        self._troubles = []
        self.views = {}
        options = CameraOptions(
            on_view=lambda view: self.views.update({view.source: view}),
            on_event=lambda event: (self.events.append(event), forward(event)),
            on_error=lambda *trouble: self._troubles.append(trouble),
            keep_samples=True,
            clock=lambda: self.now,
        )
        self.callback(self._require_no_trouble)  # first, so that it follows the cameras' end
        cameras = Cameras(workspace, options)
        self.cameras = self.enter_context(cameras)

    def open(self, name, source):
        running = [each.named for each in self.cameras.workers.values()]
        self.cameras.run([*running, NamedSource(name, source)])
        self.callback(self.cameras.close, name)

    def camera(self, name, showing, rate=10):
        studio = self.enter_context(Studio(showing, rate))
        self.open(name, studio.source)
        return studio

    def take_troubles(self):
        """The errors since the last call, each with its camera. They then count as expected."""
        return [self._troubles.pop(0) for _ in range(len(self._troubles))]

    def told(self, camera):
        return [(each.kind, each.name) for each in self.events if each.camera == camera]

    def sees(self, camera, *names):
        """Waits for a new view with these names, and for another, so that the first has counted."""

        def is_next(old):
            view = self.views.get(camera)
            return view is not old and tuple(face.name for face in view.faces) == names

        for _ in range(2):
            eventually(partial(is_next, self.views.get(camera)))
        return self.views[camera].faces

    def visits(self):
        return [
            (each.name, each.camera, (each.last - each.first).total_seconds())
            for each in self.workspace.visits()
        ]

    def _require_no_trouble(self):
        """A feed tells of an unforeseen error only in the log, which is in STABLEFACE_HOME."""
        log = home_folder() / LOG_NAME
        logged = log.read_text() if log.exists() else ""
        if self._troubles or logged:
            raise AssertionError(f"The cameras had errors: {self._troubles}\n{logged}")
