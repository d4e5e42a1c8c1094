import csv
import math
import sys

with open(sys.argv[1], newline="") as file:
    values = [float(row["value"]) for row in csv.DictReader(file)]

mean = sum(values) / len(values)
squares = sum((value - mean) ** 2 for value in values)
print(f"count {len(values)}")
print(f"mean {mean:.15g}")
print(f"sd {math.sqrt(squares / (len(values) - 1)):.15g}")
