"""The command with which a device comes to share a seat, or stops."""

import msgspec
from msgspec import Struct, structs

from anywheel_hub.commands import Call, Commands, Result
from anywheel_hub.kinds import is_guest
from anywheel_hub.partner_rule import Part, PartnerRule
from anywheel_hub.refusals import Refusal
from anywheel_hub.settings_file import SettingsFile, Whole
from anywheel_hub.sources.source import Source
from anywheel_hub.switchboard import Switchboard
from anywheel_plumbing.typed_values import to_struct


class ShareArgs(Struct):
    source: str
    seat: int | None = None
    follows: str | None = None
    gives: tuple[Part, ...] = ()


class PartnerCommands:
    """Adds `share_seat` to `commands`, and `partners` to `info`."""

    def __init__(self, commands: Commands, board: Switchboard, file: SettingsFile) -> None:
        self._commands, self._board, self._file = commands, board, file
        commands.handlers["share_seat"] = self._share
        commands.info_fields["partners"] = lambda: msgspec.to_builtins(board.settings.partner)

    def _share(self, call: Call) -> Result:
        args, board = to_struct(call.args, ShareArgs), self._board
        rules = dict(board.settings.partner)
        source = board.sources.get(args.source)
        seats = [board.seat_of(source) if source else None]
        if args.seat is None and args.follows is None:
            rules.pop(args.source, None)
        else:
            self._refuse_phone(self._commands.source(args.source))
            wanted = {"seat": args.seat, "follows": args.follows, "gives": tuple(dict.fromkeys(args.gives))}
            seats.append(None if args.seat is None else self._commands.seat(args.seat))
            rules[args.source] = to_struct(wanted, PartnerRule)
            if args.follows is not None and (lead := board.sources.get(args.follows)):
                self._refuse_phone(lead)
                seats.append(board.seat_of(lead))
            elif args.follows not in (None, *(each.follows for each in board.settings.partner.values())):
                self._commands.source(args.follows or "")
            if args.follows in rules or any(each.follows == args.source for each in rules.values()):
                raise Refusal("partner_chain", "A partner cannot follow another partner, or itself.")
        for seat in filter(None, seats):
            if seat.locked:
                text = f"Seat {seat.number} is locked. Unlock it first."
                raise Refusal("seat_locked", text, seat=seat.number)
        if source in board.seating.seat_of and (round_ := board.seating.round(call.now_ns)) and round_.held:
            raise Refusal("round_held", "The seats are held for a round. Try again when it is over.")
        board.configure(structs.replace(board.settings, partner=rules))
        board.arrange_partners(call.now_ns)
        saved = msgspec.to_builtins(rules.get(args.source))
        self._file.save("partner", {args.source: Whole(saved)})
        return {"source": args.source, "partner": saved}

    @staticmethod
    def _refuse_phone(source: Source) -> None:
        if is_guest(source):
            raise Refusal("partner_phone", "Phones come and go. Make the other device share a phone's seat.")
