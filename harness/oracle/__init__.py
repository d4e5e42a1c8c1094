"""Oracles: each turns an input into expectations."""
