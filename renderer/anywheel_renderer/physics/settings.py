"""What the tables of a car file have in common."""

import msgspec


class Settings(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A table of a car file. A misspelt key is an error, never a silent default."""


def within(low: float, high: float) -> msgspec.Meta:
    return msgspec.Meta(ge=low, le=high)
