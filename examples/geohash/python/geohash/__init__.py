"""Geohashes, and great circles on a spherical Earth. Angles are in degrees."""

import numpy as np

ALPHABET = "0123456789bcdefghjkmnpqrstuvwxyz"
RADIUS_M = 6_371_000


def encode(lat: float, lng: float, length: int) -> str:
    """The cell that holds a point. A point on an edge belongs to the north or the east."""
    if not (abs(lat) <= 90 and abs(lng) <= 180 and 1 <= length <= 12):
        raise ValueError("out of range")
    point, low, high = [lng, lat], [-180.0, -90.0], [180.0, 90.0]
    bits = ""
    for step in range(5 * length):
        axis = step % 2
        middle = (low[axis] + high[axis]) / 2
        if point[axis] >= middle:
            bits, low[axis] = bits + "1", middle
        else:
            bits, high[axis] = bits + "0", middle
    return "".join(ALPHABET[int(bits[i : i + 5], 2)] for i in range(0, len(bits), 5))


def route(lat1: float, lng1: float, lat2: float, lng2: float) -> tuple[float, float, float]:
    """The bearings on leaving and on arriving, from 0 to 360, and the distance in metres."""
    if not (abs(lat1) <= 90 and abs(lat2) <= 90):
        raise ValueError("out of range")
    angles = np.radians([lat1, lat2, lng2 - lng1])
    sin1, sin2, sin_gap = np.sin(angles)
    cos1, cos2, cos_gap = np.cos(angles)
    east, north = cos2 * sin_gap, cos1 * sin2 - sin1 * cos2 * cos_gap
    leave = np.arctan2(east, north)
    arrive = np.arctan2(cos1 * sin_gap, cos1 * sin2 * cos_gap - sin1 * cos2)
    arc = np.arctan2(np.hypot(east, north), sin1 * sin2 + cos1 * cos2 * cos_gap)
    return np.degrees(leave) % 360, np.degrees(arrive) % 360, RADIUS_M * arc
