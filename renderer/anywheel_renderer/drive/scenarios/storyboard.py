"""Runs a scenario's elements: when each starts, what it does, and when it is over."""

from collections import deque
from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal

from anywheel_renderer.drive.scenarios.model import Condition, Element, Steps, Wait, When

if TYPE_CHECKING:
    from anywheel_renderer.drive.scenarios.run import Run

State = Literal["standby", "running", "complete"]
Transition = Literal["start", "end", "stop", "skip"]
_DONE = object()
_ROUNDING_S = 1e-9


class _Watch:
    """Gives a condition its edge and its delay. The first look at a trigger finds no edge."""

    def __init__(self, condition: Condition) -> None:
        self._condition, self._met = condition, False
        self._held: bool | None = None
        self._changes: deque[tuple[float, bool]] = deque()

    def met(self, run: "Run") -> bool:
        condition, before = self._condition, self._held
        self._held = now = bool(condition.trigger.holds(run))
        if condition.edge != "none":
            now = before == (not now) and condition.edge != ("falling" if now else "rising")
        if now != (self._changes[-1][1] if self._changes else self._met):
            self._changes.append((run.time_s + condition.delay_s, now))
        if self._changes and self._changes[0][0] <= run.time_s + _ROUNDING_S:
            self._met = self._changes.popleft()[1]
        return self._met


class _Watches:
    def __init__(self, when: When) -> None:
        self._groups = [[_Watch(condition) for condition in group] for group in when]

    def met(self, run: "Run") -> bool:
        """Every condition is looked at, so that none misses an edge."""
        met = [[watch.met(run) for watch in group] for group in self._groups]
        return any(map(all, met))


class Progress:
    """How far one element has come."""

    state: State
    runs: int
    _start: _Watches
    _stop: _Watches

    def __init__(self, element: Element, run: "Run", parent: "Progress | None" = None) -> None:
        self.element, self._run, self.parent = element, run, parent
        self.children = [Progress(child, run, self) for child in element.children]
        self.transitions: deque[tuple[int, Transition]] = deque(maxlen=8)
        """The last few, each with its step."""
        self._actions: Steps | None = None
        self._stand_by()

    def just(self, transition: Transition) -> bool:
        """True for one step, so that every trigger sees it, whichever is looked at first."""
        return (self._run.steps - 1, transition) in self.transitions

    def all(self) -> Iterator["Progress"]:
        """It, and everything in it."""
        yield self
        for child in self.children:
            yield from child.all()

    def step(self) -> None:
        run, element = self._run, self.element
        if self.state == "complete":
            return
        if element.stop and self._stop.met(run):
            self.stop()
            return
        if self.state == "standby" and not (self._start.met(run) and self._begin()):
            return
        if self._actions and next(self._actions, _DONE) is _DONE:
            self._actions = None
        for child in self.children:
            child.step()
        outlasts_children = self.parent is None and element.stop
        if not (self._actions or outlasts_children) and all(it.state == "complete" for it in self.children):
            self.state = "standby" if self.runs < element.times else "complete"
            self._note("end")

    def stop(self) -> None:
        if self.state != "complete":
            for child in self.children:
                child.stop()
            self._actions = None  # which closes its generators
            self.state = "complete"
            self._note("stop")

    def _stand_by(self) -> None:
        self.state, self.runs = "standby", 0
        self._start, self._stop = _Watches(self.element.start), _Watches(self.element.stop)
        for child in self.children:
            child._stand_by()

    def _begin(self) -> bool:
        priority = self.element.priority
        running = [it for it in self.parent.children if it.state == "running"] if self.parent else []
        if running and priority == "skip":
            self._note("skip")
            return False
        for sibling in running if priority == "override" else ():
            sibling.stop()
        for child in self.children if self.runs else ():
            child._stand_by()
        self.state, self._actions = "running", self._perform()
        self.runs += 1
        self._note("start")
        self._run.began(self)
        return True

    def _perform(self) -> Steps:
        run = self._run
        going: list[Steps] = []
        for action in (*self.element.actions, Wait()):
            if not isinstance(action, Wait):
                if (steps := action.perform(run)) and next(steps, _DONE) is not _DONE:
                    going.append(steps)
                continue
            seconds = action.seconds
            until_s = run.time_s + run.chance.uniform(seconds[0], seconds[-1]) if seconds else None
            while going if until_s is None else run.time_s < until_s - _ROUNDING_S:
                yield
                going = [steps for steps in going if next(steps, _DONE) is not _DONE]

    def _note(self, transition: Transition) -> None:
        self.transitions.append((self._run.steps, transition))
