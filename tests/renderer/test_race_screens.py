"""What a race draws in each phase, judged by the colours on the screen and the words on the HUD."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from msgspec import structs

from anywheel_protocol import Reading
from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.graphics.hud import Hud
from anywheel_renderer.phrases import say
from anywheel_renderer.scenes.drive.racing.headset import race_card
from anywheel_renderer.scenes.drive.racing.screen import RaceScreen
from scripts.race_pictures import Session

NO_CODE = SimpleNamespace(draw=lambda *_: None)


def share_of(image, colour):
    return (np.abs(np.asarray(image).astype(int) - colour).max(axis=2) < 3).mean()


def test_the_lobby_shows_each_players_colour_and_then_the_lights_come_on(gpu):
    session = Session(gpu, (480, 270), world="sprint", seats=2, race=1, rivals=0)
    session.hold(0.0, 0.0)
    lobby = session.shot()
    assert min(share_of(lobby, colour) for colour in ((232, 72, 42), (47, 125, 225))) > 0.01
    session.hold(1.0, 1.0)
    session.until(lambda race: race.lights == 3)
    assert share_of(session.shot(), (255, 48, 36)) > 0.005 > share_of(lobby, (255, 48, 36))
    assert race_card(session.drive.state().display, 1).title == "1"


@pytest.mark.parametrize("language", ["en", "es"])
@pytest.mark.parametrize("phase", ["lobby", "racing", "podium"])
def test_no_words_overlap_or_leave_the_screen_with_a_full_grid_of_long_names(
    gpu, phase, language, monkeypatch
):
    monkeypatch.setattr(say, "texts", say.in_language(language).texts)
    state = Drive("sprint", seats=8, race=10, rivals=4, beginner=True).state()
    standings = tuple(
        structs.replace(
            it,
            entrant=structs.replace(it.entrant, name="W" * 24, kind=it.entrant.kind or "microbit"),
            lap=10,
            gap_s=111.11,
            seconds=611.11 if phase == "podium" else None,
        )
        for it in state.display.race.standings
    )
    race = structs.replace(
        state.display.race, phase=phase, phase_s=9, time_s=600, left_s=10, standings=standings
    )
    hud, boxes = Hud(gpu), []

    def text(x, y, words, size, ink=None, align="left", face="text"):
        width = hud.measure(words, size, face)
        left = x - width * {"left": 0, "centre": 0.5, "right": 1}[align]
        boxes.append((left, y - size / 3, left + width, y + size / 3, words))

    hud.text = text
    hud.begin((960, 720))
    shown = replace(state, display=structs.replace(state.display, race=race))
    RaceScreen().draw_over(hud, shown, Reading(), NO_CODE, shared=True)
    assert len(boxes) > 20
    if phase == "podium":  # all eight players, though rivals have the steps
        assert len([it for it in boxes if it[4].startswith("W") and it[1] > hud.height / 2]) == 3 + 8
    assert [it for it in boxes if it[0] < 0 or it[1] < 0 or it[2] > hud.width or it[3] > hud.height] == []
    pairs = [(a, b) for k, a in enumerate(boxes) for b in boxes[:k] if a[4] and b[4]]
    assert [
        (a[4], b[4]) for a, b in pairs if a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]
    ] == []
