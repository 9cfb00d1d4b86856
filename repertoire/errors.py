"""The one exception whose text is meant for the user."""


class Refusal(Exception):
    """Input that cannot be used. Names the cause and what to change, in one line."""
