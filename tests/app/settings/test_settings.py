import json

import pytest

from stableface.app.cameras.saved import source_of
from stableface.app.settings.file import load_settings
from stableface.app.settings.schema import SavedCamera, Settings
from stableface.core.errors import StablefaceError
from tests.helpers import change_settings

CHOICES = {"strictness": "strict", "mirror": False, "sightings": True}
RELEASED = CHOICES | {"source_kind": "off", "source": ""}


def write(home, content):
    home.mkdir(exist_ok=True)
    (home / "settings.json").write_bytes(content)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_released_file_opens_however_an_editor_saved_it(home, encoding):
    write(home, json.dumps(RELEASED, indent=2).replace("\n", "\r\n").encode(encoding))
    assert load_settings(home) == Settings(**CHOICES, cameras_chosen=True)


def upgrade(home, kind, source):
    write(home, json.dumps(RELEASED | {"source_kind": kind, "source": source}).encode())
    first = load_settings(home)
    assert load_settings(home) == first and first.strictness == "strict"
    return first


def test_the_released_windows_source_is_kept(home):
    assert upgrade(home, "camera", "HD|1|2|0").cameras == (SavedCamera("HD", "camera", "HD|1|2|0"),)
    assert upgrade(home, "video", "/party.mp4").video == "/party.mp4"
    assert upgrade(home, "locked-stream", "rtsp://ada@127.0.0.1/live").cameras[0].locked
    assert not upgrade(home, "stream", "rtsp://127.0.0.1/live").cameras[0].locked
    assert not upgrade(home, "", "").cameras_chosen


def test_a_secret_in_a_released_file_moves_to_the_keyring(home, secrets):
    url = "http://127.0.0.1:81/video?pw=hunter2"
    (camera,) = upgrade(home, "stream", url).cameras
    assert source_of(camera).address() == url
    assert "hunter2" not in (home / "settings.json").read_text()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"strictness": "strict",}', "line 1"),
        (b'{"strictness": "stirct"}', "stirct"),
        (b'{"strictness": "Strict"}', 'one of .*"strict"'),
        (b'{"strictnes": "strict"}', 'strictnes`.*one of .*"strictness"'),
        (b'{"strictness": "strict", "mirror": "no"}', "mirror.*true, false"),
        (b'{"strictness": "strict", "strictness": "lenient"}', "more than once"),
        (b'{"destinations": {"notify": ["Arrived"]}}', 'one of "arrived"'),
        (
            b'{"cameras": [{"name": "a", "kind": "camera", "source": "0", "rotate": 45}]}',
            "rotate.*0, 90, 180",
        ),
        (b'{"source": "Zo\xeb"}', "utf-8"),
    ],
)
def test_a_mistake_is_named_and_the_file_is_kept(home, content, cause):
    write(home, content)
    with pytest.raises(StablefaceError, match=cause):
        change_settings(home, mirror=False)
    assert (home / "settings.json").read_bytes() == content


def test_a_change_keeps_the_other_choices(home):
    door = SavedCamera("Tür 门", "stream", "rtsp://127.0.0.1/door", rotate=90)
    change_settings(home, cameras=(door,))
    change_settings(home, strictness="strict")
    assert load_settings(home) == Settings(strictness="strict", cameras=(door,))
