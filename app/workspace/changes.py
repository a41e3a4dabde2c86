"""What a workspace tells its subscribers."""

from enum import Flag, auto


class Changed(Flag):
    PEOPLE = auto()  # or the engine's name
    SNAPSHOT = auto()
    SETTINGS = auto()
    VISITS = auto()
    INBOX = auto()
    HISTORY = auto()
    TROUBLE = auto()
