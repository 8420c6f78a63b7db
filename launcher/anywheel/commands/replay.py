"""`anywheel replay`."""


def replay() -> None:
    """Watch a recorded drive."""
