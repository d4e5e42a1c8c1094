#include <stdio.h>
#include <string.h>

#include "geohash.h"

int main(int argc, char **argv) {
    bool encode = argc > 1 && strcmp(argv[1], "encode") == 0;
    char line[4096], code[13];
    double a, b, c, d;
    struct route r;
    while (fgets(line, sizeof line, stdin)) {
        sscanf(line, "%lf %lf %lf %lf", &a, &b, &c, &d);
        if (encode && geohash_encode(a, b, (int)c, code)) puts(code);
        else if (!encode && geohash_route(a, b, c, d, &r)) printf("%.17g %.17g %.17g\n", r.leave, r.arrive, r.metres);
        else puts("error");
    }
}
