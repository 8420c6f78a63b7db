"""Tells the person at the hub what has changed, in their language."""

from collections.abc import Callable

from anywheel_hub.switchboard import Switchboard
from anywheel_plumbing.language import Phrases


class Announcer:
    """Prints phrases on the hub's console, and reports each new hint and each change of seat."""

    def __init__(self, say: Callable[[str], None], phrases: Phrases, quiet: bool) -> None:
        """A quiet announcer leaves out what the simulator shows on its own screen."""
        self._say = say
        self._phrases = phrases
        self._quiet = quiet
        self._hinted: set[tuple[str, str]] = set()
        self._seated: dict[int, tuple[str | None, str]] = {}

    def tell(self, key: str, **values: object) -> None:
        self._say(self._phrases(key, **values))

    def watch(self, board: Switchboard) -> None:
        """Announces new hints and changes of seat."""
        hinted = set()
        for source in board.sources.values():
            for key in source.hints:
                hinted.add((source.id, key))
                if (source.id, key) not in self._hinted:
                    self.tell(key, **source.hint_values(key))
        self._hinted = hinted
        for seat in () if self._quiet else board.seating.seats:
            holder = seat.holder
            if holder is None:
                key = "seat.locked" if seat.locked else "seat.empty"
            else:
                key = "seat.live" if holder.live else "seat.lost"
            seated = (holder.id if holder else None, key)
            if seated != self._seated.get(seat.number, (None, "seat.empty")):
                self._seated[seat.number] = seated
                self.tell(key, seat=seat.number + 1, name=holder.name if holder else "")
