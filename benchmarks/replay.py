"""Pictures played through a camera's pipeline at full speed, as if at some time of day."""

import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import spoiling
from benchmarks.scenes import RATE
from benchmarks.video import enrol
from stableface.app.cameras.events import CameraEvents
from stableface.app.recognition.recogniser import Recogniser
from stableface.app.workspace.workspace import Workspace
from stableface.models.engines.front_end import central
from stableface.models.faces.frames import Frame


@contextmanager
def with_inbox(paths):
    """A scratch workspace of those people, which logs visits and has its inbox on."""
    with TemporaryDirectory() as scratch, Workspace(Path(scratch)) as workspace:
        workspace.start()
        enrol(workspace, paths)
        workspace.change_settings(sightings=True, inbox=True)
        yield workspace


def replay(workspace, pictures, camera="Door", ago=0.0, rate=RATE, liveness=True):
    """From `ago` seconds before now. Returns the events and each frame's faces, all saved."""
    began = time.time() - ago
    events = []
    frames = []
    recogniser = Recogniser(workspace.snapshot, liveness=liveness)
    told = CameraEvents(workspace, camera, events.append)
    leave_after = workspace.settings.leave_after
    for index, picture in enumerate(pictures):
        faces = recogniser.frame(Frame(picture, index, index / rate))
        frames.append([*recogniser.passers_by(), *faces])
        told.watch(recogniser)
        told.see(frames[-1], began + index / rate, leave_after)
    told.see(recogniser.passers_by(is_over=True), began + len(frames) / rate, leave_after)
    told.close()
    workspace.flush_visits()
    workspace.inbox.flush()
    workspace.refresh()
    return events, frames


def disguised(pictures, engine, kind, seed=0, since=0):
    """In a simulated mask, say, from frame `since` on."""
    for index, picture in enumerate(pictures):
        face = central(picture, engine.front_end.detect(picture)) if index >= since else None
        yield spoiling.spoiled(picture, face, kind, seed) if face else picture
