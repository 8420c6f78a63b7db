"""Finds plug-ins by their entry points, loads one, and words its failure."""

import pkgutil
import re
import sys
import traceback
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import FrameType
from typing import Any

from anywheel_plumbing.errors import UserError
from anywheel_plumbing.phrases import say
from anywheel_plumbing.text import printable

_OUR_PACKAGES = ("anywheel", "anywheel-hub")
_OUR_MODULES = {"anywheel_plumbing", "anywheel_protocol", "anywheel_hub", "anywheel_renderer"}
_NOT_THEIRS = {*_OUR_MODULES, *sys.stdlib_module_names, "anywheel", "__main__"}
_MAX_REASON = 300


@dataclass(frozen=True)
class Plugin:
    """One entry point. Nothing of it is imported until `load`."""

    name: str  # as `plugin_name` spells it
    target: str  # `module:attribute`
    package: str = ""  # the one that installed it; empty for ours
    summary: str = ""  # that package's description of itself

    def load(self) -> Any:
        return pkgutil.resolve_name(self.target)


@dataclass(frozen=True)
class Found:
    plugins: dict[str, Plugin]
    ignored: list[tuple[Plugin, str]]  # those that cannot be used, each with the reason


def plugin_name(typed: str) -> str:
    """Letter case makes no difference to a name, and nor do `-`, `_` and `.` between its words."""
    return re.sub(r"[-_.\s]+", "-", printable(typed.strip().lower(), 64))


def our_plugins(ours: Mapping[str, str]) -> Found:
    """Only ours, from their targets by name. It reads no file, so it costs a starting program nothing."""
    return Found({name: Plugin(name, target) for name, target in ours.items()}, [])


def find_plugins(group: str, ours: Mapping[str, str]) -> Found:
    """Ours, and then what other packages have installed. A name that is taken stays with its first owner."""
    found = our_plugins(ours)
    for plugin in sorted(_installed(group, found), key=lambda each: (each.name, each.package)):
        owner = found.plugins.setdefault(plugin.name, plugin)
        if owner != plugin:
            found.ignored.append((plugin, say("plugin.name_taken", owner=owner.package or "Anywheel")))
    return found


def _installed(group: str, found: Found) -> Iterable[Plugin]:
    from importlib.metadata import distributions  # it is slow to import

    seen = set()
    for package in distributions():
        try:  # one by one, because `entry_points()` gives up on all for one package's damaged file
            if not (points := package.entry_points.select(group=group)):
                continue
            name, summary = plugin_name(package.name), package.metadata.get_all("Summary") or [""]
        except (OSError, TypeError, ValueError, KeyError, AttributeError) as error:
            if group.encode() in _listed(package):
                damaged = Plugin("?", "", plugin_name(package.metadata["Name"] or "?"))
                found.ignored.append((damaged, say("plugin.damaged", reason=fault_text(error))))
            continue
        if name not in seen and name not in _OUR_PACKAGES:  # Python imports the first of two installations
            seen.add(name)
            for point in points:
                target = point.value.partition("[")[0].replace(" ", "")
                yield Plugin(plugin_name(point.name), target, name, printable(summary[0], 120))


def _listed(package: Any) -> bytes:
    try:
        return str(package.read_text("entry_points.txt")).encode()
    except (OSError, ValueError):
        return b""


def fault_text(error: BaseException) -> str:
    """One line for a plug-in's exception: a UserError's own words, or else its type, text and place."""
    if isinstance(error, UserError):
        return printable(" ".join(str(error).split()), _MAX_REASON)
    text = " ".join(f"{type(error).__name__}: {error}".split()).removesuffix(":")
    places = [
        f" ({Path(frame.f_code.co_filename).name}:{line})"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if _is_theirs(frame)
    ]
    place = places[-1] if places and not isinstance(error, SyntaxError) else ""  # whose text has its place
    return printable(text, _MAX_REASON) + printable(place)


def print_fault(error: BaseException) -> None:
    """Prints its traceback, from the plug-in's own first line on."""
    start = error.__traceback__
    while start is not None and not _is_theirs(start.tb_frame):
        start = start.tb_next
    is_on_import = isinstance(error, SyntaxError | ImportError)
    traceback.print_exception(type(error), error, start or (None if is_on_import else error.__traceback__))


def _is_theirs(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).partition(".")[0] not in _NOT_THEIRS
