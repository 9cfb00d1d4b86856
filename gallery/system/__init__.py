"""The installation as part of a Linux system: installer, doctor and FluidSynth service."""
