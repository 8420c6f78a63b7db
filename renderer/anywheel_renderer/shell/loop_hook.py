"""Hooks into a scene's loop, for what is neither rules nor picture: a recorder, a log, a scripted driver."""

from anywheel_renderer.shell.link import Link


class LoopHook:
    """The loop calls these methods in this order. Each does nothing until it is overridden."""

    finished = False
    """True ends the run, after the step under way."""
    paused = False
    """While it is True, the game gets no input and takes no steps, and the devices get no feedback."""

    def send(self, link: Link) -> None:
        """A frame begins: forward samples to the hub."""

    def heard(self, link: Link) -> None:
        """The game has received `link.reading`."""

    def stepped(self) -> None:
        """The game has taken a step."""

    def drawn(self) -> None:
        """The frame has gone to the screen or the headset, if there is one."""

    def stats(self) -> dict[str, object]:
        return {}

    def close(self) -> None:
        """The run is over, however it ended."""
