"""Why the hub did not carry out a command, in a form that the dashboard can put into the host's language."""

from anywheel_protocol import HubError


class Refusal(HubError):
    """A refused command.

    Programs get the English `text`. The dashboard fills its phrase `refusal_KEY` with the values.

    A value named `seat` is counted from 0, as in the protocol; the dashboard shows that seat's car.
    """

    def __init__(self, key: str, text: str, /, **values: str | float) -> None:
        super().__init__(text)
        self.key = key
        self.values = values
