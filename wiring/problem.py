"""The one exception whose text is meant for the user."""


class Problem(Exception):
    """Names a cause and the next step, in one line. The command line prints it and stops."""
