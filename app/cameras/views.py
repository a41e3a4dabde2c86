"""What cameras and streams show, as one sequence for the caller's own thread."""

import math
import threading
from collections import deque
from collections.abc import Callable, Generator, Sequence
from dataclasses import replace

from stableface.app.cameras.cameras import Cameras
from stableface.app.cameras.worker import CameraOptions
from stableface.app.recognition.seen import View
from stableface.app.sources.kinds import NamedSource, about
from stableface.app.workspace.workspace import Workspace
from stableface.core.errors import StablefaceError
from stableface.core.progress import Tell

SLOWEST_START = 60.0  # frames that can't be examined give no view, and must not hold off the end
TICK_SECONDS = 0.1


def live_views(
    workspace: Workspace,
    sources: Sequence[NamedSource],
    seconds: float | None,
    tell: Tell,
    fail: Callable[[str, StablefaceError], None] | None = None,
    backlog: int = 1,
    recognises: bool = True,
) -> Generator[View]:
    """Each source is timed from its first view, for `seconds`.

    Only the newest `backlog` views wait, so that a slow reader never lags. A source that won't
    open is given up: `fail` hears of it, or else it is raised.
    """
    views: deque[View] = deque(maxlen=backlog)
    notices: deque[tuple[str, str]] = deque()
    arrived = threading.Event()
    starts: dict[str, float] = {}  # both on each feed's own clock
    ends: dict[str, float] = {}
    seconds = math.inf if seconds is None else seconds

    def pass_on(view: View) -> None:
        views.append(view)
        arrived.set()

    def note(camera: str, message: str) -> None:
        notices.append((camera, message))

    options = CameraOptions(on_view=pass_on, on_notice=note, on_error=note, recognises=recognises)
    with Cameras(workspace, options) as cameras:
        cameras.run(sources)
        while cameras.workers:
            if not views:
                arrived.wait(TICK_SECONDS)
                arrived.clear()
            for name, worker in cameras.workers.items():
                feed = worker.feed
                if feed.down and not feed.newest:
                    cameras.close(name)
                    if not fail:
                        raise StablefaceError(feed.message)
                    fail(name, StablefaceError(feed.message))
                if feed.newest:
                    ends.setdefault(name, feed.now + SLOWEST_START + seconds)
                if feed.now >= ends.get(name, math.inf):
                    cameras.close(name)
            while notices:
                name, message = notices.popleft()
                if name in cameras.workers:
                    tell(about(name, message))
            view = views.popleft() if views else None
            if view and (name := view.source) in cameras.workers:
                if name not in starts:
                    starts[name] = view.frame.time
                    ends[name] = cameras.workers[name].feed.now + seconds
                time = view.frame.time - starts[name]
                yield replace(view, frame=view.frame.at(view.frame.index, time))
