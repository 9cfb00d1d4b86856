"""The room in the manner of a style: its melodies, rhythm, dynamics, harmony and form."""
