"""The commands' words, in the user's language."""

from functools import cache
from pathlib import Path

from anywheel_protocol.language import Phrases, system_language


@cache
def _phrases() -> Phrases:
    return Phrases(Path(__file__).parent, system_language())


def say(key: str, /, **values: object) -> str:
    return _phrases()(key, **values)
