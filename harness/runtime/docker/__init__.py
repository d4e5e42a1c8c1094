"""The Docker runtime: the only code that imports the SDK."""
