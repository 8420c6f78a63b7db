"""What each phone is told: where it stands, and what its owner should do next. No I/O, and no clock."""

from anywheel_hub.results import Results
from anywheel_hub.round_seating import RoundSeating
from anywheel_hub.seating import WARNING_S, Seating
from anywheel_hub.seats import Seat
from anywheel_hub.sources.source import Source
from anywheel_hub.switchboard import Switchboard
from anywheel_protocol.phone_messages import PhoneResult, PhoneRound, PhoneStatus, Prompt


def status_of(phone: Source, board: Switchboard, now_ns: int) -> PhoneStatus:
    seat, queue = board.seating.seat_of.get(phone), board.seating.queue
    ahead = queue[: queue.index(phone)] if phone in queue else None
    feedback = board.feedback_for(phone, now_ns)
    rounds = board.seating if isinstance(board.seating, RoundSeating) else None
    return PhoneStatus(
        seat=seat.number if seat else None,
        queue_place=None if ahead is None else len(ahead) + 1,
        turn_left_s=seat.turn_left_s() if seat else None,
        seq=phone.seq,
        speed_mps=feedback.speed_mps,
        rumble=max(0.0, min(1.0, feedback.rumble)),
        prompt=_seated(seat, phone, now_ns) if seat else _unseated(phone, ahead, board.seating),
        idle_left_s=seat.idle_left_s(now_ns) if seat else None,
        name=phone.name,
        short_name=phone.short_name,
        round=_round(rounds, ahead, now_ns) if rounds else None,
        result=_result(phone, board.results) if rounds else None,
    )


def _round(rounds: RoundSeating, ahead: list[Source] | None, now_ns: int) -> PhoneRound:
    go_in_s = None if rounds.go_ns is None else max(0, rounds.go_ns - now_ns) / 1e9
    rounds_ahead = None if ahead is None else len(ahead) // len(rounds.seats)
    return PhoneRound(rounds.held, rounds.final, rounds.round(now_ns).starts_in_s, go_in_s, rounds_ahead)


def _result(phone: Source, results: Results) -> PhoneResult | None:
    if (last := results.latest.get(phone.player)) is None:
        return None
    rank = results.ranks.get(phone.player)
    best_s = results.ranking[rank - 1].seconds if rank else None
    return PhoneResult(
        round=last.round,
        final=last.final,
        place=last.place,
        of=last.of,
        seconds=last.seconds,
        best_s=best_s,
        rank=rank,
        ranked=len(results.ranking),
        champion=last == results.champion,
    )


def _seated(seat: Seat, phone: Source, now_ns: int) -> Prompt:
    if seat.turn.called:
        return "start"
    left_s = seat.idle_left_s(now_ns)
    return "still_there" if left_s is not None and left_s <= WARNING_S and not phone.acting else "drive"


def _unseated(phone: Source, ahead: list[Source] | None, seating: Seating) -> Prompt:
    if ahead is None:
        return "join"
    if not any(seat.admits(phone) for seat in seating.seats):
        return "paused"
    if phone.missed_calls:
        return "missed"
    if not ahead:
        return "next"
    return "wait" if any(other.live for other in ahead) else "be_ready"
