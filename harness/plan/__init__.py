"""Which jobs a call asks for."""
