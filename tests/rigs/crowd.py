"""An open day in simulated time: scripted visitors with phones, the hub's logic, and the real drive.

A visitor knows only what their phone and the screen show.
"""

import math
from collections import deque
from dataclasses import dataclass, field
from random import Random

import msgspec

from anywheel_protocol.reading import Follower
from anywheel_protocol.round_messages import COMMAND_NAMES
from anywheel_renderer.drive.display import Display
from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.physics.constants import STEP_HZ
from tests.rigs.bench import Bench

FRAME_S = 0.05
SCREEN_OFF_S = 30.0
_FRAMES_TO_A_LOOK = 4  # statuses, the renderer's commands, and the samples of a phone at rest
_FRAMES_TO_AN_INFO = 10


@dataclass
class Visitor:
    name: str
    arrives_s: float = 0.0
    answers_s: float = 2.0  # from seeing the call
    sleeps: bool = False  # the phone's screen turns off, and only the name on the big screen wakes it
    looks_away_s: float = 0.0  # from when the big screen first names them
    clumsy: bool = False  # swerves, brakes by mistake, reloads the page, and keeps a thumb on Go at the end
    leaves: str = ""  # "in the queue" or "in the race"
    again: bool = True

    def begin(self, seed):
        self.random = Random(f"{seed}:{self.name}")
        self.status = None
        self.awake = self.gone = self.has_reloaded = False
        self.touched_s = self.prompted_s = self.blunder_ends_s = 0.0
        self.named_s = self.blunder = None
        self.seen = deque([0.0] * (6 if self.clumsy else 3))  # the eye and the thumb are late
        self.results = {}  # by round, as the phone showed them

    def look(self, day):
        if self.status is None:
            self.awake, self.touched_s = True, day.time_s
            day.hello(self.name)
        if self.awake:
            status = day.status(self.name)
            if self.status is None or status.prompt not in (self.status.prompt, "missed"):
                self.prompted_s = day.time_s
            self.status = status
            if status.result:
                self.results.setdefault(status.result.round, status.result)
        self.gone |= self.leaves == "in the queue" and day.time_s > self.arrives_s + 5
        if self.name not in day.names_on_screen:
            self.named_s = self.named_s if self.looks_away_s else None
        elif self.named_s is None:
            self.named_s = day.time_s
        if self.named_s is not None and day.time_s > self.named_s + self.looks_away_s + self.answers_s:
            self.awake, self.touched_s, self.named_s, self.looks_away_s = True, day.time_s, None, 0.0
        elif self.sleeps and day.time_s > self.touched_s + SCREEN_OFF_S:
            self.awake = False

    def thumbs(self, day):
        """The fields of the next sample."""
        status, waited_s = self.status, day.time_s - self.prompted_s
        if status.prompt == "drive" and status.round and status.round.held:
            return self._drive(day)
        if status.prompt == "join" and self.clumsy and waited_s < 3:
            return {"y": 1}
        wants = status.prompt in ("start", "missed") or (
            status.prompt == "join" and (self.again or not self.results)
        )
        return {"y": 1} if wants and waited_s > self.answers_s + 4 * (status.prompt == "join") else {}

    def _drive(self, day):
        if (race := day.display.race) is None or race.phase != "racing":
            return {}
        car = day.drive.seated[self.status.seat]
        self.gone |= self.leaves == "in the race" and race.time_s > 5
        if self.clumsy and race.time_s > 10 and not self.has_reloaded:
            self.has_reloaded = True
            day.hello(self.name)
        pose, arrow = car.pose, next(it.arrow for it in day.display.guides if it.actor == car.id)
        bearing = math.atan2(arrow[1] - pose.y, arrow[0] - pose.x) if arrow else pose.yaw
        self.seen.append(-1.5 * math.remainder(bearing - pose.yaw, math.tau))
        if self.clumsy and day.time_s > self.blunder_ends_s + 6 and self.random.random() < FRAME_S / 4:
            self.blunder = self.random.choice([{"x": 1}, {"x": -1}, {"y": -1}, {"y": 0}])
            self.blunder_ends_s = day.time_s + 1.5
        steer = max(-1, min(1, self.seen.popleft() + self.random.gauss(0, 0.3 if self.clumsy else 0.1)))
        return {"x": steer, "y": 1} | (self.blunder if day.time_s < self.blunder_ends_s else {})


@dataclass
class Heat:
    final: bool
    called_s: float
    started_s: float
    names: list[str]
    ended_s: float = math.inf
    times: dict[str, float | None] = field(default_factory=dict)


class Day(Bench):
    def __init__(self, visitors, seed=1, **spec):
        super().__init__()
        self.visitors, self.heats = visitors, []
        for visitor in visitors:
            visitor.begin(seed)
        self.time_s = self._called_s = 0.0
        self._frames, self._spec = (
            0,
            {"world": "sprint", "seats": 4, "beginner": True, "strength": "easy"} | spec,
        )
        self.names_on_screen, self._info = set(), {}
        self.start_simulator()

    def start_simulator(self):
        self.drive, self._follower = Drive(mode="heats", **self._spec), Follower()
        self.display = self.drive.mode.display()

    def kill_simulator(self):
        self.drive, self.display, self.names_on_screen = None, Display(), set()

    def run_until(self, is_done, limit_s):
        while not is_done() and self.time_s < limit_s:
            self.frame()

    def final_is_over(self):
        return any(heat.final and heat.ended_s < math.inf for heat in self.heats)

    def frame(self):
        looks = self._frames % _FRAMES_TO_A_LOOK == 0
        for visitor in self.visitors:
            if looks and self.time_s >= visitor.arrives_s and not visitor.gone:
                visitor.look(self)
            if visitor.awake and not visitor.gone and (looks or visitor.status.prompt == "drive"):
                fields = visitor.thumbs(self)
                visitor.touched_s = self.time_s if fields else visitor.touched_s
                self.phone(visitor.name, **fields)
        self.run(FRAME_S, step_s=FRAME_S)
        self._frames += 1
        self.time_s = self._frames * FRAME_S
        if self.drive:
            self._run_simulator(looks)

    def advance_drive(self):
        for _ in range(round(FRAME_S * STEP_HZ)):
            self.drive.tick()

    def _run_simulator(self, looks):
        drive = self.drive
        self._follower.update(self.board.snapshot(self.now_ns), self.now_ns, self.now_ns)
        self.reading = reading = self._follower.read(self.now_ns)
        self._info = self.command("info").result if self._frames % _FRAMES_TO_AN_INFO == 0 else self._info
        drive.receive(reading, self._info)
        for command in drive.mode.hub_commands() if looks else ():
            reply = self.command(COMMAND_NAMES[type(command)], **msgspec.to_builtins(command))
            assert reply.ok, reply.error
        self.advance_drive()
        before, self.display = self.display.race, drive.mode.display()
        shown = (*reading.seats, *reading.queue[: len(reading.seats)])
        self.names_on_screen = {each.name for each in shown}
        self._note(before, self.display.race)

    def _note(self, before, race):
        players = (
            [it for it in (race or before).standings if not it.entrant.is_rival] if race or before else []
        )
        if race and not before:
            names = [it.entrant.name for it in players]
            self.heats.append(Heat(self.display.heat.final, self._called_s, self.time_s, names))
        elif before and not race:
            self.heats[-1].ended_s = self._called_s = self.time_s
            self.heats[-1].times = {it.entrant.name: it.seconds for it in players}


def faults_of(day):
    """What went against the promises of an open day that has had its final."""
    faults, starts = [], {visitor.name: [] for visitor in day.visitors}
    for heat in day.heats:
        for name in heat.names:
            starts[name].append(heat.started_s)
    first_second_s = min((times[1] for times in starts.values() if len(times) > 1), default=math.inf)
    for visitor in day.visitors:
        was_waiting = not visitor.leaves and visitor.arrives_s < first_second_s
        if was_waiting and min(starts[visitor.name], default=math.inf) > first_second_s:
            faults.append(f"Somebody raced twice before {visitor.name} had raced once.")
        shown = {result.seconds for result in visitor.results.values() if result.rank and result.place}
        times = {it for heat in day.heats if (it := heat.times.get(visitor.name))}
        if not visitor.leaves and not (visitor.results and shown == times):
            faults.append(f"{visitor.name} drove {times}, and the phone showed {shown}.")
    if not (day.final_is_over() and day.board.results.champion):
        faults.append("No final was won.")
    return faults
