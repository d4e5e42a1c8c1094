"""Writes the results. A history has a row for each record."""

import csv
import struct
from pathlib import Path


def write_summary(path: str, history: list[list[float]], steps_per_record: int) -> None:
    with Path(path).open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["step", "mean", "tip"])
        for number, row in enumerate(history, 1):
            mean = sum(row) / len(row)
            table.writerow([number * steps_per_record, f"{mean:.4f}", f"{row[-1]:.4f}"])


def write_npy(path: str, history: list[list[float]]) -> None:
    shape = len(history), len(history[0])
    header = repr({"descr": "<f8", "fortran_order": False, "shape": shape}).ljust(117) + "\n"
    with Path(path).open("wb") as file:
        file.write(b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header.encode())
        for row in history:
            file.write(struct.pack(f"<{len(row)}d", *row))
