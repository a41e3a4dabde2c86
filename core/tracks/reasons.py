"""Why a face that is good enough to judge has no name. The values are the words that users see."""

from enum import StrEnum
from typing import Literal


class Reason(StrEnum):
    NOBODY_ENROLLED = "nobody is enrolled"
    NO_MATCH = "no match"
    TOO_CLOSE = "too close to call"  # between two people for the face, or two faces for a person
    LOOKING = "still looking"
    SPOOF = "photo or screen"
    FURNITURE = "never moves"
    REJECTED = "corrected"  # the user has said that it is not the person whom it matches


NotLive = Literal[Reason.SPOOF, Reason.FURNITURE]
