"""How long work reports on itself, whoever is watching."""

from collections.abc import Callable, Collection, Iterator

# (what, done, total). Whoever watches cancels the work by raising.
Progress = Callable[[str, float, float], None]
Tell = Callable[[str], None]  # gets a sentence for the user


def ignore(*told: object) -> None:
    """For any callback that nobody listens to."""


def counted[T](items: Collection[T], what: str, progress: Progress) -> Iterator[T]:
    for done, item in enumerate(items):
        progress(what, done, len(items))
        yield item
    if items:
        progress(what, len(items), len(items))
