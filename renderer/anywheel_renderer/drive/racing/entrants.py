"""Fills a grid with rivals."""

from collections.abc import Sequence

from anywheel_protocol import SeatState
from anywheel_protocol.drive_spec import DriveSpec
from anywheel_renderer.drive.display import SEAT_COLOURS
from anywheel_renderer.drive.racing.state import RIVAL, Entrant

USUAL_GRID = 6

# Stars, whose names read alike in English and Spanish. The paints are darker than any seat's.
_NAMES = (
    *("Vega", "Rigel", "Altair", "Deneb", "Mizar", "Antares"),
    *("Polaris", "Capella", "Alcor", "Mira", "Kochab"),
)
_SEAT_NAMES = ("Atria", "Electra", "Hadar", "Maia", "Naos", "Sabik", "Izar", "Avior")
_PAINTS = (
    *("#23272e", "#8b929c", "#1d3a6b", "#6e1f2e", "#1f5a48", "#9a6a2f"),
    *("#4a3470", "#5c6b2c", "#2d6675", "#b8ab8d", "#57402f"),
)


def rival_for(seat: int) -> Entrant:
    """It drives the car of a seat that no player holds."""
    return Entrant(_SEAT_NAMES[seat], SEAT_COLOURS[seat], seat, kind=RIVAL)


def controller_of(seat: SeatState) -> str | None:
    """An entrant's kind. To the hub a racing wheel is a gamepad, but its times are another matter."""
    return "wheel" if seat.kind == "gamepad" and "wheel_deg" in seat.raw else seat.kind


def rival_count(spec: DriveSpec) -> int:
    """Beside the seats' cars."""
    return max(USUAL_GRID - (spec.seats or 1), 0) if spec.rivals is None else spec.rivals


def fill_grid(given: Sequence[Entrant], seats: int, rivals: int) -> list[Entrant]:
    """From the front: the rivals, and then the seats in order, so that players have someone to catch."""
    by_seat = {it.seat: it for it in given}
    if len(by_seat) < len(given) or not by_seat.keys() <= set(range(seats)):
        raise ValueError(f"Each entrant needs a seat of its own, from 0 to {seats - 1}.")
    ahead = [Entrant(name, paint, kind=RIVAL) for name, paint in zip(_NAMES, _PAINTS, strict=True)]
    return [*ahead[:rivals], *(by_seat.get(seat) or rival_for(seat) for seat in range(seats))]
