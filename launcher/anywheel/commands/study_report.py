"""`anywheel study report`."""


def report() -> None:
    """Turn a study's results into measures and a report."""
