"""The one error that the built-in model raises."""


class BuiltinError(Exception):
    """The model could not be fetched or started. The message is one sentence for the user."""
