# yaml-language-server: $schema=../../schemas/port.json
# Commands run under `sh -ec`, in a private copy of the problem's folder.
# Delete each of these comments once you have dealt with it.

# The language as people write it.
name: "@PORT@"

# Prints the toolchain's version on its first line.
# version: COMPILER --version

# Without Docker, the port is skipped where that version is older than this.
# min_version: "1.0"

# Compiles the program, once. Leave it out for an interpreter.
# build: COMPILER main.EXT -o main

# Runs one case. {data} becomes the path of its file; without it, the file is standard input.
run: sh main.sh {data}

# Seconds for one case, if the largest input needs more than 60.
# timeout: 600

# To land a port that is not finished, list the cases that still fail:
# known_failures:
#   @PROBLEM@/CASE: the reason
