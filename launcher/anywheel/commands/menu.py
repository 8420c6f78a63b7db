"""`anywheel menu`, which is also what plain `anywheel` does."""

from contextlib import closing

from anywheel.commands import scene
from anywheel.launch import Launch
from anywheel.local_hub import hub_seats
from anywheel.phrases import say
from anywheel_protocol import UserError
from anywheel_protocol.drive_spec import MAX_SEATS


@scene.command
def menu(launch: Launch) -> None:
    """Choose a game in the window. This is what plain `anywheel` does; it starts a hub too, if none runs."""
    from anywheel_renderer.scenes.menu.start import SceneLoop, remembered

    if launch.shell.fast:
        raise UserError(say("error.fast_menu"))
    setup, of_hub = remembered(), min(hub_seats(launch.shell.hub), MAX_SEATS)
    if of_hub > 1 and of_hub != setup.players:  # somebody has started a hub for an open day
        setup.show("game", "open-day")
        setup.show("players", of_hub)
    # Told now, the hub has the seats for the phones that it remembers from before a restart.
    with launch.hub([] if of_hub else [f"--seats={setup.players}"]) as wait_for_hub:
        wait_for_hub()
        with closing(SceneLoop(launch.shell, setup)) as scenes:
            scenes.open_with_menu()
