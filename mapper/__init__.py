"""Visitors and tokens in; voices out."""
