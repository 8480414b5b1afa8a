"""The one kind of error that is shown to the user without a traceback."""


class AriError(Exception):
    """Something the user can put right. The message names the cause and the cure."""
