"""Notes as MIDI: to ports, to files, and in time with a clock."""
