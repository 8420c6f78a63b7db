"""A program that drives."""

from anywheel_hub.sources.forwarded import ForwardedSource
from anywheel_hub.sources.stick import Stick
from anywheel_protocol import Sample


class Script(ForwardedSource, Stick):
    kind = "script"

    def _read(self, sample: Sample, now_ns: int) -> None:
        self._read_stick(sample, now_ns)
