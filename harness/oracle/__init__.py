"""What a problem's reference.py makes possible: expected values, audits, diagnosis and fuzzing."""
