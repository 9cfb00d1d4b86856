"""Text from a stranger's file, made fit to show."""


def plain(text: object) -> str:
    """Without the control characters that a terminal would obey."""
    return "".join(letter if letter.isprintable() else " " for letter in str(text))
