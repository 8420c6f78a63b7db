"""Hands each line of a serial port to its source: the board on the cable, or a remote behind a bridge."""

from collections.abc import Callable

from anywheel_hub.links.board_news import BoardNews
from anywheel_hub.settings import MICROBIT_BAUD
from anywheel_hub.sources.board import Board
from anywheel_hub.sources.microbit import Microbit
from anywheel_hub.sources.rubbish import RubbishWatch
from anywheel_hub.sources.serial_lines import Fault, Greeting, Line, LineReader, Question
from anywheel_hub.sources.source import Source
from anywheel_hub.switchboard import Switchboard

MAX_REMOTES = 24  # live on one line. It carries far fewer, so more would be noise that fills the hub.


class SerialSources:
    """The sources of one opening of a port."""

    def __init__(
        self,
        board: Switchboard,
        source_id: str,
        greeted: Callable[[Greeting], None],
        now_ns: int,
        name: str = "",
        microbit_id: str | None = None,
        baud: int = MICROBIT_BAUD,
    ) -> None:
        """The id begins with the board's kind, unless its lines are to settle that.

        They are if `microbit_id` is given, which it has in case it sends a micro:bit's controls.
        """
        self._board = board
        self._own_id = source_id
        self._name, self._microbit_id, self._baud = name, microbit_id, baud
        self._board_id = f"{Board.kind}:{source_id.partition(':')[2]}"
        self._rubbish = RubbishWatch()
        self._greeted = greeted
        self._lines = LineReader()
        self._news = BoardNews(board.vehicles)
        self._asked_seat: int | None = None
        self._greeting: Greeting | None = None
        self._remotes: dict[str, Microbit] = {}
        if microbit_id:  # it is likely to be what it was when last plugged in
            self._own_id = next(
                (it for it in (self._board_id, microbit_id) if it in board.sources), source_id
            )
        self._own(now_ns)

    def feed(self, data: bytes, now_ns: int) -> bool:
        """Reads some bytes from the port. Returns True if they changed a seat."""
        changed = False
        lines = self._lines.feed(data, now_ns)
        self._rubbish.feed(data, any(not isinstance(line, Fault) for line in lines))
        for line in lines:
            if self._microbit_id and isinstance(line, Line) and not line.remote:
                self._guess_kind(line.drives, now_ns)
            if isinstance(line, Greeting):
                self._greet(line)
            elif isinstance(line, Question):
                self._asked_seat = line.seat
                self._news.asked(now_ns)
            elif isinstance(line, Fault):
                if self._greeting is not None and line is not Fault.PROGRAM_STOPPED:
                    self._board.count_dropped(None)  # there is no telling whose it was
                elif own := self._own(now_ns):
                    own.skip(line)
            elif source := (self._remote(line.remote, now_ns) if line.remote else self._own(now_ns)):
                source.read(line, now_ns)
                changed |= self._board.heard(source, now_ns)
        if self._microbit_id and self._rubbish.is_rubbish:
            self._guess_kind(False, now_ns)
            self._own(now_ns)
        if isinstance(wired := self._board.sources.get(self._own_id), Microbit):
            wired.received_bytes += len(data)
            if isinstance(wired, Board):
                wired.suspect_baud(self._baud if self._rubbish.is_rubbish else None)
        return changed

    def news(self, now_ns: int) -> bytes:
        """What to write to the port now. A board that has never sent a sample hears of the first seat."""
        if not self._news.is_wanted(now_ns):
            return b""
        seats = {name: self._seat_of(remote) for name, remote in self._remotes.items()}
        if self._asked_seat is not None:
            seats[""] = self._asked_seat
        elif self._greeting is None:
            own = self._board.sources.get(self._own_id)
            seats[""] = self._seat_of(own) if own and own.samples else 0
        return self._news.lines(seats, now_ns)

    def unplug(self, now_ns: int) -> None:
        for source in (self._board.sources.get(self._own_id), *self._remotes.values()):
            if isinstance(source, Microbit):
                source.unplug(now_ns)

    def _seat_of(self, source: Source) -> int | None:
        seat = self._board.seat_of(source)
        return seat.number if seat else None

    def _guess_kind(self, drives: bool, now_ns: int) -> None:
        """It is another board for as long as it has sent nothing that a micro:bit's wheel would."""
        source_id = self._board_id
        if drives and self._microbit_id:
            source_id, self._microbit_id = self._microbit_id, None
        if source_id != self._own_id and (mistaken := self._board.sources.get(self._own_id)):
            mistaken.lose(now_ns)
            self._board.seating.dismiss(mistaken, now_ns)
            self._board.forget(mistaken.id)
        self._own_id = source_id

    def _greet(self, greeting: Greeting) -> None:
        if greeting != self._greeting:
            self._greeting = greeting
            self._greeted(greeting)
        self._board.forget(self._own_id)  # a bridge, or a remote on its cable, does not drive by this line

    def _own(self, now_ns: int) -> Microbit | None:
        self._greeting = None
        source = self._board.sources.get(self._own_id)
        if isinstance(source, Microbit):
            return source
        names = {other.name for other in self._board.sources.values()}
        kind = Board if self._own_id == self._board_id else Microbit
        source = kind(self._own_id, self._board.settings, self._name)
        numbered = (f"{source.name} {number}" if number > 1 else source.name for number in range(1, 100))
        source.rename(next(name for name in numbered if name not in names))
        return source if self._board.add(source, now_ns) else None

    def _remote(self, name: str, now_ns: int) -> Microbit | None:
        """A remote's source. Its id leaves out the port, so it stays the same through another bridge."""
        source_id = f"microbit:radio:{name}"
        source = self._board.sources.get(source_id)
        if not isinstance(source, Microbit):
            self._remotes = {key: remote for key, remote in self._remotes.items() if remote.live}
            source = Microbit(source_id, self._board.settings, f"micro:bit {name}")
            if len(self._remotes) >= MAX_REMOTES or not self._board.add(source, now_ns):
                self._board.count_dropped(None)
                return None
        self._remotes[name] = source
        return source
