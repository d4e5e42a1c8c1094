import sys

from geohash import encode, route

for line in sys.stdin:
    row = [float(cell) for cell in line.split()]
    try:
        if sys.argv[1] == "encode":
            print(encode(row[0], row[1], int(row[2])))
        else:
            print(*route(*row))
    except ValueError:
        print("error")
