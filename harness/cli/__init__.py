"""The command line: thin callers, one module for each group of commands."""
