"""The pairing code, the phones and their order, as they are carried over a restart. No I/O, and no clock."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from anywheel_hub.pairing import Paired, Pairing
from anywheel_hub.sources.phone import Phone
from anywheel_hub.switchboard import MAX_KNOWN_PHONES, Switchboard

PROMPT_RESTART_S = 300.0

Code = Annotated[str, Meta(pattern=r"^[0-9]{4,12}\Z")]
Small = Annotated[int, Meta(ge=0, le=10**9)]


class SavedPhone(Struct):
    id: str
    number: Small
    token: str
    code: Code
    name: str
    removed: bool
    missed_calls: Small
    seat: Small | None
    place: Small | None  # in the line, where a phone that is called still stands
    turn_left_s: Small | None


class SavedQueue(Struct):
    version: Literal[1]
    code: Code
    earlier_codes: list[Code]
    paired_count: Small
    phones: Annotated[list[SavedPhone], Meta(max_length=MAX_KNOWN_PHONES)]
    saved_s: float = 0.0  # since 1970

    def suits(self, chosen_code: str | None, now_s: float) -> bool:
        """Whether this queue should be restored.

        A code that these phones never had is the host's way of starting afresh.
        """
        is_prompt = abs(now_s - self.saved_s) <= PROMPT_RESTART_S
        return is_prompt and chosen_code in (None, self.code, *self.earlier_codes)


def save_queue(board: Switchboard, pairing: Pairing, earlier_codes: list[str]) -> SavedQueue:
    places = {source: place for place, source in enumerate(board.seating.line)}
    phones = []
    for phone_id, paired in pairing.phones.items():
        phone, seat = paired.phone, board.seating.seat_of.get(paired.phone)
        left_ns = seat.turn.left_ns if seat else None
        saved = SavedPhone(
            id=phone_id,
            number=phone.number,
            token=paired.token,
            code=paired.code,
            name=phone.name,
            removed=phone.removed,
            missed_calls=phone.missed_calls,
            seat=seat.number if seat else None,
            place=places.get(phone),
            turn_left_s=None if left_ns is None else max(0, left_ns) // 10**9 + 1,
        )
        phones.append(saved)
    return SavedQueue(1, pairing.code, earlier_codes, pairing.count, phones)


def restore_queue(saved: SavedQueue, board: Switchboard, pairing: Pairing, now_ns: int) -> None:
    """Puts the saved phones into a hub that has none yet. Each counts as away until it is heard."""
    pairing.count = saved.paired_count
    # Drivers come first, so that one whose seat no longer exists is at the head of the queue.
    for each in sorted(saved.phones, key=lambda each: -1 if each.place is None else each.place):
        phone = Phone(each.number, board.settings)
        phone.rename(each.name)
        phone.removed, phone.missed_calls = each.removed, each.missed_calls
        if phone.id in board.sources or not pairing.admit(
            each.id, Paired(phone, each.token, each.code), now_ns
        ):
            continue
        if not phone.removed and (each.seat, each.place) != (None, None):
            board.seating.restore(phone, each.seat, each.place is None, each.turn_left_s, now_ns)
