"""The kinds of source that a program forwards, where the hub reads the others itself."""

from abc import ABC, abstractmethod

from anywheel_hub.sources.source import Source
from anywheel_protocol import Sample


class ForwardedSource(Source, ABC):
    """A source whose samples a program sends over ZeroMQ. They arrive in order."""

    def read(self, sample: Sample, now_ns: int) -> None:
        if self.samples == 0 or sample.seq < self.seq:
            if sample.seq <= 1:
                self._presses.restart()
            else:
                self._presses.rebase()
        self._read(sample, now_ns)

    @abstractmethod
    def _read(self, sample: Sample, now_ns: int) -> None:
        """Applies one sample, by calling `_hear`, `_aim` and `_press`."""
