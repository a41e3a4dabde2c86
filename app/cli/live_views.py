"""What several cameras and streams show, as one sequence for a command's own thread."""

import math
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from dataclasses import replace
from queue import Empty, Full, Queue

from stableface.app.cameras.cameras import OWNED_ELSEWHERE, Monitor, View
from stableface.app.cameras.saved import NamedSource
from stableface.app.cli.terminal import tell
from stableface.app.sources.feed import Reporter
from stableface.app.sources.kinds import Photo
from stableface.app.workspace.workspace import Workspace
from stableface.core.errors import StablefaceError

WAITING_VIEWS = 8  # for each source; further ones are dropped, so that the output never lags
SLOWEST_START = 60.0  # frames that can't be examined give no view, and must not hold off the end


def live_views(
    workspace: Workspace,
    sources: Sequence[NamedSource],
    seconds: float,
    fail: Callable[[str, StablefaceError], None],
) -> Generator[View, None, None]:
    """Each source is timed from its first view, for `seconds`. One that won't open is given up."""
    views: Queue[View] = Queue(WAITING_VIEWS * len(sources))
    reporters: dict[str, Reporter] = {}
    starts: dict[str, float] = {}  # both on each feed's own clock
    ends: dict[str, float] = {}
    shared: set[str] = set()

    def pass_on(view: View) -> None:
        with suppress(Full):
            views.put_nowait(view)

    with Monitor(workspace, pass_on, on_trouble=lambda *said: tell(": ".join(said))) as monitor:
        for name, source, rotation, liveness in sources:
            assert not isinstance(source, Photo)
            reporters[name] = Reporter(monitor.open(name, source, rotation, liveness), tell)
        while feeds := monitor.feeds:
            with suppress(Empty):
                view = views.get(timeout=0.1)
                if feed := feeds.get(view.camera):
                    if view.camera not in starts:
                        starts[view.camera], ends[view.camera] = view.frame.time, feed.now + seconds
                    time = view.frame.time - starts[view.camera]
                    yield replace(view, frame=view.frame.at(view.frame.index, time))
            for name, feed in feeds.items():
                try:
                    reporters[name].report()
                except StablefaceError as error:
                    fail(name, error)
                    monitor.close(name)
                if monitor.is_owned_elsewhere(name) and name not in shared:
                    shared.add(name)
                    tell(f"{name}: {OWNED_ELSEWHERE}")
                if feed.newest:
                    ends.setdefault(name, feed.now + SLOWEST_START + seconds)
                if feed.now >= ends.get(name, math.inf):
                    monitor.close(name)
