/* Prints the 32-bit MurmurHash3 of each line of standard input, with seed 0. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static uint32_t rotate(uint32_t x, int bits) { return x << bits | x >> (32 - bits); }

static uint32_t scramble(uint32_t word) { return rotate(word * 0xcc9e2d51, 15) * 0x1b873593; }

/* Up to four bytes, lowest first, whatever the processor's own order. */
static uint32_t load(const char *bytes, size_t count) {
    uint32_t word = 0;
    for (size_t i = 0; i < count; i++) word |= (uint32_t)(unsigned char)bytes[i] << 8 * i;
    return word;
}

static uint32_t murmur(const char *text, size_t length) {
    uint32_t hash = 0;
    size_t at = 0;
    for (; at + 4 <= length; at += 4) {
        hash = rotate(hash ^ scramble(load(text + at, 4)), 13) * 5 + 0xe6546b64;
    }
    hash ^= scramble(load(text + at, length - at)) ^ (uint32_t)length;
    hash = (hash ^ hash >> 16) * 0x85ebca6b;
    hash = (hash ^ hash >> 13) * 0xc2b2ae35;
    return hash ^ hash >> 16;
}

int main(void) {
    char line[4096];
    while (fgets(line, sizeof line, stdin)) {
        printf("%" PRIu32 "\n", murmur(line, strcspn(line, "\n")));
    }
}
