"""Carries a program's choices to the dashboard, and the host's requests back. No I/O, and no clock."""

from collections import deque

import msgspec

from anywheel_hub.commands import LAPSES_AFTER_NS, Call, Commands, Result
from anywheel_hub.refusals import Refusal
from anywheel_plumbing.typed_values import to_struct
from anywheel_protocol import HubError
from anywheel_protocol.offers import MAX_CHOICES, Choice, Offer, Request


class Offers:
    """The offer of one program at a time. It adds its commands to `commands`."""

    def __init__(self, commands: Commands) -> None:
        self._program: bytes | None = None
        self._heard_ns = 0
        self._offer = Offer()
        self._choices: dict[str, Choice] = {}
        self._requests: deque[Request] = deque(maxlen=MAX_CHOICES)
        commands.handlers |= {
            "offer": self._take_offer,
            "describe_choice": self._describe_choice,
            "choose": self._choose,
        }
        commands.info_fields["offer"] = self._describe

    def tick(self, now_ns: int) -> None:
        if self._program is not None and now_ns - self._heard_ns >= LAPSES_AFTER_NS:
            self._program, self._offer = None, Offer()
            self._choices.clear()
            self._requests.clear()

    def _take_offer(self, call: Call) -> Result:
        offer = to_struct(call.args, Offer)
        if self._program not in (None, call.program):
            raise HubError("Another program is offering its choices. The dashboard shows one at a time.")
        self._program, self._heard_ns, self._offer = call.program, call.now_ns, offer
        self._choices = {key: choice for key, choice in self._choices.items() if key in offer.chosen}
        requests = msgspec.to_builtins(list(self._requests))
        self._requests.clear()
        return {"requests": requests, "missing": [key for key in offer.chosen if key not in self._choices]}

    def _describe_choice(self, call: Call) -> Result:
        choice = to_struct(call.args, Choice)
        if call.program != self._program or choice.key not in self._offer.chosen:
            raise HubError(f"Give the command offer first, with {choice.key!r} in chosen.")
        self._choices[choice.key] = choice
        return {}

    def _choose(self, call: Call) -> Result:
        request = to_struct(call.args, Request)
        if request.option is None:
            offered = any(button.key == request.key for button in self._offer.buttons)
        else:
            choice = self._choices.get(request.key)
            offered = choice is not None and any(each.key == request.option for each in choice.options)
        if not offered:
            raise Refusal("not_offered", "That is not on offer now. `info` lists what is.")
        self._requests.append(request)
        return {}

    def _describe(self) -> Result | None:
        if self._program is None:
            return None
        choices = [self._choices[key] for key in self._offer.chosen if key in self._choices]
        return {**msgspec.to_builtins(self._offer), "choices": msgspec.to_builtins(choices)}
