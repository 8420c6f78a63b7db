"""The optional parts of an installation."""

import sys
from importlib.util import find_spec

from anywheel_protocol.errors import UserError


def require_extra(extra: str, *packages: str) -> None:
    missing = " ".join(name for name in packages if not find_spec(name.replace("-", "_")))
    if missing:
        raise UserError(
            f'This needs the {extra} extra. Install it with: "{sys.executable}" -m pip install {missing}'
        )
