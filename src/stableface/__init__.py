"""Enrol people from video or photos and name them, all on this computer. Start with `open`."""

from importlib import import_module as _import_module
from pathlib import Path as _Path
from typing import TYPE_CHECKING

# Each loads at its first use, so that importing is quick and changes nothing in the process.
_HOMES = {
    "open": "app.api.gallery",
    "Gallery": "app.api.gallery",
    "Enrolled": "app.api.gallery",
    "Frame": "app.api.gallery",
    "Person": "app.api.gallery",
    "Inbox": "app.api.inbox",
    "Card": "app.api.inbox",
    "Visit": "app.api.visits",
    "Attendance": "app.api.visits",
    "Register": "app.api.visits",
    "Cell": "app.api.visits",
    "Face": "app.recognition.results",
    "verify": "app.api.verification",
    "Verification": "app.verifying",
    "StablefaceError": "core.errors",
    "NoUsableFace": "enrollment.clustering",
    "SeveralPeople": "enrollment.clustering",
    "DifferentPeople": "enrollment.one_person",
    "DeletedPeople": "models.archive.importing",
}

if TYPE_CHECKING:
    from stableface.app.api.gallery import Enrolled as Enrolled
    from stableface.app.api.gallery import Frame as Frame
    from stableface.app.api.gallery import Gallery as Gallery
    from stableface.app.api.gallery import Person as Person
    from stableface.app.api.gallery import open as open
    from stableface.app.api.inbox import Card as Card
    from stableface.app.api.inbox import Inbox as Inbox
    from stableface.app.api.verification import verify as verify
    from stableface.app.api.visits import Attendance as Attendance
    from stableface.app.api.visits import Cell as Cell
    from stableface.app.api.visits import Register as Register
    from stableface.app.api.visits import Visit as Visit
    from stableface.app.recognition.results import Face as Face
    from stableface.app.verifying import Verification as Verification
    from stableface.core.errors import StablefaceError as StablefaceError
    from stableface.enrollment.clustering import NoUsableFace as NoUsableFace
    from stableface.enrollment.clustering import SeveralPeople as SeveralPeople
    from stableface.enrollment.one_person import DifferentPeople as DifferentPeople
    from stableface.models.archive.importing import DeletedPeople as DeletedPeople

    __version__: str
else:
    __all__ = list(_HOMES)

    def __dir__() -> list[str]:
        return __all__

    def __getattr__(name: str) -> object:
        if name == "__version__":
            return _import_module("importlib.metadata").version(__name__)
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(_import_module(f"{__name__}.{_HOMES[name]}"), name)


# For an editable installation from a checkout that has no links, as on Windows.
if not (_Path(__file__).parent / "core").is_dir():
    __path__.append(str(_Path(__file__).parents[2]))
