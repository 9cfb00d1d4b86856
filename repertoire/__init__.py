"""Tunes in; a style out. Knows nothing of the room."""
