"""The commands with which a host runs an open day."""

import re
from typing import Any

import msgspec
from msgspec import Struct

from anywheel_hub.commands import Call, Commands, Result, seat_summary
from anywheel_hub.join import Join
from anywheel_hub.pairing import Pairing, pairing_code
from anywheel_hub.refusals import Refusal
from anywheel_hub.settings import Seconds
from anywheel_hub.settings_file import SettingsFile
from anywheel_hub.switchboard import Switchboard
from anywheel_plumbing.typed_values import to_struct
from anywheel_protocol import HubError


class RemoveArgs(Struct):
    source: str
    removed: bool = True


class SkipArgs(Struct):
    seat: int = 0
    source: str | None = None  # whose turn is meant


class TurnArgs(Struct):
    seconds: Seconds


class CodeArgs(Struct):
    code: str | None = None
    unpair: bool = False


class AdapterArgs(Struct):
    address: str


class HostCommands:
    """The handlers of the host's commands. It adds them to `commands`."""

    def __init__(
        self, commands: Commands, board: Switchboard, pairing: Pairing, join: Join, file: SettingsFile
    ) -> None:
        self._commands = commands
        self._board = board
        self._pairing = pairing
        self._join = join
        self._file = file
        self._laps_cleared = 0
        commands.handlers |= {
            "remove": self._remove,
            "tune": self._tune,
            "set_turn": self._set_turn,
            "skip_turn": self._skip_turn,
            "set_code": self._set_code,
            "choose_adapter": self._choose_adapter,
            "clear_laps": self._clear_laps,
        }
        commands.info_fields |= {
            "turn_s": lambda: board.settings.seats.turn_s,
            "laps_cleared": lambda: self._laps_cleared,
            "settings_file": file.describe,
        }

    def _remove(self, call: Call) -> Result:
        args = to_struct(call.args, RemoveArgs)
        source = self._commands.source(args.source)
        source.removed = args.removed
        if args.removed:
            source.lose(call.now_ns)
            self._board.seating.dismiss(source, call.now_ns)
        return {"source": source.id, "removed": source.removed}

    def _tune(self, call: Call) -> Result:
        changes = dict(call.args)
        kind = str(changes.pop("kind", None))
        if kind not in self._board.settings.shapings():
            raise HubError(f"kind must be one of {', '.join(self._board.settings.shapings())}.")
        self._change(kind, changes)
        return dict(msgspec.to_builtins(self._board.settings.shapings()[kind]))

    def _set_turn(self, call: Call) -> Result:
        seconds = to_struct(call.args, TurnArgs).seconds
        self._change("seats", {"turn_s": seconds})
        self._board.seating.restart_turns()
        return {"turn_s": seconds}

    def _skip_turn(self, call: Call) -> Result:
        args = to_struct(call.args, SkipArgs)
        seat = self._commands.seat(args.seat)
        if args.source not in (None, seat.holder.id if seat.holder else None):
            raise Refusal("turn_over", f"{args.source!r} does not hold seat {seat.number}.", seat=seat.number)
        self._board.seating.skip_turn(seat, call.now_ns)
        return seat_summary(seat)

    def _set_code(self, call: Call) -> Result:
        args = to_struct(call.args, CodeArgs)
        if args.code is not None and not re.fullmatch(r"[0-9]{4,12}", args.code):
            raise Refusal(
                "bad_code", "code must be 4 to 12 digits, such as 482913, or null for a random one."
            )
        self._pairing.code = pairing_code(args.code)
        if args.unpair:
            self._pairing.unpair_all(call.now_ns)
        return {"code": self._pairing.code}

    def _choose_adapter(self, call: Call) -> Result:
        self._join.choose(to_struct(call.args, AdapterArgs).address)
        return self._join.describe()

    def _clear_laps(self, call: Call) -> Result:
        self._laps_cleared += 1
        return {"laps_cleared": self._laps_cleared}

    def _change(self, section: str, changes: dict[str, Any]) -> None:
        if changed := self._commands.change_settings(section, changes):
            self._file.save(section, changed)
