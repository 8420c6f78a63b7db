"""Four buttons from a micro:bit's two: B is up, A is down, both tapped is action, both held is mode."""

_ALONE = {1: "up", -1: "down"}
_BUTTONS = {"up": ("up",), "down": ("down",), "both": ("action", "mode")}


class Chord:
    def __init__(self) -> None:
        self._state: str | None = None  # "up", "down", "both", or "spent" while a chord's last finger lifts
        self._since_ns = 0
        self._counted = False
        self.down_ns: dict[str, int] = {}  # when each button went down, which is before it counts

    def update(
        self, ab: int, both: bool, now_ns: int, wait_s: float, mode_after_s: float
    ) -> tuple[tuple[str, ...], list[str]]:
        """Returns the buttons held and those newly pressed.

        One button counts once it has been alone for `wait_s`, or is released sooner.
        A `mode_after_s` of 0 switches the long press off.
        """
        pressed = self._ripen(now_ns, wait_s, mode_after_s)
        state = "both" if both else _ALONE.get(ab)
        if state in ("up", "down") and self._state in ("both", "spent"):
            state = "spent"
        if state != self._state:
            if not self._counted and self._state == "both":
                pressed.append("action")
            elif not self._counted and self._state in ("up", "down") and state != "both":
                pressed.append(self._state)
            self._state, self._since_ns, self._counted = state, now_ns, False
            self.down_ns = self.down_ns | dict.fromkeys(_BUTTONS.get(state or "", ()), now_ns)
            pressed += self._ripen(now_ns, wait_s, mode_after_s)
        if self._state is None or not self._counted:
            return (), pressed
        return ("mode" if self._state == "both" else self._state,), pressed

    def _ripen(self, now_ns: int, wait_s: float, mode_after_s: float) -> list[str]:
        if self._counted:
            return []
        held_s = (now_ns - self._since_ns) / 1e9
        if self._state == "both" and held_s >= mode_after_s > 0.0:
            self._counted = True
            return ["mode"]
        if self._state in ("up", "down") and held_s >= wait_s:
            self._counted = True
            return [self._state]
        return []
