"""Sees that nobody is stuck: puts cars back, keeps them untouchable for a moment, and helps beginners."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from anywheel_renderer.drive.actor import Actor
from anywheel_renderer.drive.laps import LapTimer
from anywheel_renderer.drive.racing.beginner import BeginnerHelp
from anywheel_renderer.drive.racing.state import Guide, Trouble
from anywheel_renderer.drive.racing.tracking import TRACK_HZ, TRACK_STEPS, Tracker
from anywheel_renderer.drive.racing.traffic_on_course import is_in_traffic
from anywheel_renderer.physics.controls import Controls
from anywheel_renderer.world.road import Pose

if TYPE_CHECKING:
    from anywheel_renderer.drive.drive import Drive

PATIENCE_S: dict[Trouble, float] = {
    "short cut": 0.7,
    "overturned": 1.0,
    "lost": 1.5,
    "wrong way": 1.5,
    "stuck": 2.5,
}
"""How long each trouble may last."""
UNTOUCHABLE_S = 3.0
PACK_M = 60.0
"""The shared camera cannot show a player who is further behind the leading one."""

_HEADWAY_M = 2.0  # a car that gets no further than this is stuck
_WARNING_S = 1.5  # a start from rest takes a while, so "stuck" is shown only after this long
_PRESSED = 0.25
_UPRIGHT, _BACKWARDS, _ALIGNED = 0.4, -0.1, 0.85  # cosines
_PARKED_S, _CREEP_MPS = 2.0, 0.7
_CLEAR_M = 5.5  # between the middles of two cars that cannot be inside each other
_ROLLING_SHARE, _ROLLING_MPS = 0.8, 20.0


class Charge:
    """A car that the marshal looks after."""

    def __init__(self, tracker: Tracker, *, beginner: bool) -> None:
        self.tracker, self.actor = tracker, tracker.actor
        self.help = BeginnerHelp(tracker) if beginner else None
        self.put_backs = 0
        self.lifted_m = 0.0
        """How far it has been carried forward as a straggler."""
        self.placements = self.actor.placements
        self.untouchable_until_s = -math.inf
        self.put_back_for: Trouble | None = None
        self.out_of_play = False
        self.forgive()

    def forgive(self) -> None:
        self._lasted_s = dict.fromkeys(PATIENCE_S, 0.0)
        self._mark, self.parked_s = self.actor.body.position(), 0.0

    def update(self) -> None:
        tracker, actor, asked = self.tracker, self.actor, self.actor.asked
        trying = asked.live and max(asked.throttle, asked.brake) > _PRESSED
        tidy = tracker.on_road and tracker.facing > _ALIGNED
        at_rest = abs(actor.speed_mps) < _CREEP_MPS
        self.parked_s = self.parked_s + 1 / TRACK_HZ if at_rest and not trying else 0.0
        if moved := math.dist(self._mark, actor.body.position()) > _HEADWAY_M:
            self._mark = actor.body.position()
        troubles: dict[Trouble, bool] = {
            "short cut": tracker.cut,
            "overturned": actor.body.chassis.axes[8] < _UPRIGHT,
            "lost": tracker.lost,
            "wrong way": tracker.facing < _BACKWARDS,
        }
        for trouble, holds in troubles.items():
            self._lasted_s[trouble] = self._lasted_s[trouble] + 1 / TRACK_HZ if holds else 0.0
        self._lasted_s["stuck"] = 0.0 if moved else self._lasted_s["stuck"] + (trying or not tidy) / TRACK_HZ

    @property
    def has_parked(self) -> bool:
        return self.parked_s > _PARKED_S

    @property
    def trouble(self) -> Trouble | None:
        lasting = (it for it, lasted_s in self._lasted_s.items() if lasted_s > _WARNING_S * (it == "stuck"))
        return next(lasting, None)

    @property
    def overdue(self) -> Trouble | None:
        return next((it for it, lasted_s in self._lasted_s.items() if lasted_s >= PATIENCE_S[it]), None)


class Marshal:
    """A mode forwards `govern` and `stepped` to it, and shows its `guides`."""

    def __init__(self, drive: "Drive", *, contact: bool = True) -> None:
        self._drive, self._contact = drive, contact and drive.spec.contact
        self.charges: dict[Actor, Charge] = {}

    def look_after(self, tracker: Tracker, *, beginner: bool = False) -> Charge:
        """From where the car now stands. It takes the place of any earlier tracker of that car."""
        charge = self.charges[tracker.actor] = Charge(tracker, beginner=beginner)
        self._drive.set_touchable(charge.actor, self._contact)
        return charge

    def release(self, actor: Actor) -> None:
        if self.charges.pop(actor, None):
            self._drive.set_touchable(actor, self._contact)

    def govern(self, actor: Actor, asked: Controls) -> Controls:
        charge = self.charges.get(actor)
        return charge.help.govern(asked) if charge and charge.help and not actor.on_autopilot else asked

    def stepped(self) -> None:
        for charge in self.charges.values():
            if charge.actor.placements != charge.placements:  # it sank, and was put on the nearest road
                self.put_back(charge.actor, "lost")
            elif self._drive.steps % TRACK_STEPS == 0:
                self._follow(charge)

    def put_back(self, actor: Actor, why: Trouble = "asked") -> None:
        charge = self.charges[actor]
        pose = charge.tracker.go_back()
        self._place(charge, pose, 0.0, why)
        actor.laps.put_back(pose.x, pose.y)

    def gather(self, players: Sequence[Actor], pack_m: float) -> None:
        """Bring up those that are further than this behind the leading one, unless they have parked."""
        charges = [self.charges[actor] for actor in players]
        leader = max(charges, key=lambda it: it.tracker.along_m, default=None)
        for charge in charges:
            if leader and not charge.parked_s and charge.tracker.behind_m(leader.tracker) > pack_m:
                from_m, actor = charge.tracker.along_m, charge.actor
                pose = charge.tracker.catch_up(leader.tracker)
                speed_mps = min(_ROLLING_SHARE * max(leader.actor.speed_mps, 0.0), _ROLLING_MPS)
                self._place(charge, pose, speed_mps, "left behind")
                charge.lifted_m += charge.tracker.along_m - from_m
                times, actor.laps = actor.laps.times, LapTimer(self._drive.world.route, pose.x, pose.y)
                actor.laps.times = times

    def shield(self, actor: Actor, seconds: float = UNTOUCHABLE_S) -> None:
        """It is untouchable for this long, and then until it is clear of other cars."""
        charge = self.charges[actor]
        charge.untouchable_until_s = max(charge.untouchable_until_s, self._drive.time_s + seconds)
        self._drive.set_touchable(actor, False)

    def take_out_of_play(self, actor: Actor) -> None:
        """It drives on, and other cars pass through it for good."""
        self.charges[actor].out_of_play = True
        self._drive.set_touchable(actor, False)

    def guides(self) -> tuple[Guide, ...]:
        if not self.charges:
            return ()
        return tuple(
            Guide(
                actor.id,
                None if actor.on_autopilot else it.tracker.arrow(),
                it.trouble or it.put_back_for,
                self._drive.time_s <= it.untouchable_until_s,
                it.help is not None,
            )
            for actor, it in self.charges.items()
        )

    def _follow(self, charge: Charge) -> None:
        actor = charge.actor
        charge.tracker.update()
        charge.update()
        if trouble := charge.overdue:
            self.put_back(actor, trouble)
        elif charge.help:
            charge.help.update()
        if self._drive.time_s > charge.untouchable_until_s:
            charge.put_back_for = None
            if self._contact and not (actor.body.touchable or charge.out_of_play):
                among_cars = any(it.body.touchable for it in actor.near(_CLEAR_M))
                self._drive.set_touchable(
                    actor, not (among_cars or is_in_traffic(self._drive, actor.body.position()))
                )

    def _place(self, charge: Charge, pose: Pose, speed_mps: float, why: Trouble) -> None:
        charge.actor.place(pose, speed_mps)
        charge.placements, charge.put_back_for = charge.actor.placements, why
        charge.put_backs += 1
        charge.forgive()
        if charge.help:
            charge.help.update()
        self.shield(charge.actor)
