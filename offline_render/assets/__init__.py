"""A scene's input files, read into numpy arrays."""
