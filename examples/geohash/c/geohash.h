/* Geohashes, and great circles on a spherical Earth. Angles are in degrees.
   Each function returns false for input that is out of range. */
#ifndef GEOHASH_H
#define GEOHASH_H

#include <stdbool.h>

/* The bearings on leaving and on arriving, from 0 to 360, and the distance. */
struct route {
    double leave, arrive, metres;
};

/* The cell that holds a point. A point on an edge belongs to the north or the east. */
bool geohash_encode(double lat, double lng, int length, char code[13]);
bool geohash_route(double lat1, double lng1, double lat2, double lng2, struct route *route);

#endif
