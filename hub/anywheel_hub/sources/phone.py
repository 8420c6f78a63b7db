"""A paired phone. Its samples may be lost, repeated or reordered on the way."""

from anywheel_hub.settings import Settings
from anywheel_hub.sources.stick import Stick
from anywheel_protocol.phone_messages import PhoneSample

# Words that are spelt alike in English and Spanish, and that a host can call across a hall.
_SHORT_NAMES = (
    *("Panda", "Koala", "Puma", "Cobra", "Mango", "Kiwi", "Jaguar", "Llama", "Cactus", "Piano"),
    *("Robot", "Dingo", "Iguana", "Tango", "Radar", "Pizza", "Alpaca", "Banjo", "Coyote", "Delta"),
    *("Yoga", "Sushi", "Orca", "Lava", "Ninja", "Karate", "Taco", "Tornado", "Venus", "Papaya"),
    *("Safari", "Samba", "Polar", "Kayak", "Anaconda", "Chocolate", "Solar", "Salsa", "Atlas", "Bingo"),
)


def short_name(number: int) -> str:
    """Different for every number from 1."""
    repeat, index = divmod(number - 1, len(_SHORT_NAMES))
    return f"{_SHORT_NAMES[index]} {repeat + 1}" if repeat else _SHORT_NAMES[index]


class Phone(Stick):
    kind = "phone"

    _restarting = True

    def __init__(self, number: int, settings: Settings) -> None:
        super().__init__(f"phone:{number}", settings, short_name=short_name(number))
        self.number = number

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
        self.busy = sample.busy
        self._read_stick(sample, now_ns)
        return True
