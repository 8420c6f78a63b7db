"""Takes the user through writing or flashing a hex, in their language."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from anywheel.local_hub import hub_seats
from anywheel.phrases import say
from anywheel_microbit import drives, flashing, verification
from anywheel_microbit.build import build_hex
from anywheel_microbit.errors import MicrobitError
from anywheel_microbit.roles import Program
from anywheel_plumbing.standard_output import is_standard_output
from anywheel_plumbing.text import printable
from anywheel_protocol import Address, Client, HubError, UserError
from anywheel_protocol.outputs import CannotWrite, check_files, save_output

_COPYING_S = 60.0  # more than the slowest board takes


class Kit:
    def __init__(self, program: Program) -> None:
        self._program = program

    def write(self, file: Path) -> None:
        try:
            check_files({}, {"the program": file})
            save_output(file, build_hex(self._program))
        except CannotWrite as error:
            raise UserError(self._words("unwritable", file=file, reason=error.reason)) from None
        if not is_standard_output(file):
            print(self._words("written", file=file))

    def flash(self, given: Path | None, serial: str | None, wait_s: float, hub_port: int, usb: bool) -> None:
        def look() -> list[drives.UsbDrive]:
            if given is None:
                return drives.drives_in(drives.system_places() if usb else [])
            return drives.drives_in([given]) or drives.drives_in(drives.places_under(given))

        try:
            found = look()
            if given is not None and not found:
                raise MicrobitError("not_a_drive", drive=given)
            drive = drives.choose_drive(found)
            port = serial or (verification.port_of(drive) if usb else None)
            print(self._words("copying", drive=drive.path), flush=True)
            content = build_hex(self._program)
            with _released(Address("127.0.0.1", hub_port), port, _COPYING_S + 2 * wait_s):
                came_back = flashing.flash(drive, content, look, wait_s)
                if port is None:
                    print(self._words("no_port" if came_back else "unconfirmed"))
                    return
                print(self._words("listening"), flush=True)
                name = verification.verify_program(port, self._program, wait_s)
        except MicrobitError as problem:
            raise UserError(self._words(problem.key, **problem.values)) from None
        print(self._words(f"ready_{self._program.role}", name=name, group=self._program.group))

    def _words(self, key: str, **values: object) -> str:
        texts = {name: printable(str(value), 400) for name, value in values.items()}
        return say(f"microbit.{key}", **texts)


@contextlib.contextmanager
def _released(hub: Address, port: str | None, seconds: float) -> Iterator[None]:
    """Asks a running hub to close this one port for the time of the block."""
    if port is None or not hub_seats(hub):
        yield
        return
    with Client(hub) as client:
        with contextlib.suppress(HubError):
            client.command("release_port", timeout_s=5.0, port=port, seconds=seconds)
        try:
            yield
        finally:
            with contextlib.suppress(HubError):
                client.command("release_port", timeout_s=5.0, port=port, seconds=0)
