"""Offers the table of choices on the hub's dashboard, from a thread, and collects what the host asks for."""

import threading
import zlib
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress

import msgspec

from anywheel_plumbing.language import LANGUAGES, Phrases
from anywheel_protocol import Address, Client, HubError, KeyRefused, offers
from anywheel_renderer.phrases import say
from anywheel_renderer.scenes.menu.choices import Choice, Value
from anywheel_renderer.shell import scene_catalogue

_EVERY_S = 0.25
_PATIENCE_S = 2.0  # an answer that comes later is lost, with the host's requests in it
_PHRASES = {language: say.in_language(language) for language in LANGUAGES}


def in_each_language(text: Callable[[Phrases], str]) -> offers.Words:
    return {language: text(phrases) for language, phrases in _PHRASES.items()}


def words(phrase: str) -> offers.Words:
    return in_each_language(lambda say: say(phrase))


def option_key(value: Value) -> str:
    """A file is known by a checksum, since its path may be long and is nobody else's business."""
    text = str(value).lower()
    is_plain = text.isascii() and len(text) < 32 and text.replace("-", "").isalnum()
    return text if is_plain else f"{zlib.crc32(ascii(value).encode()):08x}"


def describe(choice: Choice) -> offers.Choice:
    options = [
        offers.Option(option_key(value), {name: choice.label(value, it) for name, it in _PHRASES.items()})
        for value in choice.options
    ]
    return offers.Choice(
        choice.key, words(f"menu.group.{choice.group}"), in_each_language(choice.name), options
    )


class Dashboard:
    def __init__(self, address: Address) -> None:
        self.offered: tuple[offers.Offer, Sequence[Choice]] | None = None
        self.requests: deque[offers.Request] = deque()
        self._described: dict[str, tuple[Choice, int]] = {}
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._run, args=(address,), name="dashboard", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._done.set()
        self._thread.join()

    def _run(self, address: Address) -> None:
        with suppress(KeyRefused), Client(address) as client:  # the scene's own client reports it
            while not self._done.wait(_EVERY_S):
                with suppress(HubError):  # the hub has just gone, or shows another window's choices
                    if client.latest().connected and self.offered:
                        self._offer(client, *self.offered)

    def _offer(self, client: Client, offer: offers.Offer, choices: Sequence[Choice]) -> None:
        """Each choice goes in a message of its own, since the whole table would be over the hub's limit."""
        answer = client.command("offer", _PATIENCE_S, **msgspec.to_builtins(offer))
        self.requests.extend(msgspec.convert(answer["requests"], list[offers.Request]))
        titled = len(scene_catalogue.loaded)  # a scene's own title comes with its import
        for choice in choices:
            if choice.key in answer["missing"] or self._described.get(choice.key) != (choice, titled):
                client.command("describe_choice", _PATIENCE_S, **msgspec.to_builtins(describe(choice)))
                self._described[choice.key] = choice, titled
