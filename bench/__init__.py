"""`make bench`: Conform and glotter2 on the same programs, cases and images."""
