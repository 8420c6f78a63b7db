"""Finds plug-ins by their entry points, loads one, and words its failure."""

import pkgutil
import re
import traceback
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from anywheel_plumbing.errors import UserError
from anywheel_plumbing.phrases import say
from anywheel_plumbing.text import printable

_OUR_PACKAGES = ("anywheel", "anywheel-hub")
_OUR_MODULES = {"anywheel_plumbing", "anywheel_protocol", "anywheel_hub", "anywheel_renderer"}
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
    text = " ".join(traceback.format_exception_only(error)[-1].split())
    place = ""
    if isinstance(error, SyntaxError) and error.filename:
        place = f" ({Path(error.filename).name}:{error.lineno})"
    elif frames := [it for it in traceback.extract_tb(error.__traceback__) if _is_theirs(it.filename)]:
        place = f" ({Path(frames[-1].filename).name}:{frames[-1].lineno})"
    return printable(text, _MAX_REASON) + printable(place)


def _is_theirs(filename: str) -> bool:
    is_pythons = filename.startswith("<") or Path(pkgutil.__file__).parent in Path(filename).parents[:2]
    is_ours = _OUR_MODULES & {*Path(filename).parts}
    return not (is_ours or (is_pythons and "site-packages" not in filename))
