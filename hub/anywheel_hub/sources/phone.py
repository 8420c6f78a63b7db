"""A paired phone. Its samples may be lost, repeated or reordered on the way."""

from anywheel_hub.sources.stick import Stick
from anywheel_protocol.phone_messages import PhoneSample


class Phone(Stick):
    kind = "phone"

    _restarting = True

    def greet(self) -> None:
        """The phone said hello, so its next sample restarts its `seq` and its press totals."""
        self._restarting = True

    def read(self, sample: PhoneSample, now_ns: int) -> bool:
        """False for a sample that is not newer than the last."""
        if self._restarting:
            self._restarting = False
            self._presses.restart()
            if self.samples or sample.seq > 1:
                self._presses.rebase()
        elif sample.seq <= self.seq:
            self.dropped += 1
            return False
        self._read_stick(sample, now_ns)
        return True
