"""Lists the installed plug-ins for `anywheel doctor`, and loads each in a process of its own."""

import os
import subprocess
import sys
from collections.abc import Iterator

from anywheel.phrases import say
from anywheel_hub.plugins import catalogue
from anywheel_plumbing.children import python_command, run_child
from anywheel_plumbing.plugins import Plugin, fault_text
from anywheel_renderer.shell import scene_catalogue

_LOAD_S = 30.0
_FAILED = 78  # the status with which the loading process says that its last line is the reason


def check_plugins() -> Iterator[tuple[str, Plugin, str]]:
    """Each that is not ours: its kind, itself, and why it cannot be used, or else an empty text."""
    kinds = {str(role): catalogue.installed(role) for role in catalogue.ROLES}
    kinds["scene"] = scene_catalogue.installed()
    for kind, found in kinds.items():
        for plugin in found.plugins.values():
            if plugin.package:
                yield kind, plugin, _try_loading(kind, plugin)
        for plugin, reason in found.ignored:
            yield kind, plugin, reason


def _try_loading(kind: str, plugin: Plugin) -> str:
    try:
        run_child(python_command("anywheel.plugin_checkup", kind, plugin.target), _LOAD_S)
    except subprocess.TimeoutExpired:
        return say("doctor.plugin_hung", seconds=_LOAD_S)
    except subprocess.CalledProcessError as error:
        if error.returncode == _FAILED and (lines := error.stderr.decode(errors="replace").splitlines()):
            return str(lines[-1])
        return say("doctor.plugin_ended", status=error.returncode)
    return ""


def _load(kind: str, target: str) -> int:
    try:
        if kind == "scene":
            scene_catalogue.entry_of(Plugin("", target))
        else:
            catalogue.load_class("source" if kind == "source" else "output", Plugin("", target))
    except BaseException as error:
        print(f"\n{fault_text(error)}", file=sys.stderr, flush=True)
        return _FAILED
    return 0


if __name__ == "__main__":
    os._exit(_load(*sys.argv[1:]))  # a thread that it started must not keep the process
