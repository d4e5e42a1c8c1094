"""Ways to show results. All read the same verdicts."""
