# yaml-language-server: $schema=../../schemas/port.json
name: C
version: gcc --version
build: gcc -std=c17 -O2 -Wall -Wextra -Wpedantic -Werror main.c -o main -lm
run: ./main {data}
