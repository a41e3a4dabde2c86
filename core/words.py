from collections.abc import Sequence


def plural(count: int, noun: str, nouns: str = "") -> str:
    return f"{count} {noun if count == 1 else nouns or noun + 's'}"


def enumerated(names: Sequence[str], most: int = 8) -> str:
    """As in "Ada, Ben and 12 more"."""
    *first, last = (
        names if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1} more"]
    )
    return f"{', '.join(first)} and {last}" if first else last
