#include "geohash.h"

#include <math.h>

static const char ALPHABET[] = "0123456789bcdefghjkmnpqrstuvwxyz";
static const double RADIUS_M = 6371000, DEGREE = M_PI / 180;

bool geohash_encode(double lat, double lng, int length, char code[13]) {
    if (!(fabs(lat) <= 90 && fabs(lng) <= 180 && length >= 1 && length <= 12)) return false;
    double point[] = {lng, lat}, low[] = {-180, -90}, high[] = {180, 90};
    int digit = 0;
    for (int step = 0; step < 5 * length; step++) {
        int axis = step % 2;
        double middle = (low[axis] + high[axis]) / 2;
        digit *= 2;
        if (point[axis] >= middle) {
            digit += 1;
            low[axis] = middle;
        } else {
            high[axis] = middle;
        }
        if (step % 5 == 4) {
            code[step / 5] = ALPHABET[digit];
            digit = 0;
        }
    }
    code[length] = '\0';
    return true;
}

static double bearing(double east, double north) {
    return fmod(atan2(east, north) / DEGREE + 360, 360);
}

bool geohash_route(double lat1, double lng1, double lat2, double lng2, struct route *route) {
    if (!(fabs(lat1) <= 90 && fabs(lat2) <= 90)) return false;
    double sin1 = sin(lat1 * DEGREE), cos1 = cos(lat1 * DEGREE);
    double sin2 = sin(lat2 * DEGREE), cos2 = cos(lat2 * DEGREE);
    double sin_gap = sin((lng2 - lng1) * DEGREE), cos_gap = cos((lng2 - lng1) * DEGREE);
    double east = cos2 * sin_gap, north = cos1 * sin2 - sin1 * cos2 * cos_gap;
    route->leave = bearing(east, north);
    route->arrive = bearing(cos1 * sin_gap, cos1 * sin2 * cos_gap - sin1 * cos2);
    route->metres = RADIUS_M * atan2(hypot(east, north), sin1 * sin2 + cos1 * cos2 * cos_gap);
    return true;
}
