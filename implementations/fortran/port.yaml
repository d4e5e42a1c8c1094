# yaml-language-server: $schema=../../schemas/port.json
name: Fortran
version: gfortran --version
min_version: "12"
build: gfortran -std=f2018 -O2 -Wall -Wextra -Werror main.f90 -o main
run: ./main {data}
