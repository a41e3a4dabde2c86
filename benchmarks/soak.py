"""A simulated day before two cameras, with dropped streams and a broker that is restarted.

Streams, recognition, the gallery and MQTT are real. The time of day is not: it stands still while a
scene changes and then moves in steps, so that every visit and event is known beforehand.
An error in a camera's threads fails the run.
"""

import os
import random
import time
from collections import Counter
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

from benchmarks.broker import Broker
from benchmarks.program import megabytes
from benchmarks.rig import Rig, short_films
from benchmarks.studio import empty_room
from benchmarks.video import ENROLLED_CLIPS, enrol
from benchmarks.waiting import eventually
from stableface.app.destinations.dispatcher import Dispatcher
from stableface.app.settings.schema import Address, Destinations
from stableface.app.workspace.workspace import Workspace

CAMERAS = ("Door", "Hall")
PEOPLE = ("Ada", "01", "02")
ALARMS = {"stranger": ("stranger", "stranger"), "print": ("exposed", "spoof")}
SCENES = 96
SCENE_SECONDS = 900
STEP_SECONDS = 20
DROP_CHANCE, OUTAGE_EVERY = 0.3, 8  # of a scene's stream; scenes between the broker's outages


class Day:
    """Plays scenes, and notes the visits and events that they should cause."""

    def __init__(self, rig):
        self._rig = rig
        self._random = random.Random(0)
        self._films = short_films() | {None: empty_room()}
        self._studios = {name: rig.camera(name, self._films[None], rate=15) for name in CAMERAS}
        self._showing = dict.fromkeys(CAMERAS)
        self._since = {}
        self.visits = Counter()
        self.events = Counter()

    def play_scene(self):
        end = self._rig.now + SCENE_SECONDS
        for camera in CAMERAS:
            self._enter(camera, self._random.choice([*PEOPLE, *PEOPLE, *ALARMS, None]))
        self._pass(self._random.randint(1, 10))
        if self._random.random() < DROP_CHANCE:
            self._drop(self._random.choice(CAMERAS), steps=self._random.choice([1, 5]))
        self._pass(self._random.randint(1, 10))
        for camera in CAMERAS:
            self._end_stay(camera)
            self._enter(camera, None)
        self._rig.now = end
        self._pass(0)

    def _enter(self, camera, who):
        self._showing[camera] = who
        self._since[camera] = self._rig.now
        self._studios[camera].showing = self._films[who]
        self._look(camera)

    def _end_stay(self, camera):
        who = self._showing[camera]
        if who in PEOPLE:
            self.visits[who, camera, self._since[camera], self._rig.now] += 1
            self.events.update([("arrived", camera, who), ("left", camera, who)])
        elif who:
            self.events[ALARMS[who][1], camera, None] += 1

    def _look(self, camera):
        who = self._showing[camera]
        if who in ALARMS:
            eventually(lambda: getattr(self._rig.sees(camera, None)[0], ALARMS[who][0]))
        self._rig.sees(camera, *([who] if who in PEOPLE else [None] if who else []))

    def _pass(self, steps, cameras=CAMERAS):
        for step in range(steps + 1):
            self._rig.now += STEP_SECONDS if step else 0
            for camera in cameras:
                self._look(camera)

    def _drop(self, camera, steps):
        """One step is shorter than the absence that ends a visit, and more are longer."""
        rig = self._rig
        feed = self._rig.cameras.workers[camera].feed
        self._studios[camera].showing = None
        eventually(lambda: feed.down and rig.views[camera].frame is feed.newest)
        self.events.update([("camera_lost", camera, None), ("camera_back", camera, None)])
        others = [each for each in CAMERAS if each != camera]
        self._pass(0, others)
        if steps > 1:
            self._end_stay(camera)
            self._since[camera] = rig.now + steps * STEP_SECONDS
        self._pass(steps, others)
        self._studios[camera].showing = self._films[self._showing[camera]]
        self._look(camera)


def _compared(expected, found):
    return {
        "expected": expected.total(),
        "lost": (expected - found).total(),
        "doubled or wrong": (found - expected).total(),
        "which": ", ".join(map(str, (expected - found) + (found - expected))),
    }


def measure(options):
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        stack.enter_context(mock.patch.dict(os.environ, STABLEFACE_HOME=str(folder / "home")))
        broker = stack.enter_context(Broker(folder))
        heard = broker.subscribe().events
        workspace = stack.enter_context(Workspace(folder / "home"))
        workspace.start()
        enrol(workspace, ENROLLED_CLIPS)
        workspace.change_settings(
            sightings=True, destinations=Destinations(mqtt=Address(broker.url))
        )
        workspace.follow()
        rig = Rig(workspace, lambda event: dispatcher.send(event))
        dispatcher = stack.enter_context(Dispatcher(workspace, lambda: rig.cameras.working))
        stack.enter_context(rig)
        day = Day(rig)
        memory = {}
        began = time.monotonic()
        for scene in range(1, SCENES + 1):
            if outage := scene % OUTAGE_EVERY == OUTAGE_EVERY // 2:
                broker.stop()
            day.play_scene()
            if outage:
                broker.start()
            if scene % (SCENES // 6) == 0:
                memory[f"{scene * SCENE_SECONDS // 3600} h"] = round(megabytes("self", "VmRSS"))
        with suppress(TimeoutError):  # then the table says what is lost
            eventually(lambda: len(heard) >= day.events.total())
        time.sleep(5)  # for any double, and for the last visits to be written
        logged = Counter(
            (each.name, each.camera, each.first.timestamp(), each.last.timestamp())
            for each in workspace.visits()
        )
        told = Counter((each["event"], each["camera"], each["name"]) for each in heard)
        drops = sum(count for (kind, *_), count in day.events.items() if kind == "camera_lost")
        run = {
            "dropped streams": drops,
            "broker restarts": SCENES // OUTAGE_EVERY,
            "frames": sum(each.feed.newest.index for each in rig.cameras.workers.values()),
            "real minutes": round((time.monotonic() - began) / 60, 1),
        }
    return {
        "The day": {"in all": run},
        "What came of it": {
            "visits in the gallery, to the second": _compared(day.visits, logged),
            "events at a subscriber": _compared(day.events, told),
        },
        "Memory": {"MB": memory},
    }
