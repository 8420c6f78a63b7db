"""The plumbing's words, in the user's language."""

from pathlib import Path

from anywheel_plumbing.language import Phrases

say = Phrases(Path(__file__).parent, language=None)
