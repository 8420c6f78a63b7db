"""The renderer's words, in the user's language."""

from pathlib import Path

from anywheel_plumbing.language import Phrases

say = Phrases(Path(__file__).parent, language=None)


def wording(text: str) -> str:
    """The phrase with this key, or the text itself if it is no key."""
    return say.get(text, text)
