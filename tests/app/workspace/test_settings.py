import json

import pytest

from app.workspace.settings import SavedCamera, Settings, change_settings, load_settings
from core.errors import StablefaceError

RELEASED = {"strictness": "strict", "mirror": False, "sightings": True, "source_kind": "off"}


def write(home, content):
    home.mkdir(exist_ok=True)
    (home / "settings.json").write_bytes(content)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_released_file_opens_however_an_editor_saved_it(home, encoding):
    write(home, json.dumps(RELEASED, indent=2).replace("\n", "\r\n").encode(encoding))
    assert load_settings(home) == Settings(**RELEASED)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"strictness": "strict",}', "line 1"),
        (b'{"strictness": "stirct"}', "stirct"),
        (b'{"strictnes": "strict"}', "strictnes"),
        (b'{"strictness": "strict", "mirror": "no"}', "mirror"),
        (b'{"cameras": [{"name": "a", "kind": "camera", "source": "0", "rotate": 45}]}', "rotate"),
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
