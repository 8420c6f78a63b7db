"""Decides what a race shows in each phase, over each pane and over the whole picture."""

from anywheel_protocol import Reading
from anywheel_renderer.drive.state import ActorState, DriveState
from anywheel_renderer.graphics.hud import Hud
from anywheel_renderer.phrases import say
from anywheel_renderer.scenes.drive.billboard import draw_call, draw_queue
from anywheel_renderer.scenes.drive.racing import standings, time_sheet
from anywheel_renderer.scenes.drive.racing.course_map import SIDE, CourseChart
from anywheel_renderer.scenes.drive.racing.lobby import draw_lobby
from anywheel_renderer.scenes.drive.racing.podium import draw_podium
from anywheel_renderer.shell.join_card import JoinCard
from anywheel_renderer.shell.overlay import MARGIN, draw_input_label, is_called


class RaceScreen:
    def __init__(self) -> None:
        self._chart: CourseChart | None = None

    def _draw_map(self, hud: Hud, x: float, y: float, state: DriveState, own: int | None = None) -> None:
        if state.display.course:
            self._chart = self._chart or CourseChart(state.display.course)
            self._chart.draw(hud, x, y, state, own)

    def draw_pane(self, hud: Hud, state: DriveState, car: ActorState, *, in_cockpit: bool) -> None:
        race, trial = state.display.race, state.display.time_trial
        own = race.of_seat(car.profile.seat or 0) if race else None
        if not (race and own) or race.phase == "lobby":
            return
        if not in_cockpit:
            self._draw_map(hud, MARGIN, hud.height - MARGIN - SIDE, state, own.actor)
        if trial:
            time_sheet.draw_split(hud, race, trial)
        else:
            standings.draw_place(
                hud, race, own, hud.width - MARGIN - 176, MARGIN, neighbours=len(state.seated) > 1
            )
            standings.draw_news(hud, race, own)
            if own.seconds is None:
                standings.draw_time_left(hud, race, hud.height - 90)
        standings.draw_lights(hud, race, 84 if len(state.seated) == 1 else 150)
        if own.seconds is None:
            standings.draw_trouble(hud, state.display.guide_of(own.actor))

    def draw_display(self, hud: Hud, state: DriveState, car: ActorState) -> None:
        """On the screen in the dashboard."""
        race, trial = state.display.race, state.display.time_trial
        if race and (own := race.of_seat(car.profile.seat or 0)):
            self._draw_map(hud, 12, hud.height - 10 - SIDE, state, own.actor)
            if trial:
                time_sheet.draw_clock(hud, race, trial, hud.width - 190, 86)
            else:
                standings.draw_place(hud, race, own, hud.width - 190, 86, neighbours=True)

    def draw_over(
        self, hud: Hud, state: DriveState, reading: Reading, code: JoinCard, *, shared: bool
    ) -> None:
        race, trial = state.display.race, state.display.time_trial
        if race is None:
            return
        alone, name = len(state.seated) == 1, state.world.name
        if trial:
            time_sheet.draw_clock(hud, race, trial, hud.width - MARGIN - 176, MARGIN)
            if race.phase in ("lobby", "podium"):
                time_sheet.draw_sheet(hud, race, trial)
                draw_input_label(hud, reading)
                code.draw(hud, hud.width - MARGIN - 176, 152, 176)
            if race.phase == "lobby" and is_called(reading.seat(0)):
                draw_call(hud, reading.seat(0), hud.width / 2, MARGIN + 52, 260)
            draw_queue(hud, reading, hud.height - (164 if race.phase in ("lobby", "podium") else 44))
        elif race.phase == "lobby":
            draw_lobby(hud, race, code, say.get(f"menu.option.world.{name}", name.partition(".")[0]))
        elif race.phase == "podium":
            draw_podium(hud, race)
        else:
            if shared or alone:
                standings.draw_tower(hud, race, MARGIN, MARGIN + 64 * alone, titled=shared)
            if shared:
                self._draw_map(hud, hud.width - MARGIN - SIDE, hud.height - MARGIN - SIDE, state)
                standings.draw_time_left(hud, race, hud.height - 34)
                standings.draw_lights(hud, race, 84)
