"""From what a program printed to a verdict. Everything here is pure."""
