"""The scenes of the entry point `anywheel.scenes`, ours and other packages'.

Another package's code is imported only when the menu opens, or when its scene is started.
"""

import atexit
import gc
import re
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from pathlib import Path

from anywheel_plumbing.errors import UserError
from anywheel_plumbing.folders import cache_folder
from anywheel_plumbing.language import Phrases
from anywheel_plumbing.plugins import Found, Plugin, fault_text, find_plugins, our_plugins
from anywheel_protocol.drive_spec import DriveSpec
from anywheel_renderer.phrases import say
from anywheel_renderer.scenes import MENU, SCENES
from anywheel_renderer.shell.options import ShellOptions

GROUP = "anywheel.scenes"
OURS = {name: f"anywheel_renderer.scenes.{name}:SCENE" for name in SCENES}
MOST_IN_MENU = 16
"""Of other packages'. The names of all games reach the dashboard in one message."""

_WITHOUT_ENTRY = (MENU, "replay")
_ABOUT = "menu.about_option.game."
_PATIENCE_S = 3.0

Run = Callable[[], dict[str, object]]


class SceneEntry(ABC):
    """What an entry point names."""

    picture: Path | None = None

    @abstractmethod
    def words(self, key: str, say: Phrases) -> str:
        """Its window's `title`, its `name`, a line `about` it, or its controls on a kind of device; or ""."""

    @abstractmethod
    def prepare(self, name: str, shell: ShellOptions, spec: DriveSpec | None) -> Run:
        """Sets it up without touching GL, and returns the call that runs it and gives its statistics."""


class ShippedScene(SceneEntry):
    """One of ours. Its words are a section of the phrases, and its package has `start.prepare`."""

    def __init__(self, section: str) -> None:
        self._section = section

    def words(self, key: str, say: Phrases) -> str:
        return say.get(_ABOUT + self._section if key == "about" else f"{self._section}.{key}", "")

    def prepare(self, name: str, shell: ShellOptions, spec: DriveSpec | None) -> Run:
        prepare = import_module(f"anywheel_renderer.scenes.{name}.start").prepare
        run: Run = prepare(shell, spec) if spec else prepare(shell)
        return run


class SceneFault(UserError):
    """Another package's scene has failed."""


loaded: dict[str, SceneEntry] = {}
"""Those of other packages that have been imported."""
_faults: dict[str, str] = {}


@cache
def installed() -> Found:
    """Other packages' scenes."""
    found = find_plugins(GROUP, OURS)
    usable, ignored = {}, list(found.ignored)
    for name, plugin in found.plugins.items():
        if not plugin.package:
            continue
        if name in reserved_names():
            ignored.append((plugin, say("scene_plugin.name_taken")))
        elif not re.fullmatch(r"[a-z][a-z0-9-]{0,31}", name):
            ignored.append((plugin, say("scene_plugin.bad_name")))
        else:
            usable[name] = plugin
    return Found(usable, ignored)


def reserved_names() -> set[str]:
    """Those by which the menu already knows something."""
    games = (key.removeprefix(_ABOUT) for key in say.texts if key.startswith(_ABOUT))
    return {*OURS, *_WITHOUT_ENTRY, "start", *games}


def in_menu() -> tuple[str, ...]:
    return (*SCENES, *list(installed().plugins)[:MOST_IN_MENU])


def left_out(commands: Collection[str] = ()) -> list[str]:
    """A line for each scene that cannot be used, or whose name is one of these commands."""
    found = installed()
    return [
        say("scene_plugin.ignored", name=plugin.name, package=plugin.package, reason=reason)
        for plugin, reason in found.ignored
    ] + [
        say("scene_plugin.no_command", name=name, package=plugin.package)
        for name, plugin in found.plugins.items()
        if name in commands
    ]


def load(name: str) -> SceneEntry:
    if name in OURS:
        return entry_of(our_plugins(OURS).plugins[name])
    if name not in loaded:
        plugin = installed().plugins[name]
        atexit.unregister(gc.freeze)  # the launcher's quick exit would lose what it leaves in an open file
        with _blaming(plugin):
            loaded[name] = entry_of(plugin)
    return loaded[name]


def entry_of(plugin: Plugin) -> SceneEntry:
    if not isinstance(entry := plugin.load(), SceneEntry):
        raise UserError(say("scene_plugin.not_a_scene", target=plugin.target))
    return entry


def load_for_menu() -> list[str]:
    """Imports those not yet tried, and returns their faults. One that is slow goes on loading by itself."""

    def attempt(name: str) -> None:
        try:
            load(name)
        except SceneFault as fault:
            _faults[name] = str(fault)

    untried = [name for name in in_menu() if not (name in OURS or name in loaded or name in _faults)]
    for name in untried:
        _faults[name] = say("scene_plugin.slow", name=name, seconds=_PATIENCE_S)
        thread = threading.Thread(target=attempt, args=(name,), name=f"scene {name}", daemon=True)
        thread.start()
        thread.join(_PATIENCE_S)
    return [_faults[name] for name in untried if name not in loaded]


def words(name: str, key: str, say: Phrases = say) -> str:
    """As `SceneEntry.words`. It imports nothing, so a scene that is not loaded goes by its command."""
    if name in OURS or name in _WITHOUT_ENTRY:
        return ShippedScene(name).words(key, say)
    if name in loaded:
        return loaded[name].words(key, say)
    return {"name": name.replace("-", " ").capitalize(), "about": _faults.get(name, "")}.get(key, "")


def picture_file(name: str) -> Path:
    """Of another package's scene: its own, or else the one that is taken whenever it starts in a window."""
    return (name in loaded and loaded[name].picture) or cache_folder() / "pictures" / f"scene-{name}.png"


def prepare(name: str, shell: ShellOptions, spec: DriveSpec | None = None) -> Run:
    """Given only the shell's options, a scene is set up as by its plain command."""
    entry = load(name)
    if name in OURS:
        return entry.prepare(name, shell, spec)
    blaming = _blaming(installed().plugins[name])
    return blaming(blaming(entry.prepare)(name, shell, None))


@contextmanager
def _blaming(plugin: Plugin) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        cause = fault_text(error)
        raise SceneFault(
            say("scene_plugin.failed", name=plugin.name, package=plugin.package, cause=cause)
        ) from error
