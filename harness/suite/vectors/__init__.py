"""Reads vectors from tables, JSON, JSON Lines and YAML. Importing most of this is slow.

Each kind of file gives frames with a column of text for each field that is wanted. From there on,
all kinds are filtered, checked and made into batches by the same code.
"""
