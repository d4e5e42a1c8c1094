# yaml-language-server: $schema=../../schemas/port.json
name: C++
version: g++ --version
min_version: "12.0"
build: g++ -std=c++20 -O2 -Wall -Wextra -Wpedantic -Werror main.cpp -o main
run: ./main {data}
