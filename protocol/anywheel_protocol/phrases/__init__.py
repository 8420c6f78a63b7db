"""The shared code's words, in the user's language."""

from pathlib import Path

from anywheel_protocol.language import Phrases

say = Phrases(Path(__file__).parent, language=None)
