"""From the files of a suite to frozen models."""
