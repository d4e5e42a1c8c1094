"""Errors, files, git and text: what every layer needs, and nothing about conformance."""
