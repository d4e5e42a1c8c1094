"""The one comparison: it pairs the values of two answers, and says which differ. It is pure."""
