"""The systems and Pythons on which the pinned packages install. `python -m checks.systems` proves it.

The starting scripts run this with whatever Python they find, so it must stay valid on Python 3.8.
"""

from __future__ import annotations

import platform
import sys
import sysconfig
from typing import NamedTuple


class System(NamedTuple):
    name: str
    target: str
    """uv's name for it."""
    simulator: tuple[int, ...]
    """The minor versions of Python 3."""
    hub: tuple[int, ...] = (11, 12, 13, 14, 15)
    compiled: tuple[str, ...] = ()
    """The simulator's packages that have no wheel here, and are compiled."""


MACOS = "13.0"
GLIBC = "2.28"
_USUAL = (11, 12, 13, 14)
SYSTEMS = {
    "windows amd64": System("Windows, x64", "x86_64-pc-windows-msvc", _USUAL),
    "windows arm64": System("Windows, with a Python for ARM", "aarch64-pc-windows-msvc", ()),
    "darwin arm64": System("macOS, Apple silicon", "aarch64-apple-darwin", _USUAL),
    "darwin x86_64": System("macOS, Intel", "x86_64-apple-darwin", (11, 12, 13)),
    "linux x86_64": System("Linux, x64", "x86_64-manylinux_2_28", _USUAL),
    "linux aarch64": System("Linux, ARM64", "aarch64-manylinux_2_28", _USUAL, compiled=("moderngl",)),
}


def this_system() -> str:
    """As a key of SYSTEMS. It is that of this Python, which may be an emulated one."""
    if sys.platform == "win32":
        return "windows " + sysconfig.get_platform().replace("win-", "")
    return f"{sys.platform} {platform.machine()}" + ("" if sys.maxsize > 2**32 else ", 32-bit")


def versions(minors: tuple[int, ...]) -> str:
    return f"3.{minors[0]}\N{EN DASH}3.{minors[-1]}"


def shortcoming() -> tuple[str, dict[str, str]] | None:
    """Why the simulator cannot be installed with this Python: the key of a message, and its values."""
    key = this_system()
    system = SYSTEMS.get(key)
    if key.startswith("windows") and not (system and system.simulator):
        return "not_x64", {"wanted": versions(_USUAL)}
    if system is None:
        return "no_system", {"system": key}
    if sys.platform == "darwin" and _is_older(platform.mac_ver()[0], MACOS, unknown="10.16"):
        return "old_system", {"needed": f"macOS {MACOS}"}
    if sys.platform == "linux" and _is_older(platform.libc_ver()[1] or "0", GLIBC):
        return "old_system", {"needed": f"glibc {GLIBC}"}
    is_usual = sys.implementation.name == "cpython" and not sysconfig.get_config_var("Py_GIL_DISABLED")
    if not is_usual or sys.version_info[1] not in system.simulator:
        found = platform.python_version() + ("" if is_usual else f" ({sysconfig.get_config_var('SOABI')})")
        return "no_python", {"wanted": versions(system.simulator), "found": found}
    return None


def _is_older(found: str, needed: str, unknown: str = "") -> bool:
    """A Python that was built long ago is told that every later macOS is 10.16."""
    return found != unknown and [*map(int, found.split("."))] < [*map(int, needed.split("."))]


if __name__ == "__main__":
    sys.exit(shortcoming() is not None)
