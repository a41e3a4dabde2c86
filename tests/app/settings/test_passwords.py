import keyring
import pytest
from keyring.errors import KeyringLocked

from stableface.app.settings import passwords
from stableface.core.errors import StablefaceError

SHOWN = "rtsp://127.0.0.1/door"
URL = "rtsp://ada:hunter2@127.0.0.1/door"


def test_the_keyring_keeps_a_url_for_its_own_address_until_it_is_forgotten(secrets):
    assert passwords.keep("camera Door", SHOWN, URL) is None
    assert passwords.fetch("camera Door", SHOWN) == URL
    with pytest.raises(StablefaceError):
        passwords.fetch("camera Door", "rtsp://127.0.0.1/yard")
    passwords.forget("camera Door", SHOWN)
    assert not secrets


def test_without_a_keyring_the_environment_is_named_and_read(monkeypatch):
    assert "STABLEFACE_CAMERA_FRONT_DOOR" in passwords.keep("camera Front door", SHOWN, URL)
    with pytest.raises(StablefaceError, match="STABLEFACE_CAMERA_FRONT_DOOR"):
        passwords.fetch("camera Front door", SHOWN)
    monkeypatch.setenv("STABLEFACE_CAMERA_FRONT_DOOR", URL)
    assert passwords.fetch("camera Front door", SHOWN) == URL


def test_names_in_any_script_get_distinct_variables_that_a_shell_takes():
    names = [passwords.variable(f"camera {name}") for name in ("前门", "后门", "Tür")]
    assert len(set(names)) == 3 and all(name.isascii() and name.isidentifier() for name in names)


@pytest.mark.parametrize("error", [KeyringLocked(), OSError(1312, "No logon session")])
def test_a_keyring_that_stays_locked_is_not_asked_again_and_again(secrets, monkeypatch, error):
    prompts = []

    def decline(*_):
        prompts.append(1)
        raise error

    for method in ("get_password", "set_password"):
        monkeypatch.setattr(keyring.get_keyring(), method, decline)
    for _ in range(3):
        with pytest.raises(StablefaceError, match="STABLEFACE_CAMERA_DOOR"):
            passwords.fetch("camera Door", SHOWN)
    assert len(prompts) == 1
    assert "was not saved" in passwords.keep("camera Door", SHOWN, URL)
