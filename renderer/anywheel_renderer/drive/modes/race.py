"""Race: a lobby in which the seats' holders get ready, the race, its podium, and a lobby again."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from anywheel_protocol import Reading, SeatState
from anywheel_renderer.drive.actor import Actor
from anywheel_renderer.drive.display import SEAT_COLOURS, Display
from anywheel_renderer.drive.mode import Mode
from anywheel_renderer.drive.racing.entrants import controller_of, rival_for
from anywheel_renderer.drive.racing.race import Race, Rules
from anywheel_renderer.drive.racing.state import Entrant
from anywheel_renderer.phrases import say
from anywheel_renderer.physics.controls import Controls

LOBBY_S = 15.0
"""How long the first player who is ready waits for the others."""
PODIUM_S = 12.0
AUTOPILOT_WAIT_S = 2.0
"""In the lobby, and on the podium."""
GONE_S = 15.0
"""A player who has used no pedal for this long has left the race to a rival."""

_IN_USE, _PRESSED = 0.05, 0.5
_SETTLE_S = 1.0  # between the last player's getting ready and the lights


class RaceMode(Mode):
    def set_up(self) -> None:
        drive = self.drive
        for colour in SEAT_COLOURS[: drive.spec.seats or 1]:
            drive.add_seat(colour=colour)
        self.race = Race(drive, Rules.of(drive.spec))
        self._players = [self._nobody(seat) for seat in range(len(drive.seated))]
        self._sources: list[str | None] = [None] * len(drive.seated)
        self._braking, self._driving_s = [True] * len(drive.seated), [0.0] * len(drive.seated)
        self._last_result: dict[str, object] | None = None
        self.restart()

    def restart(self) -> None:
        """Back to the lobby."""
        self.race.line_up([] if self.drive.spec.autopilot else self._players)
        self._ready: set[int] = set()
        self._closes_s = self.drive.time_s + AUTOPILOT_WAIT_S if self.drive.spec.autopilot else None

    def recover(self) -> None:
        self.race.put_back(0)

    def receive(self, reading: Reading, hub_info: Mapping[str, Any]) -> None:
        if self.drive.spec.autopilot:
            return
        for number, (_, seat) in enumerate(self.seats(reading)):
            if (
                max(seat.throttle, seat.brake) > _IN_USE
                or not reading.connected
                or self.race.phase != "racing"
            ):
                self._driving_s[number] = self.drive.time_s
            if self.race.phase == "lobby":
                self._follow_lobby(number, seat)
            elif self.race.phase == "racing" and self.drive.time_s > self._driving_s[number] + GONE_S:
                self._retire(number)
            elif seat.presses.get("reset"):
                self.race.put_back(number)
            self._braking[number] = seat.brake > _PRESSED

    def govern(self, actor: Actor, asked: Controls) -> Controls:
        return self.race.govern(actor, asked)

    def stepped(self) -> None:
        race, was = self.race, self.race.phase
        race.stepped()
        if race.phase == "lobby" and self._left_s() == 0.0:
            for seat, source in enumerate(self._sources):
                if source is None:
                    race.enter(rival_for(seat))
            race.start()
        elif race.phase == "podium" and was != "podium":
            self._last_result = race.stats()
        elif race.phase == "podium" and self._left_s() == 0.0:
            if self.drive.spec.autopilot:
                self.finished = True
            else:
                self.restart()

    def display(self) -> Display:
        return self.race.display(self._left_s())

    def stats(self) -> dict[str, object]:
        """Of the last race that was finished, or else of the one under way."""
        return {"race": self._last_result or self.race.stats()}

    def _left_s(self) -> float | None:
        if self.race.phase == "podium":
            return max((AUTOPILOT_WAIT_S if self.drive.spec.autopilot else PODIUM_S) - self.race.phase_s, 0.0)
        if self.race.phase == "lobby" and self._closes_s is not None:
            return max(self._closes_s - self.drive.time_s, 0.0)
        return None

    def _nobody(self, seat: int) -> Entrant:
        name = say("race.player", number=seat + 1)
        return Entrant(name, SEAT_COLOURS[seat], seat, beginner=self.drive.spec.beginner)

    def _retire(self, seat: int) -> None:
        if self._sources[seat] is not None:
            self.race.retire(seat)

    def _follow_lobby(self, number: int, seat: SeatState) -> None:
        """The throttle makes a player ready. Until then, the brake switches the beginner's level."""
        player = self._players[number]
        if seat.source != self._sources[number]:
            self._sources[number], player = seat.source, self._nobody(number)
            self._ready.discard(number)
        if seat.source is not None:
            player = replace(
                player, name=seat.name or player.name, kind=controller_of(seat), short_name=seat.short_name
            )
            if seat.brake > _PRESSED and not self._braking[number] and number not in self._ready:
                player = replace(player, beginner=not player.beginner)
            if seat.throttle > _PRESSED or seat.presses.get("action"):
                self._ready.add(number)
        self._players[number] = player
        self.race.enter(player)
        self.race.set_ready(number, number in self._ready)
        if not self._ready:
            self._closes_s = None
        else:
            wait_s = _SETTLE_S if len(self._ready) == len(self._players) else LOBBY_S
            self._closes_s = min(self._closes_s or float("inf"), self.drive.time_s + wait_s)
