"""Names why a port's values are wrong. A cause is claimed only if it explains every difference."""
