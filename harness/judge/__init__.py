"""From an outcome to a verdict, by way of the one comparison. Everything here is pure."""
