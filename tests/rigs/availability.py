"""What to do when a test needs something that this machine lacks."""

import os

import pytest


def require(ok: bool, what: str) -> None:
    """Skips with the reason for a user; fails in CI, where everything must run."""
    if ok:
        return
    if os.environ.get("CI"):
        pytest.fail(f"needs {what}", pytrace=False)
    pytest.skip(f"needs {what}")
