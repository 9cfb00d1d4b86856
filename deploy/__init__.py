"""Files that the installer puts in place."""
