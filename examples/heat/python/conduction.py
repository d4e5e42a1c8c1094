"""Heat conduction along a rod, by explicit finite differences."""

from settings import Settings


def fourier_number(rod: Settings) -> float:
    """The scheme is stable while this is below about one half."""
    dx = rod.length / rod.points
    return rod.diffusivity * rod.time_step / (dx * dx)


def advanced(rod: Settings, temperatures: list[float]) -> list[float]:
    r = fourier_number(rod)
    old = [*temperatures, temperatures[-2]]  # a mirror image insulates the tip
    new = [old[0]]
    for i in range(1, rod.points):
        curvature = old[i - 1] + old[i + 1] - 2 * old[i]
        new.append(old[i] + r * curvature - rod.cooling * rod.time_step * (old[i] - rod.ambient))
    return new
