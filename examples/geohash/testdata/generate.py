"""Writes the vectors, by other methods than the library's: exact fractions, and 3-D vectors."""

import math
import random
from fractions import Fraction
from pathlib import Path

Vector = tuple[float, float, float]
HERE = Path(__file__).parent


def cell_number(angle: str, limit: int) -> str:
    number = math.floor((Fraction(angle) + limit) / (2 * limit) * 2**30)
    return f"{min(number, 2**30 - 1):030b}"


def encode(row: str) -> str:
    lat, lng, length = row.split(",")
    bits = "".join(x + y for x, y in zip(cell_number(lng, 180), cell_number(lat, 90), strict=True))
    digits = [int(bits[5 * i : 5 * i + 5], 2) for i in range(int(length))]
    return "".join("0123456789bcdefghjkmnpqrstuvwxyz"[digit] for digit in digits)


def position(lat: float, lng: float) -> Vector:
    lat, lng = math.radians(lat), math.radians(lng)
    return math.cos(lat) * math.cos(lng), math.cos(lat) * math.sin(lng), math.sin(lat)


def bearing(lat: float, lng: float, target: Vector) -> float:
    east, north = (
        math.fsum(a * b for a, b in zip(axis, target, strict=True))
        for axis in (position(0, lng + 90), position(lat + 90, lng))
    )
    return math.degrees(math.atan2(east, north))


def route(row: str) -> str:
    lat1, lng1, lat2, lng2 = map(float, row.split(","))
    start, end = position(lat1, lng1), position(lat2, lng2)
    leave = round(bearing(lat1, lng1, end), 9) % 360
    arrive = round(bearing(lat2, lng2, start) + 180, 9) % 360
    metres = 6_371_000 * 2 * math.asin(math.dist(start, end) / 2)
    return f"{leave:.9f},{arrive:.9f},{metres:.6f}"


def main() -> None:
    rng = random.Random(1)

    def point() -> str:
        return f"{rng.uniform(-90, 90):.5f},{rng.uniform(-180, 180):.5f}"

    edges = ["0,0,5", "45,10.3,6", "-12.7,-90,6", "22.5,22.5,4"]
    corners = ["90,180,12", "-90,-180,12"]
    anywhere = [f"{point()},{rng.randint(1, 12)}" for _ in range(100)]
    refused = ["90.001,0,5", "0,-180.001,5", "10,10,0", "10,10,13"]
    lines = ["lat,lng,length,code", "# On the edge between two cells"]
    lines += [f"{row},{encode(row)}" for row in edges]
    lines += ["# The corners of the map", *(f"{row},{encode(row)}" for row in corners)]
    lines += ["# Out of range", *(f"{row},error" for row in refused)]
    lines += ["# Anywhere", *(f"{row},{encode(row)}" for row in anywhere)]
    (HERE / "encode.csv").write_text("\n".join(lines) + "\n")

    straight = ["10,20,50,20", "50,20,10,20", "0,179,0,-179", "0,30,0,-30"]
    anywhere = [f"{point()},{point()}" for _ in range(100)]
    lines = ["lat1,lng1,lat2,lng2,leave,arrive,metres", "# North, south, east and west"]
    lines += [f"{row},{route(row)}" for row in straight]
    lines += ["# Beyond a pole", "91,0,0,0,error,,", "0,0,-90.5,0,error,,"]
    lines += ["# Anywhere", *(f"{row},{route(row)}" for row in anywhere)]
    (HERE / "route.csv").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
