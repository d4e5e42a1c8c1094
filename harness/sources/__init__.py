"""Sources give answers for inputs that have none stored: reference.py, a port, or the majority."""
