"""The web console: the only process that talks to browsers."""
