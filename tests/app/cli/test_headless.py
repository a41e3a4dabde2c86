"""`status`, `settings` and `--verbose`, for a computer without a screen."""

import json
import logging
import shutil
import socket
import time

import cv2
import msgspec
import pytest

from benchmarks.loopback import serving
from stableface.app.settings.file import load_settings
from stableface.app.settings.schema import Destinations, Settings
from stableface.core.tracks.presence import Visit
from stableface.models.engines.networks import DETECTOR, EMBEDDER, LIVENESS
from stableface.models.gallery.visits import save_visits
from tests.helpers import all_bytes, generated, save, spawn

STREAM = "rtsp://ann:hunter1@127.0.0.1:9/live"


@pytest.fixture(autouse=True)
def own_desktop(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setattr(logging.getLogger("stableface"), "handlers", [])
    yield
    logging.getLogger("stableface").setLevel(logging.NOTSET)


def listed(stableface):
    lines = stableface("settings").out.splitlines()
    return {key: value.strip() for key, _, value in (line.partition(" =") for line in lines)}


def test_status_of_a_new_installation_makes_nothing(stableface, home, monkeypatch, shared):
    folder = home.with_name("networks")
    folder.mkdir()
    shutil.copy(shared / "models" / DETECTOR.file_name, folder)
    (folder / EMBEDDER.file_name).write_text("a pointer")
    monkeypatch.setenv("STABLEFACE_MODELS", str(folder))
    (status,) = stableface("status", "--json").lines
    states = [status["networks"][each.file_name] for each in (DETECTOR, EMBEDDER, LIVENESS)]
    assert states == ["ready", "damaged", "missing"]
    assert (status["people"], status["engine"], status["problems"]) == (0, None, {})
    assert status["versions"]["opencv-contrib-python-headless"].startswith(cv2.__version__)
    assert status["folders"]["data"] == str(home) and not home.exists()
    assert "people: 0\n" in stableface("status").out


def test_status_has_cameras_and_destinations_but_no_name_or_secret(demo, stableface, secrets, home):
    stableface("cameras", "add", "Door", STREAM)
    stableface("settings", "webhook", "https://127.0.0.1/hooks/hunter2hunter2X")
    stableface("settings", "program", "true --token hunter3")
    saved = json.loads((home / "settings.json").read_text())
    saved["destinations"]["mqtt"] = {"shown": "mqtt://ann:hunter4@127.0.0.1"}  # typed in by hand
    (home / "settings.json").write_text(json.dumps(saved))
    (status,) = stableface("status", "--json").lines
    assert (status["engine"], status["people"]) == ("classic", 3)
    assert status["cameras"] == {"Door": "rtsp://127.0.0.1:9/live, with a password"}
    assert list(status["destinations"]) == ["program", "webhook", "mqtt"]
    text = stableface("status").out + json.dumps(status)
    assert "Door" in text and "hunter" not in text and "Sample" not in text


def test_status_works_where_other_commands_dont(stableface, home):
    home.mkdir()
    (home / "gallery.db").write_text("not a database" * 100)
    (home / "settings.json").write_text('{"strictness": "lax"}')
    (status,) = stableface("status", "--json").lines
    assert "damaged" in status["problems"]["gallery"] and "lax" in status["problems"]["settings"]
    assert status["versions"]["stableface"]


def test_every_setting_is_listed_and_takes_back_what_it_shows(demo, stableface, home):
    stableface("cameras", "add", "Front door.2", "rtsp://127.0.0.1:9/live")
    stableface("people", "rename", "Sample B", "Moss, Andy")
    changes = {
        "strictness": "strict",
        "mirror": "false",
        "leave_after": "2.5",
        "retention_days": "30",
        "notify": "arrived, stranger",
        "muted": "arrived:Moss, Andy; left:Sample A",
        "webhook": "http://127.0.0.1:9/in",
        "start_at_login": "true",
        "cameras.Front door.2.rotate": "90",
        "cameras.Front door.2.liveness": "false",
    }
    expected = listed(stableface) | changes
    fields = {*Settings.__struct_fields__, *Destinations.__struct_fields__}
    assert fields - expected.keys() == {"cameras", "destinations"}
    for key, value in expected.items():
        stableface("settings", key, value)
        assert stableface("settings", key).out == f"{value}\n"
    saved = load_settings(home)
    assert (saved.leave_after, saved.cameras[0].rotate, saved.cameras[0].liveness) == (
        2.5,
        90,
        False,
    )


def test_keys_and_values_as_people_type_them(stableface, home):
    for key, value in (
        ("Leave-After", " 5 "),
        ("sightings", "ON"),
        ("destinations.notify", "left,"),
    ):
        stableface("settings", key, value)
    stableface("settings", "strictness", "Strict")
    stableface("settings", "retention_days", "0")
    left = Destinations(notify=("left",))
    expected = Settings("strict", sightings=True, leave_after=5, destinations=left)
    assert msgspec.to_builtins(load_settings(home)) == msgspec.to_builtins(expected)


@pytest.mark.parametrize(
    ("key", "value", "words"),
    [
        ("strictnes", "strict", "Did you mean strictness?"),
        ("engine", "deep", "stableface engine"),
        ("strictness", "lax", '"relaxed"'),
        ("mirror", "maybe", "true, false"),
        ("leave_after", "-5", "> 0"),
        ("leave_after", "inf", "a number"),
        ("leave_after", "nan", "not changed"),
        ("retention_days", "1.5", "a whole number"),
        ("mqtt_node", "a/#", "regex"),
        ("notify", "test", "camera_lost"),
        ("muted", "arrived:Nobody", "Nobody is enrolled as"),
        ("program", "no-such-program", "no program"),
        ("webhook", STREAM, "no http://"),
        ("strictness", STREAM, "not changed"),
        (STREAM, "on", "no setting"),
    ],
)
def test_a_wrong_setting_is_explained_and_changes_nothing(stableface, home, key, value, words):
    said = stableface("settings", key, value, status=1).err
    assert words in said and "hunter1" not in said and load_settings(home) == Settings()


def test_an_addresses_secret_goes_to_the_keyring_and_with_the_address(stableface, secrets, home):
    url = "mqtt://ann:hunter1@127.0.0.1:9"
    assert "hunter1" not in stableface("settings", "mqtt", url).out + stableface("settings").out
    assert list(secrets.values()) == [url] and b"hunter1" not in all_bytes(home)
    stableface("settings", "mqtt", "")
    assert not secrets and load_settings(home).destinations.mqtt is None


def test_a_retention_that_would_delete_visits_asks_first(demo, workspace, stableface, monkeypatch):
    then = time.time() - 40 * 86_400
    save_visits(workspace.gallery, [Visit("a", workspace.people[0].id, "Door", then, then)])
    monkeypatch.setattr("click.confirm", lambda *_, **__: False)
    stableface("settings", "retention_days", 30, status=1)
    assert workspace.visits()
    stableface("settings", "retention_days", 30, "--yes")
    assert not workspace.visits()


def test_verbose_says_why_a_face_was_passed_over_and_names_nobody(demo, plain, tmp_path):
    photo = save(tmp_path / "Sample A.png", generated(0, 3))
    quiet = spawn("identify", photo, plain)
    for verbose in (
        spawn("--verbose", "identify", photo, plain),
        spawn("identify", photo, plain, "--verbose"),
    ):
        assert verbose.out == quiet.out and not quiet.err
        assert "face 2 is passed over: no match" in verbose.err and "Sample" not in verbose.err
        assert verbose.err.count("is passed over: no match") == 2  # and not at each frame


def test_verbose_says_why_enrolling_passed_a_face_over(deep, stableface, shared):
    video = shared / "data/video/classroom.mp4"
    said = stableface("enroll", "Ada", video, "--verbose", status=1).err
    assert "a face is passed over: too small" in said


def test_verbose_says_why_a_camera_dropped_and_keeps_its_secret(demo, stableface):
    with socket.socket() as closed, serving(lambda request: request.send_error(404)) as host:
        closed.bind(("127.0.0.1", 0))
        down = f"127.0.0.1:{closed.getsockname()[1]}"
        urls = [
            f"rtsp://ann:hunter1@{down}/a",
            *(f"http://{each}/v?key=hunter2" for each in (down, host)),
        ]
        said = stableface("identify", "--no-liveness", "--verbose", *urls, status=1).err
    assert said.count("closed: Connection refused") >= 2 and "closed: HTTP status 404" in said
    assert "hunter" not in said
