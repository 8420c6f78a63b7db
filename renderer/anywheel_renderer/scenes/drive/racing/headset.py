"""What a race tells a driver in a headset, who sees no HUD."""

from anywheel_renderer.drive.display import Card, Display
from anywheel_renderer.drive.racing.state import LIGHTS
from anywheel_renderer.phrases import say
from anywheel_renderer.phrases.clock_text import lap_time
from anywheel_renderer.scenes.drive.racing.standings import GO_S
from anywheel_renderer.scenes.drive.racing.words import ordinal


def race_card(display: Display, seat: int) -> Card | None:
    race = display.race
    if not (race and (own := race.of_seat(seat))):
        return None
    if race.phase == "lobby":
        return Card(say("race_hud.ready" if own.ready else "race_hud.press"))
    if race.phase == "lights":
        return Card(str(min(LIGHTS + 1 - race.lights, LIGHTS)), alarm=True)
    if own.seconds is not None:
        return Card(lap_time(own.seconds) if display.time_trial else ordinal(own.place))
    return Card(say("race_hud.go")) if race.time_s < GO_S else None
