"""The question after a heat: whether to queue again. No I/O, and no clock."""

from anywheel_phone.wire import Result, Status

_DEAF_S = 1.5  # a thumb that is still driving must not answer it
_REPEAT_S = 0.3


class Question:
    def __init__(self) -> None:
        self.result: Result | None = None  # while the question is open
        self.listening = False
        self._asked: tuple[int, float] = (0, 0.0)  # about which round, and when
        self._answered = 0
        self._wants_again = False
        self._touched_s = 0.0

    def follow(self, status: Status, now_s: float) -> bool:
        """True when the hub should get a touch, which it does until the phone is back in the queue."""
        result = status.result if status.prompt == "join" else None
        self.result = result if result and result.round != self._answered else None
        if self.result and self.result.round != self._asked[0]:
            self._asked = (self.result.round, now_s)
        self.listening = now_s - self._asked[1] >= _DEAF_S
        self._wants_again &= status.prompt in ("join", "")
        if self._wants_again and now_s - self._touched_s >= _REPEAT_S:
            self._touched_s = now_s
            return True
        return False

    def answer(self, again: bool) -> None:
        self._answered, self._wants_again = self._asked[0], again
