"""Which serial devices the hub opens, and at what baud rate. No I/O.

A device of unknown make is only offered. Opening its port resets an Arduino, and it may be a 3D printer.
"""

from collections.abc import Callable
from typing import Any

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from anywheel_hub.commands import Call, Commands, Result
from anywheel_hub.links import usb
from anywheel_hub.refusals import Refusal
from anywheel_hub.settings import MICROBIT_BAUD, Baud, SavedBoard
from anywheel_hub.switchboard import Switchboard
from anywheel_plumbing.typed_values import to_struct


class ChooseArgs(Struct):
    board: str
    use: bool | None = None
    baud: Baud | None = None


class SerialChoices:
    def __init__(self, board: Switchboard, baud: int | None = None) -> None:
        """`baud` is from the command line. It outranks the settings, until the host chooses another."""
        self.present: list[usb.Board] = []  # at the last scan
        self._board = board
        self._baud = baud
        self._changes: dict[str, dict[str, Any]] = {}  # the host's, since the hub started

    def saved(self, device: usb.Board) -> SavedBoard | None:
        return self._board.settings.serial.boards.get(self._key(device))

    def is_wanted(self, device: usb.Board) -> bool:
        return device.is_given or device.make == "microbit" or (self.saved(device) or SavedBoard()).use

    def is_offered(self, device: usb.Board) -> bool:
        return not self.is_wanted(device) and self.saved(device) is None

    def baud(self, device: usb.Board) -> int:
        if device.make == "microbit":
            return MICROBIT_BAUD
        if self._baud and "baud" not in self._changes.get(self._key(device), {}):
            return self._baud
        return (self.saved(device) or SavedBoard()).baud or self._board.settings.serial.baud

    def may_be_microbit(self, device: usb.Board) -> bool:
        """`--serial` reads any make of board as a micro:bit, if it sends what one would."""
        is_chosen = (self.saved(device) or SavedBoard()).use
        return device.make != "microbit" and not is_chosen and self.baud(device) == MICROBIT_BAUD

    def name(self, device: usb.Board) -> str:
        return (self.saved(device) or SavedBoard()).name or device.name

    def add_commands(
        self,
        commands: Commands,
        save: Callable[[str, dict[str, Any]], None],
        state_of: Callable[[usb.Board], str],
    ) -> None:
        """Adds `choose_board`, and `boards` to `info`."""

        def describe(device: usb.Board) -> Result:
            unopened = "offered" if self.is_offered(device) else "ignored"
            return {
                "board": device.identity,
                "name": self.name(device),
                "port": device.port,
                "baud": self.baud(device),
                "given": device.is_given,
                "state": state_of(device) if self.is_wanted(device) else unopened,
            }

        def choose(call: Call) -> Result:
            args = to_struct(call.args, ChooseArgs)
            device = self._find(args.board)
            if device.is_given and args.use is False:
                text = f"{device.port} was given with --serial. Start the hub without it."
                raise Refusal("board_given", text, port=device.port)
            changes = {name: value for name in ("use", "baud") if (value := getattr(args, name)) is not None}
            key, boards = self._key(device), self._board.settings.serial.boards
            entry = replace(boards.get(key, SavedBoard()), **changes)
            commands.change_settings("serial", {"boards": to_builtins(boards | {key: entry})})
            self._changes[key] = self._changes.get(key, {}) | changes
            save("serial", {"boards": dict(self._changes)})
            return describe(device)

        commands.handlers["choose_board"] = choose
        commands.info_fields["boards"] = lambda: [describe(device) for device in self._others()]

    def _key(self, device: usb.Board) -> str:
        """Its identity, in the letter case that the settings have."""
        keys = self._board.settings.serial.boards
        return next((key for key in keys if key.lower() == device.identity.lower()), device.identity)

    def _others(self) -> list[usb.Board]:
        return [device for device in self.present if device.make != "microbit"]

    def _find(self, identity: str) -> usb.Board:
        for device in self._others():
            if identity in (device.identity, device.port):
                return device
        raise Refusal("no_board", f"There is no board {identity!r}. `info` lists them under `boards`.")
