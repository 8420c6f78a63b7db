"""The error that every part raises for a user's mistake."""


class UserError(Exception):
    """A mistake that the user can mend. Its text names the cause and the cure; the command exits with 2."""
