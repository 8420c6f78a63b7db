"""The commands that programs give the hub. No I/O, and no clock."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct, structs

from anywheel_hub.kinds import KIND_TABLE, next_pin
from anywheel_hub.refusals import Refusal
from anywheel_hub.seats import Seat
from anywheel_hub.sources.source import Source
from anywheel_hub.switchboard import Switchboard
from anywheel_plumbing.language import Phrases
from anywheel_plumbing.typed_values import to_struct
from anywheel_protocol import HubError, UserError
from anywheel_protocol.messages import Command, Reply

LAPSES_AFTER_NS = 5_000_000_000

_HOST = b""  # owns the locks that do not lapse; ZeroMQ gives no program an empty name

Result = dict[str, Any]


class AssignArgs(Struct):
    source: str | None
    seat: int = 0


class PinArgs(Struct):
    seat: int = 0
    kind: str | None = None
    cycle: bool = False


class LockArgs(Struct):
    seat: int = 0
    source: str | None = None
    locked: bool = True
    host: bool = False


class ReleaseArgs(Struct):
    port: str | None = None
    seconds: Annotated[float, Meta(ge=0, le=600)] = 20.0


@dataclass(frozen=True)
class Call:
    """One command as its handler gets it: the arguments, who sent it and when."""

    args: dict[str, Any]
    program: bytes
    now_ns: int


class Commands:
    """The table of commands, and the locks and shaping overrides that programs hold."""

    def __init__(self, board: Switchboard, phrases: Phrases, describe_join: Callable[[], Result]) -> None:
        self._board = board
        self.describe_join = describe_join
        self.release_port: Callable[[str | None, float], list[str]] = lambda port, seconds: []
        self._saved = board.settings
        self._lock_owners: dict[Seat, bytes] = {}
        self._shaping_owners: dict[str, bytes] = {}
        self._heard_ns: dict[bytes, int] = {}  # of the programs that gave a command lately, or own something
        self.info_fields: dict[str, Callable[[], object]] = {}  # what other parts add to `info`
        self.worded_info_fields: dict[str, Callable[[Phrases], object]] = {}  # in the asker's language
        self.handlers: dict[str, Callable[[Call], Result]] = {
            "info": lambda call: self.info(call.now_ns, phrases),
            "assign": self._assign,
            "pin": self._pin,
            "lock": self._lock,
            "set_shaping": self._set_shaping,
            "release_port": self._release_port,
        }

    def run(self, command: Command, program: bytes, now_ns: int) -> Reply:
        try:
            return Reply(command.id, True, self.carry_out(command, program, now_ns))
        except (HubError, UserError) as error:
            return Reply(command.id, False, error=str(error))

    def carry_out(self, command: Command, program: bytes, now_ns: int) -> Result:
        """Runs a command and returns its result. Raises HubError or UserError if it cannot."""
        self._heard_ns[program] = now_ns
        if command.name not in self.handlers:
            raise HubError(f"There is no command {command.name!r}. Use {', '.join(self.handlers)}.")
        try:
            return self.handlers[command.name](Call(command.args, program, now_ns))
        except RecursionError:
            raise HubError("args has lists or tables nested too deeply. Flatten them.") from None

    def heard(self, program: bytes, now_ns: int) -> None:
        """Notes that a program is still there, which keeps its locks and overrides in force."""
        if program in self._heard_ns:
            self._heard_ns[program] = now_ns

    def tick(self, now_ns: int) -> None:
        for program in [p for p, heard_ns in self._heard_ns.items() if now_ns - heard_ns >= LAPSES_AFTER_NS]:
            del self._heard_ns[program]
            for seat in [seat for seat, owner in self._lock_owners.items() if owner == program]:
                del self._lock_owners[seat]
                seat.locked = False
            for kind in [kind for kind, owner in self._shaping_owners.items() if owner == program]:
                self._restore_shaping(kind)

    def change_settings(self, section: str, changes: dict[str, Any]) -> dict[str, Any]:
        """Changes the settings for good, and returns the changed values as they were understood."""
        before = msgspec.to_builtins(getattr(self._saved, section))
        table = to_struct(before | changes, type(getattr(self._saved, section)))
        self._saved = structs.replace(self._saved, **{section: table})
        self._shaping_owners.pop(section, None)
        self._board.configure(structs.replace(self._board.settings, **{section: table}))
        after = msgspec.to_builtins(table)
        return {key: value for key, value in after.items() if key in changes or value != before[key]}

    def info(self, now_ns: int, phrases: Phrases) -> Result:
        board = self._board
        bindings = board.settings.keyboard.keys.buttons()
        buttons = structs.asdict(board.settings.keyboard.keys)
        return {
            "hub": board.id,
            "join": self.describe_join(),
            "seats": len(board.seating.seats),
            "sources": [self._describe(source, now_ns, phrases) for source in board.sources.values()],
            "queue": [source.id for source in board.seating.queue],
            "shaping": msgspec.to_builtins(board.settings.shapings()),
            "keys": {button: [key for key in bindings if bindings[key] == button] for button in buttons},
            "dropped": board.dropped,
            **{name: describe() for name, describe in self.info_fields.items()},
            **{name: describe(phrases) for name, describe in self.worded_info_fields.items()},
        }

    def _describe(self, source: Source, now_ns: int, phrases: Phrases) -> Result:
        seat, at_ns = self._board.seating.seat_of.get(source), source.clock_ns(now_ns)
        return {
            "source": source.id,
            "player": source.player,
            "kind": source.kind,
            "name": source.name,
            "short_name": source.short_name,
            "status": "live" if source.live else "lost" if source.samples else "waiting",
            "seat": seat.number if seat else None,
            "steer": source.steer_at(at_ns),
            "throttle": source.throttle.at(at_ns),
            "brake": source.brake.at(at_ns),
            "held": source.held,
            "raw": source.raw_at(now_ns),
            "channels": source.channels,
            "rate_hz": source.rate_hz,
            "gap_ms": source.gap_ms,
            "unshaped_steer": source.unshaped_steer,
            "removed": source.removed,
            "samples": source.samples,
            "dropped": source.dropped,
            "hints": [phrases(key, **source.hint_values(key)) for key in source.hints],
        }

    def _assign(self, call: Call) -> Result:
        args = to_struct(call.args, AssignArgs)
        seat = self.seat(args.seat)
        source = None if args.source is None else self.source(args.source)
        self._board.seating.assign(seat, source, call.now_ns)
        return seat_summary(seat)

    def _pin(self, call: Call) -> Result:
        args = to_struct(call.args, PinArgs)
        seat = self.seat(args.seat)
        connected = {source.kind for source in self._board.sources.values() if source.live}
        kind = next_pin(seat.pinned, connected) if args.cycle else args.kind
        if kind is not None and kind not in KIND_TABLE:
            raise HubError(f"There is no kind {kind!r}. Use {', '.join(KIND_TABLE)}, or null for automatic.")
        self._board.seating.pin(seat, kind, self._board.sources.values(), call.now_ns)
        return seat_summary(seat)

    def _lock(self, call: Call) -> Result:
        args = to_struct(call.args, LockArgs)
        seat = self.seat(args.seat)
        owner = _HOST if args.host else call.program
        if self._lock_owners.get(seat) == _HOST != owner:
            raise HubError(f"The host has locked seat {seat.number}. Unlock it on the dashboard.")
        if self._lock_owners.get(seat, owner) != owner:
            raise Refusal(
                "program_locked", f"Another program has locked seat {seat.number}.", seat=seat.number
            )
        if args.source is not None:
            was_locked, seat.locked = seat.locked, False
            try:
                self._board.seating.assign(seat, self.source(args.source), call.now_ns)
            finally:
                seat.locked = was_locked
        seat.locked = args.locked
        if args.locked:
            self._lock_owners[seat] = owner
        else:
            self._lock_owners.pop(seat, None)
        return seat_summary(seat)

    def _set_shaping(self, call: Call) -> Result:
        changes = dict(call.args)
        kind = str(changes.pop("kind", None))
        shapings = self._board.settings.shapings()
        if kind not in shapings:
            raise HubError(f"kind must be one of {', '.join(shapings)}.")
        if changes:
            shaping = to_struct(msgspec.to_builtins(shapings[kind]) | changes, type(shapings[kind]))
            self._board.configure(structs.replace(self._board.settings, **{kind: shaping}))
            self._shaping_owners[kind] = call.program
        else:
            self._restore_shaping(kind)
        return dict(msgspec.to_builtins(self._board.settings.shapings()[kind]))

    def _restore_shaping(self, kind: str) -> None:
        self._shaping_owners.pop(kind, None)
        self._board.configure(structs.replace(self._board.settings, **{kind: self._saved.shapings()[kind]}))

    def _release_port(self, call: Call) -> Result:
        args = to_struct(call.args, ReleaseArgs)
        return {"released": self.release_port(args.port, args.seconds)}

    def seat(self, number: int) -> Seat:
        seats = self._board.seating.seats
        if not 0 <= number < len(seats):
            raise Refusal("no_seat", f"seat is {number}, but must be from 0 to {len(seats) - 1}.")
        return seats[number]

    def source(self, source_id: str) -> Source:
        if source_id not in self._board.sources:
            raise Refusal("no_source", f"There is no source {source_id!r}. `info` lists them.")
        return self._board.sources[source_id]


def seat_summary(seat: Seat) -> Result:
    source = seat.holder.id if seat.holder else None
    return {"seat": seat.number, "source": source, "pinned": seat.pinned, "locked": seat.locked}
