"""The starting points that `conform new` and `conform init` write. Neither overwrites a file."""
