"""Depth frames in; visitors in metres and gestures out."""
