"""The photo sets on disk: who is enrolled from which photos, and whose the probes are."""

from typing import NamedTuple

from benchmarks.data import DATA

STRANGER = -1
PEOPLE = (
    *("vidtimit", "georgia-tech", "lfw", "pointing04"),
    *("webcam", "profiles", "masks", "children"),
)
ORIGINS = "black", "east-asian", "indian", "white"
GROUPS = (
    *(f"groups/{origin}-{sex}" for origin in ORIGINS for sex in ("men", "women")),
    "groups/children",
)


class Layout(NamedTuple):
    people: list  # the paths of each person's photos
    probes: list
    truth: list  # for each probe, its person's place, or STRANGER


def layout(name):
    folder = DATA / name if name in GROUPS else DATA / "people" / name
    people = sorted((folder / "enroll").iterdir())
    probes = {
        path: place
        for place, person in enumerate(people)
        for path in sorted(folder.glob(f"probe/{person.name}/*"))
    }
    probes |= dict.fromkeys(sorted(folder.glob("strangers/*")), STRANGER)
    return Layout([sorted(each.iterdir()) for each in people], list(probes), list(probes.values()))
