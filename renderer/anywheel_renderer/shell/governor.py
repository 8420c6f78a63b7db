"""Chooses how much of the picture to give up for the display's rate, from the frames' lengths alone.

Waiting for the display hides both what a step gains and how much time is to spare, and on software GL a
small step costs more than it saves. So nothing is predicted: steps are tried, and kept only if they gain.
"""

STEPS = ((1.0, 1.0), (0.85, 0.8), (0.7, 0.65), (0.58, 0.55), (0.45, 0.45))
"""From best to cheapest: shares of the picture's width and height, and of the distance of detail."""

_SMOOTH_S = 1 / 60
_STEPS_FOR_FAST_DISPLAYS = 1  # no more are spent on a rate above the smooth one
_WINDOW_S, _WINDOW_FRAMES = 0.75, 8
_STALLS = 2  # a window's longest frames say nothing of the machine
_LATE_WINDOWS = 3
_LATE, _GAIN, _SAME, _CHANGED = 1.06, 1.1, 1.04, 1.3
_RISE_AFTER_S, _RISE_AGAIN_S, _LONGEST_WAIT_S = 15.0, 4.0, 240.0
_SEARCH_AGAIN_S = 120.0
_LASTING_S = 60.0


class Governor:
    def __init__(self, period_s: float) -> None:
        """`period_s` is the display's."""
        self.step = 0
        """An index in `STEPS`."""
        self._period_s = period_s
        self._now_s = 0.0
        self._window: list[float] = []
        self._late_windows = 0
        self._searched: dict[int, float] = {}  # while it goes down: the frame's length at each step
        self._before_rise_s: float | None = None  # while a better step is tried
        self._put_up_with_s = 0.0  # late frames of this length had no cure
        self._search_due_s, self._search_wait_s = 0.0, _SEARCH_AGAIN_S
        self._rise_due_s, self._rise_wait_s = 0.0, _RISE_AFTER_S
        self._rose_s: float | None = None

    def frame(self, interval_s: float) -> None:
        """Note the time from the last frame to this one."""
        self._now_s += interval_s
        self._window.append(interval_s)
        if len(self._window) < _WINDOW_FRAMES or sum(self._window) < _WINDOW_S:
            return
        usual, self._window = sorted(self._window)[:-_STALLS], []
        frame_s = sum(usual) / len(usual)
        if self._searched:
            self._search(frame_s)
        elif self._before_rise_s is not None:
            self._judge_rise(frame_s, self._before_rise_s)
        else:
            self._watch(frame_s)

    def _is_late(self, frame_s: float) -> bool:
        fast = self.step < _STEPS_FOR_FAST_DISPLAYS
        return frame_s > _LATE * (self._period_s if fast else max(self._period_s, _SMOOTH_S))

    def _watch(self, frame_s: float) -> None:
        is_news = frame_s > _CHANGED * self._put_up_with_s or self._now_s >= self._search_due_s
        may_fall = is_news and self.step < len(STEPS) - 1
        self._late_windows = self._late_windows + 1 if may_fall and self._is_late(frame_s) else 0
        if self._late_windows >= _LATE_WINDOWS:
            self._late_windows = 0
            self._search(frame_s)
        elif self.step and not self._late_windows and self._now_s >= self._rise_due_s:
            self.step, self._before_rise_s = self.step - 1, frame_s

    def _search(self, frame_s: float) -> None:
        """Down until the rate holds or the steps end, and then back to the best step that is as fast."""
        searched = self._searched
        searched[self.step] = frame_s
        if self._is_late(frame_s) and self.step < len(STEPS) - 1:
            self.step += 1
            return
        shortest_s = min(searched.values())
        self.step = min(step for step, length_s in searched.items() if length_s <= _GAIN * shortest_s)
        self._put_up_with_s = searched[self.step] if self._is_late(searched[self.step]) else 0.0
        self._search_due_s = self._now_s + self._search_wait_s
        if self.step == min(searched):  # it was in vain
            self._search_wait_s *= 2
        self._searched = {}
        self._wait_to_rise()

    def _judge_rise(self, frame_s: float, before_s: float) -> None:
        self._before_rise_s, self._rose_s = None, self._now_s
        if frame_s > _SAME * before_s and self._is_late(frame_s):
            self.step += 1
            self._wait_to_rise()
        else:
            self._rise_due_s = self._now_s + _RISE_AGAIN_S

    def _wait_to_rise(self) -> None:
        """Twice as long after each rise that did not last, so that the picture does not pump."""
        if self._rose_s is not None:
            lasted = self._now_s - self._rose_s > max(_LASTING_S, self._rise_wait_s)
            self._rise_wait_s = _RISE_AFTER_S if lasted else min(2 * self._rise_wait_s, _LONGEST_WAIT_S)
        self._rise_due_s, self._rose_s = self._now_s + self._rise_wait_s, None
