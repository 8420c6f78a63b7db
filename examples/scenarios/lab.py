"""A trigger, an action and a measure of a lab's own. A scenario names this file in `extensions`."""

import math

from anywheel.scenarios import Action, Trigger, measure


class Speeding(Trigger):
    by_kmh: float = 10

    def holds(self, run):
        return 3.6 * (run.participant.speed_mps - run.wanted_mps) > self.by_kmh


class Weave(Action):
    actor: str
    metres: float = 0.6
    seconds: float = 8

    def perform(self, run):
        actor, began_s = run.actor(self.actor), run.time_s
        middle_m = actor.offset_m
        while (share := (run.time_s - began_s) / self.seconds) < 1:
            actor.offset_m = middle_m + self.metres * math.sin(4 * math.pi * share)
            yield


@measure("Time within a second of the car ahead", "s", better="lower")
def tailgating(trial):
    return (trial["time_headway_s"] < 1).sum() / 60
