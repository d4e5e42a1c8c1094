/* Reads two points a line, and prints the great-circle distance and the bearing between them. */
#include <math.h>
#include <stdio.h>

int main(void) {
    const double radians = acos(-1) / 180;
    double lat1, lng1, lat2, lng2;
    while (scanf("%lf %lf %lf %lf", &lat1, &lng1, &lat2, &lng2) == 4) {
        double from = lat1 * radians, to = lat2 * radians, east = (lng2 - lng1) * radians;
        double x = cos(from) * sin(to) - sin(from) * cos(to) * cos(east), y = cos(to) * sin(east);
        double z = sin(from) * sin(to) + cos(from) * cos(to) * cos(east);
        printf("%.12g\t%.12g\n", 6371 * atan2(hypot(x, y), z), atan2(y, x) / radians);
    }
}
