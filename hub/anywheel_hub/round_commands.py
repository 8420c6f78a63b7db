"""The commands with which a program plays in rounds, and those with which the host looks after the board."""

from collections.abc import Callable

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from anywheel_hub.commands import LAPSES_AFTER_NS, Call, Commands, Result
from anywheel_hub.kinds import is_guest
from anywheel_hub.refusals import Refusal
from anywheel_hub.results import Result as Score
from anywheel_hub.round_seating import RoundSeating
from anywheel_hub.sources.source import Source
from anywheel_hub.switchboard import Switchboard
from anywheel_plumbing.text import printable
from anywheel_plumbing.typed_values import to_struct
from anywheel_protocol import HubError
from anywheel_protocol.round_messages import CallRound, DayBoard, GiveResult, HoldRound, SeatCount

_MOST_STANDINGS = 200


class SeatsArgs(Struct):
    count: SeatCount


class FinalArgs(Struct):
    wanted: bool | None = None
    automatic: bool | None = None


class HideArgs(Struct):
    player: str


class RoundCommands:
    """It adds its handlers to `commands`. `wall_clock` gives the seconds since 1970, to date the results."""

    def __init__(self, commands: Commands, board: Switchboard, wall_clock: Callable[[], float]) -> None:
        self._commands, self._board, self._wall_clock = commands, board, wall_clock
        self._heard_ns = self._ticked_ns = 0
        commands.handlers |= {
            "set_seats": self._set_seats,
            "call_round": self._call_round,
            "hold_round": self._hold_round,
            "result": self._result,
            "final": self._final,
            "hide_name": self._hide_name,
            "new_day": self._new_day,
        }
        commands.info_fields |= {"results": self._describe, "round": self._describe_round}

    def tick(self, now_ns: int) -> None:
        """The usual rules return once the program has stopped asking for rounds."""
        rounds, self._ticked_ns = self._rounds, now_ns
        if rounds and now_ns - self._heard_ns >= LAPSES_AFTER_NS and not rounds.is_regrouping(now_ns):
            self._board.seating = rounds.end(now_ns)

    @property
    def _rounds(self) -> RoundSeating | None:
        seating = self._board.seating
        return seating if isinstance(seating, RoundSeating) else None

    def _play_in_rounds(self, contest: str, now_ns: int) -> RoundSeating:
        board, self._heard_ns = self._board, now_ns
        board.results = board.results.as_of(self._wall_clock())
        if board.results.contest != (contest := printable(contest)):
            board.results = replace(board.results, contest=contest)
        board.seating = rounds = self._rounds or RoundSeating(board, now_ns)
        return rounds

    def _set_seats(self, call: Call) -> Result:
        count = to_struct(call.args, SeatsArgs).count
        self._board.seating.resize(count, call.now_ns)
        return {"seats": count}

    def _call_round(self, call: Call) -> Result:
        args = to_struct(call.args, CallRound)
        if args.seats:
            self._board.seating.resize(args.seats, call.now_ns)
        rounds = self._play_in_rounds(args.contest, call.now_ns)
        if rounds.number <= args.after:
            rounds.open(call.now_ns, after=args.after)
        return {"number": rounds.number}

    def _hold_round(self, call: Call) -> Result:
        args, board = to_struct(call.args, HoldRound), self._board
        board.seating.resize(len(args.players), call.now_ns)
        rounds = self._play_in_rounds(args.contest, call.now_ns)
        players = [self._still_playing(source, args.number) for source in args.players]
        rounds.hold(args.number, players, args.final, call.now_ns)
        rounds.go_ns = None if args.go_in_s is None else call.now_ns + round(args.go_in_s * 1e9)
        return {"number": rounds.number}

    def _result(self, call: Call) -> Result:
        args, board, rounds = to_struct(call.args, GiveResult), self._board, self._rounds
        source = self._commands.source(args.source)
        if source.removed:
            raise Refusal("source_removed", f"{source.id} was removed.", name=source.name)
        if args.round and not (rounds and rounds.held and rounds.number == args.round):
            raise HubError(f"Round {args.round} is not held. Send hold_round first.")
        if not args.round or (source in board.seating.seat_of and self._still_playing(source.id, args.round)):
            score = Score(
                source.player,
                source.name,
                source.short_name,
                "wheel" if source.kind == "gamepad" and "wheel_deg" in source.raw else source.kind,
                printable(args.contest),
                self._wall_clock(),
                args.seconds,
                args.round,
                bool(args.round and rounds and rounds.final),
                args.place,
                args.of,
                tuple(map(printable, args.marks)),
            )
            board.results = board.results.as_of(score.at_s).with_result(score)
            if rounds and args.round:
                rounds.release(source, call.now_ns)
        return {"rank": board.results.ranks.get(source.player)}

    def _still_playing(self, source_id: str | None, number: int) -> Source | None:
        source = self._board.sources.get(source_id or "")
        if source is None or source.removed:
            return None
        latest = self._board.results.latest.get(source.player)
        return None if latest and latest.round == number else source

    def _final(self, call: Call) -> Result:
        args, board, rounds = to_struct(call.args, FinalArgs), self._board, self._rounds
        if args.wanted and rounds is None:
            raise Refusal("no_rounds", "No program is playing in rounds, so there can be no final.")
        if args.wanted and not board.results.ranking:
            raise Refusal("no_results", "Nobody has a time yet, so there can be no final.")
        if args.automatic is not None:
            board.results = replace(board.results, automatic_finals=args.automatic)
        if rounds and args.wanted is not None:
            rounds.final_wanted = args.wanted and not rounds.final
        return {}

    def _hide_name(self, call: Call) -> Result:
        """The time stays, under the hub's own name for the phone."""
        player, board = to_struct(call.args, HideArgs).player, self._board
        results = board.results
        phones = [each for each in board.sources.values() if each.player == player and is_guest(each)]
        names = [each.short_name for each in phones]
        names += [each.short_name for each in (*results.today, *results.earlier) if each.player == player]
        if not any(names):
            raise Refusal("no_nickname", f"{player!r} is no phone's player. `info` lists them.")
        for phone in phones:
            phone.rename("")
        hidden = results.hidden_names | {player}
        board.results = replace(results.with_name(player, names[0]), hidden_names=hidden)
        return {"name": names[0]}

    def _new_day(self, call: Call) -> Result:
        self._board.results = self._board.results.new_day()
        if rounds := self._rounds:
            rounds.final_wanted = False
            if rounds.final and not rounds.held:
                rounds.open(call.now_ns, final=False)
        return {}

    def _describe_round(self) -> object:
        return msgspec.to_builtins(self._board.seating.round(self._ticked_ns))

    def _describe(self) -> object:
        results, rounds = self._board.results, self._rounds
        board = DayBoard(
            results.contest,
            tuple(each.standing() for each in results.ranking[:_MOST_STANDINGS]),
            results.champion.standing() if results.champion else None,
            results.round_count,
            bool(rounds and rounds.final_is_next),
            bool(rounds and rounds.final_wanted),
            results.automatic_finals,
            bool(results.earlier),
        )
        return msgspec.to_builtins(board)
