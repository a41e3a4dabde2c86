from tests.clips import plain  # noqa: F401
