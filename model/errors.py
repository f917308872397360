"""The one error that is meant to be read by whoever ran the command."""


class InputError(ValueError):
    """A file, text or setting cannot be used. The message names the cause and the fix."""
