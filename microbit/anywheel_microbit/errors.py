"""The error that building, flashing and verifying raise."""


class MicrobitError(Exception):
    """Something that the user can mend. The caller has the words for `key`, in the user's language."""

    def __init__(self, key: str, **values: object) -> None:
        super().__init__(key, values)
        self.key, self.values = key, values
