"""The one kind of error that is shown to people."""


class HarkenError(Exception):
    """Something that the operator can mend. Its text names the cause and the cure, and is safe to log."""
