"""Which faces are the same person's, with nobody's name to go by."""

from collections.abc import Callable, Hashable, Sequence, Set

import numpy as np

from stableface.core.arrays import Floats
from stableface.enrollment.one_person import confirmation, kinship, likeness
from stableface.models.engines.spec import EngineSpec


def group(
    sets: Sequence[Floats],
    spec: EngineSpec,
    moments: Sequence[Set[Hashable]] | None = None,
    presumed_one: bool = False,
) -> list[list[int]]:
    """The indices of each person's sets of faces (count, p), whoever has most faces first.

    Sets that share one of their `moments` stay apart. The others are joined if they are confirmed
    as one person. `presumed_one` joins all that don't plainly differ, which is no ground to save.
    """
    rules: list[Callable[[list[Floats]], Floats]] = [
        # The surest links come first, so that the weaker are judged between means.
        lambda faces: likeness(faces, faces, spec) - spec.calibration.certain,
        lambda faces: confirmation(faces, faces, spec),
        *[lambda faces: kinship(faces, faces, spec)] * presumed_one,
    ]
    groups = [[index] for index in range(len(sets))]
    for rule in rules:
        while len(groups) > 1:
            margins = rule([np.vstack([sets[index] for index in each]) for each in groups])
            seen = [
                {m for index in each for m in moments[index]} if moments else set()
                for each in groups
            ]
            before = groups
            groups = _joined(groups, margins, seen)
            if len(groups) == len(before):
                break
    return sorted(map(sorted, groups), key=lambda each: -sum(len(sets[index]) for index in each))


def _joined(groups: list[list[int]], margins: Floats, seen: list[set[Hashable]]) -> list[list[int]]:
    """One round, in which a group joins its best match or is joined, so that no chain forms."""
    np.fill_diagonal(margins, -np.inf)
    joined = {index: list(each) for index, each in enumerate(groups)}
    for guest in np.argsort(-margins.max(axis=1)).tolist():
        if len(joined[guest]) > len(groups[guest]):
            continue
        matches = np.flatnonzero(margins[guest] > 0)
        ranked = matches[np.argsort(-margins[guest, matches])].tolist()
        host = next((each for each in ranked if seen[each].isdisjoint(seen[guest])), None)
        if host in joined:
            joined[host] += joined.pop(guest)
            seen[host] |= seen[guest]
    return list(joined.values())
