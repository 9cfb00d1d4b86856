"""Whole pieces in a style, by the methods of Conklin (2003)."""
