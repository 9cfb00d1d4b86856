"""The recording format: an MCAP file with one zstd chunk for each frame."""
