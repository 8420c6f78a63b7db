"""Runs a scene with a hub to read, and the scenes that its menu then switches to."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from anywheel.local_hub import local_hub
from anywheel.phrases import say
from anywheel_protocol import Address, Client, HubError
from anywheel_protocol.drive_spec import DriveSpec
from anywheel_protocol.outputs import Inputs, Outputs, check_files

if TYPE_CHECKING:
    from anywheel_renderer.shell.options import ShellOptions

_LEFT_STATUS = 64  # of a scene that runs alone, when its user asks for another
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
    alone: bool = False
    """No other scene may follow, as in a study."""
    scene: str = "drive"

    def check_files(self, inputs: Inputs, outputs: Outputs) -> None:
        """Call it before anything is printed, with the scene's own files. It adds the shared options'."""
        of_hub: dict[str, list[str]] = {}
        for flag, _, value in (argument.partition("=") for argument in self.hub_arguments or ()):
            if flag in _HUB_INPUTS:
                of_hub.setdefault(flag, []).append(value)
        check_files({**inputs, **of_hub}, {**self.shell.outputs, **outputs})

    def run(
        self,
        prepare: Callable[[], Run],
        more_hub_arguments: Sequence[str] = (),
        spec: DriveSpec | None = None,
        *,
        undisturbed: bool = False,
        in_terminal: bool = False,
    ) -> None:
        """`prepare` imports and loads the scene, while the hub starts, and returns the call that runs it.

        Neither a controller nor the dashboard can end a scene that is to be `undisturbed`.
        """
        shell = self.shell
        with self.hub(more_hub_arguments) as wait_for_hub:
            run = prepare()
            wait_for_hub()
            if self.alone or in_terminal or shell.headless or shell.fast:
                if run().get("next_scene"):
                    raise SystemExit(_LEFT_STATUS)
                return
            from anywheel_renderer.scenes.menu.start import SceneLoop, remembered

            with closing(SceneLoop(shell, remembered())) as scenes:
                scenes.open_with(run, self.scene, spec, undisturbed=undisturbed or bool(shell.telemetry))

    @contextmanager
    def hub(self, more_arguments: Sequence[str]) -> Iterator[Callable[[], None]]:
        """Starts a hub if need be, and yields the call that waits for it. Leaving closes the window too."""
        self.check_files({}, {})
        with ExitStack() as stack:
            local = None
            if self.hub_arguments is not None:
                arguments = [*self.hub_arguments, *more_arguments]
                local = stack.enter_context(local_hub(self.shell.hub.port, arguments))
            elif not self.shell.hub.is_local:
                _greet(self.shell.hub)
            if self.shell.session:
                stack.callback(self.shell.session.close)
            yield local.wait if local else lambda: None
