"""Gives a study what its package may not import: a hub, the simulator and the hub's rules for shaping."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import msgspec

from anywheel.local_hub import hub_seats, local_hub
from anywheel_hub.settings import Settings
from anywheel_plumbing.children import python_command
from anywheel_plumbing.typed_values import to_struct
from anywheel_protocol import Address
from anywheel_study.runner import Services
from anywheel_study.simulator import Simulator


def fit_shaping(kind: str, changes: dict[str, Any]) -> dict[str, Any]:
    fitted = msgspec.to_builtins(to_struct(changes, type(Settings().shapings()[kind])))
    return {key: fitted[key] for key in changes}


@contextmanager
def open_services(
    study_file: Path, address: Address, hub_arguments: Sequence[str] | None, drive_arguments: Sequence[str]
) -> Iterator[Services]:
    """With None for `hub_arguments`, the study uses an existing hub and starts none."""
    with ExitStack() as stack:

        def start_hub(code: str | None) -> None:
            if hub_arguments is not None and not (code and hub_seats(address)):
                stack.close()
                same_code = [f"--code={code}"] if code else []  # so that phones find their way back
                stack.enter_context(local_hub(address.port, [*hub_arguments, *same_code])).wait()

        command = python_command("anywheel", "study", "trial")
        # With --alone, choosing another scene in the window ends the trial instead of opening it.
        shared = [f"--hub={address}", "--alone", *drive_arguments]
        yield Services(address, start_hub, Simulator(command, shared, study_file.parent), fit_shaping)
