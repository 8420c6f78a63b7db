"""What to do when a test needs something that this machine lacks."""

import functools
import os
import subprocess
import sys

import pytest


def require(ok: bool, what: str) -> None:
    """Skips with the reason for a user; fails in CI on Linux, where every rig can be installed."""
    if ok:
        return
    if os.environ.get("CI") and sys.platform == "linux":
        pytest.fail(f"needs {what}", pytrace=False)
    pytest.skip(f"needs {what}")


def require_opengl() -> None:
    """Linux always has Mesa's. Elsewhere, a machine with no graphics card may have none."""
    require(sys.platform == "linux" or _has_opengl(), "OpenGL 3.3")


@functools.cache
def _has_opengl() -> bool:
    attempt = "from anywheel_renderer.shell.display import Offscreen; Offscreen(None)"
    return subprocess.run([sys.executable, "-c", attempt], capture_output=True).returncode == 0
