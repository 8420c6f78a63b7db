"""The keys held in a window."""

from anywheel_hub.settings import Settings
from anywheel_hub.sources.forwarded import ForwardedSource
from anywheel_hub.sources.source import known_buttons
from anywheel_protocol import Sample


class Keyboard(ForwardedSource):
    kind = "keyboard"

    def configure(self, settings: Settings) -> None:
        super().configure(settings)
        self._buttons = settings.keyboard.keys.buttons()

    def _read(self, sample: Sample, now_ns: int) -> None:
        keys = [key.lower() for key in sample.keys]
        held = known_buttons([self._buttons[key] for key in keys if key in self._buttons], sample.held)
        self._hear(now_ns, sample.seq, {"keys": keys})
        self._aim(float(("right" in held) - ("left" in held)), float("up" in held), float("down" in held))
        self._press(held, sample.presses, acting=bool(held))
