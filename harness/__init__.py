"""Conform: does this algorithm give the same numbers in every language it was ported to?"""

__version__ = "0.3.0"
