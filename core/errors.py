class StablefaceError(Exception):
    """A failure that the user can act on. Its text is one line: the cause, then the next step."""
