import json
import signal
import threading
import time
from contextlib import contextmanager
from subprocess import PIPE

import pytest

from benchmarks import scenes
from benchmarks.program import start_program
from benchmarks.studio import Studio, empty_room, film
from benchmarks.waiting import eventually
from stableface.app.demo.generated import Appearance, generate
from stableface.app.events import CAMERA_EVENTS
from stableface.app.settings.schema import Address, Destinations
from stableface.models.engines.networks import LIVENESS
from tests.helpers import change_settings


@contextmanager
def watching(*arguments):
    """The running command, with its `events` so far, and the lines that it has `said`."""
    with start_program("watch", "--json", *arguments, stderr=PIPE, text=True) as process:
        process.events = []
        process.said = []
        readers = [
            threading.Thread(target=process.events.extend, args=[map(json.loads, process.stdout)]),
            threading.Thread(target=process.said.extend, args=[process.stderr]),
        ]
        for reader in readers:
            reader.start()
        try:
            yield process
            process.wait(30)
        finally:
            process.kill()
            for reader in readers:
                reader.join()


def says(process, words):
    eventually(lambda: any(words in line for line in process.said))


@pytest.fixture
def down():
    """The URL of a camera that sends nothing."""
    with Studio(None) as camera:
        yield camera.source.url


@pytest.fixture(scope="module")
def sample_a():
    return film(generate([Appearance(0, 0.5)], 1))


def story(events, camera):
    return [(each["event"], each["name"]) for each in events if each["camera"] == camera]


def test_two_streams_through_every_destination(
    enrolled, home, stableface, script, web, broker, desktop
):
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
            eventually(lambda: story(watch.events, "Door") and story(watch.events, "Yard"))
            eventually(lambda: "ON" in heard.latest.values())
            door.showing = empty_room(512, 384)
            yard.showing = None
            eventually(lambda: len(watch.events) == 4)
            yard.showing = ada
            eventually(lambda: len(watch.events) == 6)
            watch.send_signal(signal.SIGTERM)

    assert watch.returncode == 0
    assert story(watch.events, "Door") == [("arrived", "Ada"), ("left", "Ada")]
    assert story(watch.events, "Yard") == [
        ("stranger", None),
        ("camera_lost", None),
        ("camera_back", None),
        ("arrived", "Ada"),
        ("left", "Ada"),
    ]
    eventually(lambda: len(heard.events) == len(watch.events))
    for camera in ("Door", "Yard"):
        for events in (script.events, web.events, heard.events):
            assert story(events, camera) == story(watch.events, camera)
    assert len(desktop.shown) == 7 and ("Ada left Door", "") in desktop.shown
    arrivals = [(e["camera"], e["live"]) for e in watch.events if e["event"] == "arrived"]
    assert arrivals == [("Door", True), ("Yard", None)]
    visits = [line.split("  ", 1)[1] for line in stableface("sightings").out.splitlines()]
    assert visits == ["Ada  (Door)", "Ada  (Yard, unchecked)"]


def test_its_own_options_replace_the_saved_and_a_killed_watch_goes_offline(
    demo, home, web, broker, script, down
):
    change_settings(home, destinations=Destinations(webhook=Address(web.url)))
    heard = broker.subscribe()
    url = down.replace("//", "//ada:hunter2@")
    with watching(url, "--mqtt", broker.url, "--exec", script.command) as watch:
        eventually(lambda: heard.events and script.events and "online" in heard.latest.values())
        watch.kill()
    eventually(lambda: "offline" in heard.latest.values())
    assert heard.events == script.events and not web.events
    assert heard.events[0]["event"] == "camera_lost" and "hunter2" not in str(heard.events)


def test_it_follows_the_saved_cameras(demo, stableface, down):
    stableface("cameras", "add", "Door", down)
    with watching() as watch:
        eventually(lambda: story(watch.events, "Door"))
        stableface("cameras", "add", "Yard", down)
        eventually(lambda: story(watch.events, "Yard"))
        watch.send_signal(signal.SIGINT)
    assert watch.returncode == 0


def test_removing_one_camera_leaves_the_others_watched(demo, stableface, down, sample_a):
    stableface("cameras", "add", "Door", down)
    with Studio(None) as yard:
        stableface("cameras", "add", "Yard", yard.source.url, "--no-liveness")
        with watching("Door", "Yard") as watch:
            eventually(lambda: story(watch.events, "Door"))
            stableface("cameras", "remove", "Door")
            says(watch, "Door: It is no longer saved")
            yard.showing = sample_a
            eventually(lambda: ("arrived", "Sample A") in story(watch.events, "Yard"))
            watch.send_signal(signal.SIGINT)
    assert watch.returncode == 0


def test_no_library_warns_the_user_when_a_stream_opens(demo, sample_a):
    with Studio(sample_a) as door, watching(door.source.url, "--no-liveness") as watch:
        eventually(lambda: watch.events)
        watch.send_signal(signal.SIGINT)
    assert not [line for line in watch.said if "Warning" in line]


def test_one_process_owns_a_camera_and_the_other_says_so_and_takes_over(
    demo, home, stableface, sample_a
):
    change_settings(home, sightings=True)
    with Studio(sample_a) as door:
        stableface("cameras", "add", "Door", door.source.url, "--no-liveness")
        with watching() as first:
            eventually(lambda: first.events and stableface("sightings").out)
            with watching(door.source.url, "--no-liveness") as second:
                says(second, "Another Stableface is watching")
                time.sleep(3)  # long enough to name and log
                assert not second.events and stableface("sightings").out.count("Sample A") == 1
                first.kill()
                assert eventually(lambda: second.events)[0]["name"] == "Sample A"
                second.send_signal(signal.SIGINT)


def test_without_its_network_the_check_names_nobody_unless_it_is_turned_off(
    demo, sample_a, tmp_path, monkeypatch
):
    monkeypatch.setenv("STABLEFACE_MODELS", str(tmp_path))
    with Studio(sample_a) as door:
        with watching(door.source.url, "--seconds", "4") as checking:
            pass
        with watching(door.source.url, "--no-liveness") as trusting:
            (arrival,) = eventually(lambda: trusting.events)
            trusting.send_signal(signal.SIGINT)
    said = "".join(checking.said)
    assert not checking.events and said.count("--no-liveness") == 1 and LIVENESS.url in said
    assert (arrival["name"], arrival["live"]) == ("Sample A", None)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "cameras add"),
        (["party.mp4"], "identify"),
        (["file:///videos/party.mp4", "--seconds", "1"], "identify"),
        (["concat://party.mp4", "--seconds", "1"], "no camera's address"),
        (["0", "--exec", "no-such-program"], "no-such-program"),
        (["0", "--webhook", "127.0.0.1/hook"], "https://"),
        (["0", "--mqtt", "http://127.0.0.1"], "mqtts://"),
    ],
)
def test_what_cannot_work_is_refused_at_once(stableface, arguments, cause):
    assert cause in stableface("watch", *arguments, status=1).err
