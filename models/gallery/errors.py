"""The gallery's failures that a caller may want to tell apart."""

from stableface.core.errors import StablefaceError


class GalleryBusy(StablefaceError):
    """Another program holds the file. It passes."""


class GalleryGone(StablefaceError):
    """The file was removed while Stableface ran."""


class PersonGone(StablefaceError):
    def __init__(self) -> None:
        super().__init__("That person is no longer in the gallery. Choose someone else.")


class UndoBlocked(StablefaceError):
    """A later change is in the way, and always will be."""
