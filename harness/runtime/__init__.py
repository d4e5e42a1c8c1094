"""From jobs to raw outcomes, in Docker or on the host."""
