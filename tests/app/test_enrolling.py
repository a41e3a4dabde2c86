"""Photos that are examined ahead of their turn."""

from contextlib import closing

import pytest

from benchmarks.data import DATA
from stableface.app.enrolling import PhotosAhead
from stableface.app.sources.kinds import NamedSource, Photo
from stableface.core.errors import StablefaceError


def test_each_photo_gets_its_own_faces_error_and_damage_though_some_are_passed_over(deep, tmp_path):
    first, second, third = (
        path.read_bytes() for path in sorted((DATA / "background").iterdir())[:3]
    )
    contents = {"a": first, "passed over": second[:-300], "empty": b"", "cut": third[:-300]}
    photos = {}
    for name, content in contents.items():
        (tmp_path / f"{name}.jpg").write_bytes(content)
        photos[name] = NamedSource.of(Photo(str(tmp_path / f"{name}.jpg")))
    told = []
    with closing(PhotosAhead(deep, photos.values())) as ahead:
        one = ahead.shots(photos["a"], told.append)[0]
        with pytest.raises(StablefaceError, match="empty"):
            ahead.shots(photos["empty"], told.append)
        assert not told
        other = ahead.shots(photos["cut"], told.append)[0]
    assert len(told) == 1 and "cut.jpg is damaged" in told[0]
    assert deep.spec.operating_point().likeness_of(one.y, other.y) < 0.2
