# yaml-language-server: $schema=../../schemas/port.json
name: D
toolchain: c
dependencies:
  apt: ["gdc=4:14.2.*"]
version: gdc --version
min_version: "12.0"
build: gdc -O2 -Wall -Wextra -Werror main.d -o main
run: ./main {data}
