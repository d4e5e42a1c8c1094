# yaml-language-server: $schema=../../schemas/port.json
# Commands run under `sh -c`, in a private copy of the problem's folder.

# The language as people write it.
name: "@PORT@"

# Prints the toolchain's version on its first line.
# version: COMPILER --version

# Compiles the program, once. Leave it out for an interpreter.
# build: COMPILER main.EXT -o main

# Runs one case. {data} becomes the path of its file.
run: sh main.sh {data}

# To land a port that is not finished, list the cases that still fail:
# known_failures:
#   @PROBLEM@/CASE: the reason
