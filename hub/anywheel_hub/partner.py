"""What a partner adds to the seat that it shares."""

from anywheel_hub.mapping.controls import SWITCHES
from anywheel_hub.partner_rule import Part
from anywheel_hub.seat_output import SeatOutput
from anywheel_hub.sources.source import Source, known_buttons
from anywheel_protocol import SeatState
from anywheel_protocol.messages import MAX_CHANNELS, PartnerState

_BUTTONS: dict[Part, tuple[str, ...]] = {
    "steering": ("left", "right"),
    "pedals": ("up", "down"),
    "buttons": SWITCHES,
}


class Partner:
    """Of the holder's control and the partner's, the one that is pushed further counts.

    A partner that has been unplugged then never leaves a seat without pedals.
    """

    def __init__(self, source: Source, gives: tuple[Part, ...], output: SeatOutput) -> None:
        self.source, self.gives, self.output = source, gives, output
        self._buttons = {button for part in gives for button in _BUTTONS[part]}

    def take(self, holder: Source | None) -> None:
        """Call after each of the partner's samples. Its presses count only beside a live holder."""
        self.output.counted = self._buttons if holder and holder.live else ()
        self.output.take(self.source)

    def lend_use(self, holder: Source) -> None:
        """Somebody who presses the pedals is using the seat, though the wheel lies still."""
        source = self.source
        if self.gives and source.has_acted:
            holder.acting, holder.has_acted = holder.acting or source.acting, True
            holder.acted_ns = max(holder.acted_ns, source.acted_ns)
            holder.used_ns = max(holder.used_ns, source.used_ns)

    def add_to(self, state: SeatState, now_ns: int) -> None:
        source = self.source
        listed = PartnerState(source.id, source.kind, source.name, self.gives, source.live)
        state.partners = (*state.partners, listed)
        present = self.output.present(source, now_ns)
        if present is None or not source.live or state.status != "live":
            return
        shown, at_ns = present
        if "steering" in self.gives:
            state.steer = max(state.steer, shown.steer_at(at_ns), key=abs)
        if "pedals" in self.gives:
            state.throttle = max(state.throttle, shown.throttle.at(at_ns))
            state.brake = max(state.brake, shown.brake.at(at_ns))
        if held := [button for button in shown.held if button in self._buttons]:
            state.held = known_buttons(state.held, held)
        more = [(name, value) for name, value in shown.channels.items() if name not in state.channels]
        state.channels = state.channels | dict(more[: MAX_CHANNELS - len(state.channels)])
