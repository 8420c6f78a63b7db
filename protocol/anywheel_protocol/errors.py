"""The errors that the parts share."""


class UserError(Exception):
    """A mistake that the user can mend. Its text names the cause and the cure; the command exits with 2."""


class KeyRefused(UserError):
    """A hub on another machine wants a key, or another one. Waiting will not help."""


class HubError(Exception):
    """The hub refused a command, or did not answer it."""


class MessageError(Exception):
    """Bytes that are not a valid message of this version of the protocol."""
