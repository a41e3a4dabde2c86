import pytest

from tests.helpers import generated, save


@pytest.fixture
def photos(tmp_path):
    """One each of Samples A, B and C, and of a stranger."""
    return [save(tmp_path / f"{face}.jpg", generated(face)) for face in range(4)]
