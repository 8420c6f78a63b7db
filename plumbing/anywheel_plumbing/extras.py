"""The optional parts of an installation."""

import sys
from importlib.util import find_spec

from anywheel_plumbing.errors import UserError
from anywheel_plumbing.phrases import say


def require_extra(extra: str, *packages: str) -> None:
    missing = " ".join(name for name in packages if not find_spec(name.replace("-", "_")))
    if missing:
        raise UserError(say("error.no_extra", extra=extra, executable=sys.executable, missing=missing))
