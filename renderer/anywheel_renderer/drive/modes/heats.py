"""Heats: the hub calls visitors from its queue, they race once, and it is given their results."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from msgspec import structs

from anywheel_protocol import Reading, SeatState
from anywheel_protocol.messages import Round
from anywheel_protocol.round_messages import BEGINNER, CallRound, GiveResult, HoldRound, RoundCommand
from anywheel_renderer.drive.actor import Actor
from anywheel_renderer.drive.contests import contest_for
from anywheel_renderer.drive.display import SEAT_COLOURS, Display, Heat
from anywheel_renderer.drive.mode import Mode
from anywheel_renderer.drive.racing.entrants import controller_of
from anywheel_renderer.drive.racing.race import Race, Rules
from anywheel_renderer.drive.racing.state import Entrant, RaceState, Standing
from anywheel_renderer.physics.controls import Controls

PODIUM_S, FINAL_PODIUM_S = 8.0, 15.0
GONE_S = 15.0
"""A player who is silent, or uses no pedal, for this long has left the race to a rival."""
UNLUCKY_S = 5.0
"""One who loses this much of a race in that way, and does not finish, races again. That happens once."""
SWITCH_S = 1.0
"""The brake, held for this long during the call, switches the beginner's level. A fidget does not."""

_SMALLEST_GRID = 4
_PEDAL_IN_USE, _PEDAL_PRESSED = 0.05, 0.5


@dataclass
class _Player:
    source: str
    entrant: Entrant
    driving_s: float = 0.0
    """When in the race they were last heard, with a pedal in use."""
    lost_s: float = 0.0
    retired: bool = False
    result: GiveResult | None = None


class Heats(Mode):
    """Between heats, the rivals race on their own."""

    def set_up(self) -> None:
        drive, spec = self.drive, self.drive.spec
        for colour in SEAT_COLOURS[: spec.seats or 1]:
            drive.add_seat(colour=colour)
        self._rivals = max(_SMALLEST_GRID - len(drive.seated), 0) if spec.rivals is None else spec.rivals
        self.race = Race(drive, replace(Rules.of(spec), laps=spec.race or 1))
        self._contest = contest_for(drive, self.race.rules.laps)
        self._round: Round | None = None
        self._last_round = 0
        self._players: dict[int, _Player] = {}
        self._sources: list[str | None] = [None] * len(drive.seated)
        self._beginners: dict[str | None, bool] = {}
        self._braking_s = [0.0] * len(drive.seated)
        self._excused: set[str] = set()
        self._received_s = 0.0
        self._last_result: dict[str, object] | None = None
        self._heats = 0
        self._start()

    def restart(self) -> None:
        """Start the heat again, unless somebody has finished or left it."""
        if not any(player.result or player.retired for player in self._players.values()):
            self._start()

    def recover(self) -> None:
        self.race.put_back(0)

    def receive(self, reading: Reading, hub_info: Mapping[str, Any]) -> None:
        passed_s, self._received_s = self.drive.time_s - self._received_s, self.drive.time_s
        seats, told = [seat for _, seat in self.seats(reading)], reading.round
        self._follow_names(hub_info)
        if self._round is None:
            self._follow_call(seats, passed_s)
            if told and told.held and told.number > self._last_round:
                self._begin_heat(told, seats)
        elif self.race.phase == "racing":
            for number, player in self._players.items():
                self._follow_player(player, seats[number], passed_s)
        elif self.race.phase == "podium" and self._podium_left_s() == 0.0 and self._is_heard(reading):
            self._last_round, self._round, self._players = self._round.number, None, {}
            self._start()

    def hub_commands(self) -> list[RoundCommand]:
        seats, race = len(self.drive.seated), self.race
        if self._round is None:
            return [CallRound(self._contest, self._last_round, seats)]
        playing = {seat: it.source for seat, it in self._players.items() if it.result or not it.retired}
        go_in_s = max(race.rules.lights_s - race.phase_s, 0.0) if race.phase == "lights" else None
        players = [playing.get(seat) for seat in range(seats)]
        hold = HoldRound(self._contest, self._round.number, players, self._round.final, go_in_s)
        return [hold, *(player.result for player in self._players.values() if player.result)]

    def govern(self, actor: Actor, asked: Controls) -> Controls:
        return self.race.govern(actor, asked)

    def stepped(self) -> None:
        race, was = self.race, self.race.phase
        race.stepped()
        if race.phase == "podium" and self._round is None:
            self._start()
        elif race.phase == "podium" and was != "podium":
            self._heats, self._last_result = self._heats + 1, race.stats()
            for player in self._players.values():
                self._conclude(player)

    def display(self) -> Display:
        if self._round is None:
            beginners = tuple(self._is_beginner(source) for source in self._sources)
            call = Heat(calling=True, beginners=beginners)
            return Display(undisturbed=True, course=self.race.course.map, heat=call)
        left_s = self._podium_left_s() if self.race.phase == "podium" else None
        display, heat = self.race.display(left_s), Heat(final=self._round.final)
        race = self._renamed(display.race) if display.race else None
        return structs.replace(display, race=race, undisturbed=True, heat=heat)

    def stats(self) -> dict[str, object]:
        """`race` is the last heat that was finished."""
        return {"heats": self._heats, "race": self._last_result or self.race.stats()}

    @property
    def _is_final(self) -> bool:
        return self._round is not None and self._round.final

    def _start(self) -> None:
        """No rival races in a final, so that its winner is the champion."""
        race = self.race
        race.rules = replace(race.rules, rivals=0 if self._is_final else self._rivals)
        self._players = {seat: _Player(it.source, it.entrant) for seat, it in self._players.items()}
        race.line_up([player.entrant for player in self._players.values()])
        for seat in range(len(self.drive.seated)):
            if self._is_final and seat not in self._players:
                race.retire(seat)
        race.start()

    def _is_beginner(self, source: str | None) -> bool:
        return self._beginners.get(source, self.drive.spec.beginner)

    def _follow_names(self, hub_info: Mapping[str, Any]) -> None:
        """The host may remove a rude name in the middle of a race."""
        names = {source["source"]: source["name"] for source in hub_info.get("sources", ())}
        for player in self._players.values():
            if (name := names.get(player.source)) and name != player.entrant.name:
                player.entrant = structs.replace(player.entrant, name=name)

    def _renamed(self, race: RaceState) -> RaceState:
        entrants: dict[int | None, Entrant] = {seat: it.entrant for seat, it in self._players.items()}
        standings = (
            structs.replace(it, entrant=entrants.get(it.entrant.seat, it.entrant)) for it in race.standings
        )
        return structs.replace(race, standings=tuple(standings))

    def _follow_call(self, seats: list[SeatState], passed_s: float) -> None:
        self._sources = [seat.source for seat in seats]
        for number, seat in enumerate(seats):
            before_s = self._braking_s[number]
            self._braking_s[number] = before_s + passed_s if seat.brake > _PEDAL_PRESSED else 0.0
            if before_s < SWITCH_S <= self._braking_s[number]:
                self._beginners[seat.source] = not self._is_beginner(seat.source)

    def _begin_heat(self, told: Round, seats: list[SeatState]) -> None:
        for number, seat in enumerate(seats):
            if seat.source and not seat.called:
                kind, beginner = controller_of(seat), self._is_beginner(seat.source)
                entrant = Entrant(
                    seat.name, SEAT_COLOURS[number], number, "", kind, beginner, seat.short_name
                )
                self._players[number] = _Player(seat.source, entrant)
                if seat.kind != "phone":  # somebody else has it next
                    self._beginners.pop(seat.source, None)
        if self._players:
            self._round = told
            self._start()
        else:
            self._last_round = told.number

    def _follow_player(self, player: _Player, seat: SeatState, passed_s: float) -> None:
        race = self.race
        if player.result or player.retired:
            return
        if (seconds := self._standing(player).seconds) is not None:
            if race.time_s >= seconds:  # a penalty can still cost a place until then
                self._conclude(player)
            return
        is_there = seat.source == player.source and seat.status == "live"
        player.lost_s += 0.0 if is_there else passed_s
        if is_there and max(seat.throttle, seat.brake) > _PEDAL_IN_USE:
            player.driving_s = race.time_s
        if is_there and seat.presses.get("reset"):
            race.put_back(seat.seat)
        if race.time_s - player.driving_s >= GONE_S:
            player.lost_s = max(player.lost_s, GONE_S)
            race.retire(seat.seat)
            self._conclude(player)

    def _conclude(self, player: _Player) -> None:
        if player.result or player.retired or self._round is None:
            return
        standing = self._standing(player)
        player.retired = standing.seconds is None
        if player.retired and player.lost_s >= UNLUCKY_S and player.source not in self._excused:
            self._excused.add(player.source)
            return
        place = None if player.retired else standing.place
        cars = len(self._players if self._is_final else self.race.state().standings)
        marks = [BEGINNER] if player.entrant.beginner else []
        number = self._round.number
        player.result = GiveResult(player.source, self._contest, standing.seconds, number, place, cars, marks)

    def _standing(self, player: _Player) -> Standing:
        return next(it for it in self.race.state().standings if it.entrant.seat == player.entrant.seat)

    def _podium_left_s(self) -> float:
        return max((FINAL_PODIUM_S if self._is_final else PODIUM_S) - self.race.phase_s, 0.0)

    def _is_heard(self, reading: Reading) -> bool:
        """Whether the hub holds this round, and so has its results. The podium waits for that."""
        return bool(reading.round and self._round and reading.round.number == self._round.number)
