"""The errors of the hub's clients."""

from anywheel_plumbing.errors import UserError as UserError


class KeyRefused(UserError):
    """A hub on another machine wants a key, or another one. Waiting will not help."""


class HubError(Exception):
    """The hub refused a command, or did not answer it."""


class MessageError(Exception):
    """Bytes that are not a valid message of this version of the protocol."""
