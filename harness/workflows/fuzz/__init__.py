"""Checks ports on fresh data: drawing it, shrinking what fails, and keeping that as a case."""
