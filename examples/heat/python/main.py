import sys

from conduction import advanced, fourier_number
from output import write_npy, write_summary
from settings import read_settings


def main() -> None:
    rod = read_settings("input.nml")
    if fourier_number(rod) > 0.5:
        sys.exit("the time step is too long")

    temperatures = [rod.furnace] + [rod.ambient] * (rod.points - 1)
    history = []
    for _ in range(rod.records):
        for _ in range(rod.steps_per_record):
            temperatures = advanced(rod, temperatures)
        history.append(temperatures)

    write_summary("summary.csv", history, rod.steps_per_record)
    write_npy("temperature.npy", history)
    print(f"{rod.records} records of {rod.points} points")


if __name__ == "__main__":
    main()
