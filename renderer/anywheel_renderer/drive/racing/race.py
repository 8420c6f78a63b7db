"""A race, which a mode can start, follow and start again within one drive."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING, Self

from anywheel_protocol.drive_spec import DriveSpec, Strength
from anywheel_renderer.drive.actor import Actor
from anywheel_renderer.drive.controllers import Script, Seat
from anywheel_renderer.drive.display import Display
from anywheel_renderer.drive.laps import LapTimer
from anywheel_renderer.drive.racing.course import Course
from anywheel_renderer.drive.racing.entrants import fill_grid, rival_count
from anywheel_renderer.drive.racing.field import Field
from anywheel_renderer.drive.racing.marshal import PACK_M, Marshal
from anywheel_renderer.drive.racing.racing_line import RacingLine
from anywheel_renderer.drive.racing.rival import Rival
from anywheel_renderer.drive.racing.state import LIGHTS, Entrant, RacePhase, RaceState, Standing
from anywheel_renderer.drive.racing.timing import Runner, Timing
from anywheel_renderer.drive.racing.tracking import TRACK_STEPS, Progress
from anywheel_renderer.physics.constants import STEP_HZ
from anywheel_renderer.physics.controls import PARKED, Controls
from anywheel_renderer.physics.spec import load_car
from anywheel_renderer.world.world import World

if TYPE_CHECKING:
    from anywheel_renderer.drive.drive import Drive

USUAL_LAPS = 3

_LEAST_GRACE_S, _GRACE_SHARE = 30.0, 0.75  # of the winner's time
_RIVALS_GRACE_S = 6.0  # once no player is left racing
_PODIUM_PLACES, _PODIUM_GRACE_S = 3, 15.0  # they get longer while a step of the podium is empty
_SLOWEST_MPS, _SPARE_S = 5.0, 30.0  # a race that nobody finishes ends when a car this slow would have
_WAITS_FROM_M, _WAITS_FULLY_M, _WAITING_SHARE = 40.0, 200.0, 0.3
_COOLING_EFFORT = 0.6


@dataclass(frozen=True)
class Rules:
    laps: int = USUAL_LAPS
    rivals: int = 0
    """Beside the seats' cars."""
    strength: Strength = "medium"
    contact: bool = True
    pack_m: float | None = None
    """A player who is further behind the leading one is brought up, and pays for the distance in time."""
    grace_s: float | None = None
    """How long the others have after the winner. By default it depends on the winner's time."""
    limit_s: float | None = None
    """The race ends this long after the start, come what may. By default it depends on the distance."""
    lights_s: float = LIGHTS + 0.5

    @classmethod
    def of(cls, spec: DriveSpec) -> Self:
        pack_m = PACK_M if spec.shares_camera else None
        return cls(spec.race or USUAL_LAPS, rival_count(spec), spec.strength, spec.contact, pack_m)


def course_in(world: World, place: str | None = None) -> Course:
    """The world's own lap, or else one that is found in its streets, near that place."""
    if world.timed:
        world.station_of(place)  # a place that does not exist is a mistake, though races start at the line
        return Course.lap_of(world)
    from anywheel_renderer.drive.racing.street_circuit import find_course  # networkx is slow to import

    return find_course(world, place)


class Race:
    """A mode adds the seats' cars, calls `line_up` and `start`, and forwards `govern` and `stepped`."""

    def __init__(self, drive: "Drive", rules: Rules) -> None:
        """The rules may be replaced before a `line_up`."""
        self._drive, self.rules = drive, rules
        self.course = course_in(drive.world, drive.spec.at)
        self.line = RacingLine(self.course)
        self._rivals: list[Actor] = []
        self._number = 0

    @property
    def phase_s(self) -> float:
        return (self._drive.steps - self._phase_step) / STEP_HZ

    def line_up(self, entrants: Sequence[Entrant] = ()) -> None:
        """Open a lobby on a new grid, whatever was going on. Seats that are not named get rivals."""
        drive, rules = self._drive, self.rules
        grid = fill_grid(entrants, len(drive.seated), rules.rivals)
        self._number += 1
        self._random = Random(f"{drive.spec.seed}:{self._number}")
        self.laps = rules.laps if self.course.road.closed else 1
        self.marshal = Marshal(drive, contact=rules.contact)
        self._field = Field(drive, self.course, self.marshal)
        while len(self._rivals) > rules.rivals:
            drive.remove(self._rivals.pop())
        for entrant in grid[len(self._rivals) : rules.rivals]:
            waiting, pose = Script(lambda _: PARKED), self.course.pose(0.0)
            self._rivals.append(drive.add(waiting, pose, name=entrant.name, colour=entrant.colour))
        drive.reset_cones()
        self._slots = self.course.grid(len(grid))
        self._runners = [self._put_on_grid(entrant, slot) for slot, entrant in enumerate(grid)]
        self._timing = Timing(self._runners, self.course.lap_m, self.laps)
        self.time_s = 0.0
        self._ends_s: float | None = None
        self._begin("lobby")

    def enter(self, entrant: Entrant) -> None:
        """In the lobby, change who has a seat, or their car or level."""
        slot = self._runners.index(before := self._of_seat(entrant.seat))
        if self.phase == "lobby" and entrant != before.entrant:
            self.marshal.release(before.progress.actor)
            self._runners[slot] = self._put_on_grid(entrant, slot)
            self._runners[slot].ready |= before.ready and not before.entrant.is_rival
            self._timing = Timing(self._runners, self.course.lap_m, self.laps)

    def set_ready(self, seat: int, ready: bool = True) -> None:
        self._of_seat(seat).ready = ready

    def start(self) -> None:
        """Close the lobby, and begin the lights."""
        if self.phase == "lobby":
            self._begin("lights")

    def retire(self, seat: int) -> None:
        """A player has gone. Unless they had finished, a rival drives their car on, for no time."""
        runner = self._of_seat(seat)
        if runner.seconds is None and not runner.retired:
            runner.retired = True
            self._hand_to_rival(runner)

    def put_back(self, seat: int) -> None:
        """At a player's own wish."""
        actor = self._drive.seated[seat]
        if self.phase == "racing" and not actor.on_autopilot:
            self.marshal.put_back(actor)

    def govern(self, actor: Actor, asked: Controls) -> Controls:
        return PARKED if self.phase in ("lobby", "lights") else self.marshal.govern(actor, asked)

    def stepped(self) -> None:
        due = self._drive.steps % TRACK_STEPS == 0
        if self.phase in ("racing", "podium"):
            self.marshal.stepped()
            self._field.stepped()
        if self.phase == "racing":
            self.time_s = self.phase_s
            if due:
                self._follow()
        elif self.phase == "lights" and due and self.phase_s >= self.rules.lights_s:
            self._begin("racing")

    def state(self, left_s: float | None = None) -> RaceState:
        """`left_s` is the mode's own countdown, in the lobby or on the podium."""
        if self.phase == "racing" and self._ends_s is not None:
            left_s = max(self._ends_s - self.time_s, 0.0)
        share = self.phase_s / self.rules.lights_s if self.phase == "lights" else 0.0
        lights = min(round(share * (LIGHTS + 0.5)), LIGHTS)
        standings = self._results if self.phase == "podium" else self._standings()
        return RaceState(
            self._number, self.phase, self.phase_s, self.laps, standings, lights, self.time_s, left_s
        )

    def display(self, left_s: float | None = None) -> Display:
        return Display(race=self.state(left_s), course=self.course.map, guides=self.marshal.guides())

    def stats(self) -> dict[str, object]:
        """What `--stats` has under `race`."""
        runners = {it.progress.actor.id: it for it in self._runners}
        results = [
            {
                "name": it.entrant.name,
                "place": it.place,
                "seconds": it.seconds and round(it.seconds, 3),
                "lap_times_s": [round(seconds, 3) for seconds in it.lap_times_s],
                "seat": it.entrant.seat,
                "kind": it.entrant.kind,
                "car": runners[it.actor].progress.actor.profile.car.name,
                "beginner": it.entrant.beginner,
                "put_backs": runners[it.actor].charge.put_backs,
                "penalty_s": round(it.penalty_s, 3),
            }
            for it in self.state().standings
        ]
        return {
            "laps": self.laps,
            "lap_m": round(self.course.lap_m, 1),
            "finished": self.phase == "podium",
            "lead_changes": self._timing.lead_changes,
            "results": results,
        }

    def _begin(self, phase: RacePhase) -> None:
        self.phase, self._phase_step = phase, self._drive.steps

    def _of_seat(self, seat: int | None) -> Runner:
        return next(it for it in self._runners if it.entrant.seat == seat)

    def _put_on_grid(self, entrant: Entrant, slot: int) -> Runner:
        drive, seat, (along_m, offset_m) = self._drive, entrant.seat, self._slots[slot]
        if seat is None:
            actor = self._rivals[slot]
        else:
            car = load_car(entrant.car) if entrant.car else drive.car_of(seat)
            actor = drive.change_car(drive.seated[seat], car, entrant.colour)
        actor.place(pose := self.course.pose(along_m, offset_m))
        actor.laps = LapTimer(drive.world.route, pose.x, pose.y)
        progress = Progress(actor, self.line, along_m)
        progress.update()
        runner = Runner(entrant, progress, self.marshal.look_after(progress, beginner=entrant.beginner))
        if seat is None or entrant.is_rival:
            runner.ready = True
            self._hand_to_rival(runner)
        else:
            actor.hand_to(Seat(seat))
        return runner

    def _hand_to_rival(self, runner: Runner, effort: float = 1.0) -> None:
        actor = runner.progress.actor
        if not isinstance(rival := actor.controller, Rival) or rival.progress is not runner.progress:
            rival = Rival(runner.progress, self.rules.strength, self._random, self._field.seen_from)
            actor.hand_to(rival)
        rival.effort = effort

    def _follow(self) -> None:
        players = [it for it in self._runners if not it.entrant.is_rival]
        racing = [it for it in players if it.seconds is None and not it.retired]
        if self.rules.pack_m:
            self.marshal.gather([it.progress.actor for it in racing], self.rules.pack_m)
        self._timing.update(self.time_s)
        for runner in self._runners:
            if runner.seconds is not None or runner.retired:
                self._cool_down(runner)
            elif runner.entrant.is_rival and self.rules.strength != "hard":
                self._hand_to_rival(runner, self._effort(runner, racing))
            if runner.charge.has_parked:  # it must block nobody, and nothing may block a rival
                self.marshal.shield(runner.progress.actor, 1.0)
        if self._is_over(players, racing):
            self._results = self._standings()
            self._begin("podium")
            for runner in self._runners:
                self._cool_down(runner)

    def _is_over(self, players: list[Runner], racing: list[Runner]) -> bool:
        """It also sets the countdown for those who are still out."""
        limit_s = self.rules.limit_s or self.laps * self.course.lap_m / _SLOWEST_MPS + _SPARE_S
        times_s = [it.seconds for it in self._timing.order if it.seconds is not None]
        if times_s and self._ends_s is None:
            self._ends_s = self.time_s + (
                self.rules.grace_s or max(_LEAST_GRACE_S, _GRACE_SHARE * times_s[0])
            )
        if players and not racing:
            wait_s = _PODIUM_GRACE_S if 0 < len(times_s) < _PODIUM_PLACES else _RIVALS_GRACE_S
            self._ends_s = min(self._ends_s or limit_s, self.time_s + wait_s)
        all_home = all(it.seconds is not None or it.retired for it in self._runners)
        return all_home or self.time_s >= min(self._ends_s or limit_s, limit_s)

    def _effort(self, rival: Runner, players: list[Runner]) -> float:
        """A rival that is far ahead of every player eases off, so that they have someone to race."""
        lead_m = min((rival.progress.along_m - it.progress.along_m for it in players), default=0.0)
        far = min(max((lead_m - _WAITS_FROM_M) / (_WAITS_FULLY_M - _WAITS_FROM_M), 0.0), 1.0)
        return 1.0 - _WAITING_SHARE * far

    def _cool_down(self, runner: Runner) -> None:
        """It drives on gently, in nobody's way."""
        self._hand_to_rival(runner, _COOLING_EFFORT)
        self.marshal.take_out_of_play(runner.progress.actor)

    def _standings(self) -> tuple[Standing, ...]:
        return tuple(self._standing(runner, place) for place, runner in enumerate(self._timing.order, 1))

    def _standing(self, runner: Runner, place: int) -> Standing:
        along_m, done, gates = runner.progress.along_m, len(runner.laps_done_s), self.course.map.gates
        passed = bisect_right(gates, along_m - done * self.course.lap_m, key=lambda gate: gate.along_m)
        return Standing(
            runner.progress.actor.id,
            runner.entrant,
            place,
            runner.ready,
            min(done + 1, self.laps),
            along_m,
            self._timing.gap_s(runner, self.time_s),
            passed % len(gates),
            runner.lap_times_s,
            runner.seconds,
            runner.penalty_s,
        )
