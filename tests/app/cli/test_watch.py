import json
import os
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest

from app.live.events import CAMERA_EVENTS
from app.workspace.settings import Address, Destinations, change_settings
from benchmarks import scenes
from benchmarks.studio import Studio, empty_room, film
from tests.helpers import eventually


@contextmanager
def watching(*arguments):
    """The running command, with its events so far in `events`."""
    command = [sys.executable, "-m", "app", "watch", "--json", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        process.events = []

        def read():
            for line in process.stdout:
                process.events.append(json.loads(line))

        reader = threading.Thread(target=read)
        reader.start()
        try:
            yield process
            process.wait(30)
        finally:
            process.kill()
            reader.join()


@pytest.fixture
def down():
    """The URL of a camera that sends nothing."""
    with Studio(None) as camera:
        yield camera.source.url


def story(events, camera):
    return [(each["event"], each["name"]) for each in events if each["camera"] == camera]


def test_two_streams_through_every_destination(
    cast, home, stableface, script, web, broker, tmp_path, monkeypatch
):
    shown, tool = tmp_path / "shown", tmp_path / "notify-send"
    tool.write_text(f"#!/bin/sh\necho \"$3\" >> '{shown}'\n")
    tool.chmod(0o700)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    everywhere = Destinations(
        CAMERA_EVENTS, program=script.command, webhook=Address(web.url), mqtt=Address(broker.url)
    )
    change_settings(home, sightings=True, destinations=everywhere)
    ada, stranger = (film([*scenes.clip(name)][:50]) for name in ("fadg0-day2", "speakers/08"))
    heard = broker.subscribe()

    with Studio(ada) as door, Studio(stranger) as yard:
        stableface("cameras", "add", "Door", door.source.url)
        stableface("cameras", "add", "Yard", yard.source.url, "--no-liveness")
        with watching("--leave-after", "4") as watch:
            eventually(lambda: story(watch.events, "Door") and story(watch.events, "Yard"), 60)
            eventually(lambda: "ON" in heard.latest.values())
            door.showing, yard.showing = empty_room(512, 384), None
            eventually(lambda: len(watch.events) == 4)
            yard.showing = ada
            eventually(lambda: len(watch.events) == 6)
            watch.send_signal(signal.SIGTERM)

    assert watch.returncode == 0
    assert story(watch.events, "Door") == [("arrived", "Ada"), ("left", "Ada")]
    assert story(watch.events, "Yard") == [
        ("stranger", None), ("camera_lost", None), ("camera_back", None),
        ("arrived", "Ada"), ("left", "Ada"),
    ]  # fmt: skip
    eventually(lambda: len(heard.events) == len(watch.events))
    for camera in ("Door", "Yard"):
        for events in (script.events, web.events, heard.events):
            assert story(events, camera) == story(watch.events, camera)
    assert len(shown.read_text().splitlines()) == 7 and "Ada left Door" in shown.read_text()
    assert stableface("sightings").out.count("Ada") == 2


def test_its_own_options_replace_the_saved_and_a_killed_watch_goes_offline(
    demo, home, web, broker, script, down
):
    change_settings(home, destinations=Destinations(webhook=Address(web.url)))
    heard, url = broker.subscribe(), down.replace("//", "//ada:hunter2@")
    with watching(url, "--mqtt", broker.url, "--exec", script.command) as watch:
        eventually(lambda: heard.events and script.events and "online" in heard.latest.values(), 60)
        watch.kill()
    eventually(lambda: "offline" in heard.latest.values())
    assert heard.events == script.events and not web.events
    assert heard.events[0]["event"] == "camera_lost" and "hunter2" not in str(heard.events)


def test_it_follows_the_saved_cameras(demo, stableface, down):
    stableface("cameras", "add", "Door", down)
    with watching() as watch:
        eventually(lambda: story(watch.events, "Door"), 60)
        stableface("cameras", "add", "Yard", down)
        eventually(lambda: story(watch.events, "Yard"))
        watch.send_signal(signal.SIGINT)
    assert watch.returncode == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "cameras add"),
        (["party.mp4"], "identify"),
        (["0", "--exec", "no-such-program"], "no-such-program"),
        (["0", "--webhook", "127.0.0.1/hook"], "https://"),
        (["0", "--mqtt", "http://127.0.0.1"], "mqtts://"),
    ],
)
def test_what_cannot_work_is_refused_at_once(stableface, arguments, cause):
    assert cause in stableface("watch", *arguments, status=1).err
