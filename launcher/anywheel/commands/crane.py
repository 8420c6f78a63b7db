"""`anywheel crane`."""

from anywheel.commands import scene
from anywheel.launch import Launch, Run


@scene.command
def crane(launch: Launch) -> None:
    """Work a mobile tower crane, and stack crates with it."""

    def load() -> Run:
        from anywheel_renderer.scenes.crane.start import prepare

        return prepare(launch.shell)

    launch.run(load)
