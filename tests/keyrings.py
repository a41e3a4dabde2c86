"""Tests never touch the user's keyring: they have none, or ask for one in memory."""

import keyring
import pytest
from keyring.backend import KeyringBackend
from keyring.backends.fail import Keyring as NoKeyring
from keyring.errors import PasswordDeleteError

from stableface.app.settings import passwords


class MemoryKeyring(KeyringBackend):
    priority = 0

    def __init__(self):
        super().__init__()
        self.secrets = {}

    def get_password(self, service, username):
        return self.secrets.get((service, username))

    def set_password(self, service, username, password):
        self.secrets[service, username] = password

    def delete_password(self, service, username):
        if self.secrets.pop((service, username), None) is None:
            raise PasswordDeleteError


@pytest.fixture(autouse=True)
def no_keyring(monkeypatch):
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    monkeypatch.setattr(passwords, "_READER", passwords._Reader())
    keyring.set_keyring(NoKeyring())


@pytest.fixture
def secrets(no_keyring):
    """What a working keyring holds."""
    keyring.set_keyring(memory := MemoryKeyring())
    return memory.secrets
