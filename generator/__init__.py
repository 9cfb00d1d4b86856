"""Voices in; timed notes out."""
