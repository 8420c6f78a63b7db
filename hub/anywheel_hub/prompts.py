"""What each phone is told: where it stands, and what its owner should do next. No I/O, and no clock."""

from anywheel_hub.seating import WARNING_S, Seating
from anywheel_hub.seats import Seat
from anywheel_hub.sources.source import Source
from anywheel_hub.switchboard import Switchboard
from anywheel_protocol.phone_messages import PhoneStatus, Prompt


def status_of(phone: Source, board: Switchboard, now_ns: int) -> PhoneStatus:
    seat, queue = board.seating.seat_of.get(phone), board.seating.queue
    ahead = queue[: queue.index(phone)] if phone in queue else None
    feedback = board.feedback_for(phone, now_ns)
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
