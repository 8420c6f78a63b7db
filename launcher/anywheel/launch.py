"""Runs a scene with a hub to read, and the scenes that its menu then switches to."""

import json
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, cast

from msgspec.structs import replace

from anywheel.local_hub import local_hub
from anywheel.phrases import say
from anywheel_plumbing.children import Child, python_command
from anywheel_plumbing.stopping import on_stop
from anywheel_protocol import Address, Client, HubError
from anywheel_protocol.drive_spec import DriveSpec
from anywheel_protocol.outputs import Inputs, Outputs, check_files
from anywheel_renderer.scenes import SCENES

if TYPE_CHECKING:
    from anywheel_renderer.shell.options import ShellOptions

_SWITCH_STATUS = 64  # a scene that the menu started exits with this plus the number of the next one
_HUB_INPUTS = ("--settings", "--apk", "--serial")

Run = Callable[[], dict[str, object]]


def _greet(remote: Address) -> None:
    """Contacts a remote hub, so that a wrong key is reported before the scene loads."""
    with Client(remote) as client:
        try:
            client.command("info")
        except HubError as error:
            print(say("error.waiting_for_hub", error=error), file=sys.stderr)


@dataclass(frozen=True)
class Launch:
    """The shared options of a scene's command, and the way to run the scene with them."""

    shell: "ShellOptions"
    hub_arguments: Sequence[str] | None
    """For a hub that is started here; None if `--hub` named one."""
    from_menu: bool = False

    def check_files(self, inputs: Inputs, outputs: Outputs) -> None:
        """Call it before anything is printed, with the scene's own files. It adds the shared options'."""
        of_hub: dict[str, list[str]] = {}
        for flag, _, value in (argument.partition("=") for argument in self.hub_arguments or ()):
            if flag in _HUB_INPUTS:
                of_hub.setdefault(flag, []).append(value)
        check_files({**inputs, **of_hub}, {**self.shell.outputs, **outputs})

    def run(self, prepare: Callable[[], Run], more_hub_arguments: Sequence[str] = ()) -> None:
        """`prepare` imports and loads the scene, while the hub starts, and returns the call that runs it."""
        self.check_files({}, {})
        with ExitStack() as stack:
            local = None
            if self.hub_arguments is not None:
                local = stack.enter_context(
                    local_hub(self.shell.hub.port, [*self.hub_arguments, *more_hub_arguments])
                )
            elif not self.shell.hub.is_local:
                _greet(self.shell.hub)
            run = prepare()
            if local:
                local.wait()
            stats = run()
            if (scene := stats.get("next_scene")) in SCENES:
                status = _SWITCH_STATUS + SCENES.index(scene)
                raise SystemExit(status if self.from_menu else self._run_others(status, stats))

    def _run_others(self, status: int, stats: dict[str, object]) -> int:
        """Runs the scenes that the menu asks for. Each drive takes its spec from the last one's stats."""
        with tempfile.TemporaryDirectory() as folder:
            stats_file = Path(folder) / "stats.json"
            while 0 <= status - _SWITCH_STATUS < len(SCENES):
                scene, arguments = SCENES[status - _SWITCH_STATUS], []
                if scene == "drive":
                    stats = json.loads(stats_file.read_bytes()) if stats_file.exists() else stats
                    arguments.append(f"--stats={stats_file}")
                    if "spec" in stats:
                        spec = replace(
                            DriveSpec.of(**cast(dict[str, object], stats["spec"])), clear_laps=False
                        )
                        arguments.append(f"--spec={spec.to_json()}")
                status = self._run_apart(scene, arguments)
        return status

    def _run_apart(self, scene: str, arguments: Sequence[str]) -> int:
        """Runs a scene as a child, in a window like the last. This process stays, to hold the hub."""
        shell = self.shell
        command = python_command("anywheel", scene, *arguments, "--from-menu", f"--hub={shell.hub}")
        command += ["--size={}x{}".format(*shell.size)] if shell.size else []
        command += [f"--quality={shell.quality}"] if shell.quality else []
        command += [] if shell.sound else ["--no-sound"]
        with Child(command) as child, on_stop(child.terminate):
            return child.wait()
