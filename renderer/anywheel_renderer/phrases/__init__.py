"""The renderer's words, in the user's language."""

from functools import cache
from pathlib import Path

from anywheel_protocol.language import Phrases, system_language


@cache
def phrases() -> Phrases:
    return Phrases(Path(__file__).parent, system_language())


def say(key: str, /, **values: object) -> str:
    return phrases()(key, **values)


def wording(text: str) -> str:
    """The phrase with this key, or the text itself if it is no key."""
    return say(text) if text in phrases() else text
