"""A plug-in's own texts, which need no phrase file."""

from collections.abc import Mapping

from anywheel_plumbing.text import printable
from anywheel_renderer.phrases import say

Words = str | Mapping[str, str]
"""One text for everybody, or a text for each language, as in `{"en": "Gates", "es": "Puertas"}`."""


def translate(words: Words, language: str | None = None) -> str:
    """In the user's language. English stands in for a missing one, and else the first that is given."""
    if isinstance(words, Mapping):
        words = words.get(language or say.language) or words.get("en") or next(iter(words.values()), "")
    return printable(str(words))


def are_words(words: object) -> bool:
    texts = words.values() if isinstance(words, Mapping) else [words]
    return all(isinstance(text, str) for text in texts)
