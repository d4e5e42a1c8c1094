# yaml-language-server: $schema=../../schemas/port.json
name: Julia
architectures: [amd64]  # conda-forge has no Julia for Linux on Arm
dependencies:
  conda: [julia=1.12.5]
  conda_omit: [git]
  # libopenlibm asks for an executable stack, which glibc 2.41 refuses when Julia loads it.
  conda_tidy: |
    patchelf --clear-execstack lib/libopenlibm.so
    rm -rf include man lib/*.a share/doc share/locale share/man share/julia/test
version: julia --version
min_version: "1.11"
# `julia main.jl FILE` works too, but compiles the program afresh for every case. Julia keeps
# machine code only for packages, so the build wraps the program in one, cached in this folder.
build: |
  echo 'module Program; include("main.jl"); precompile(main, (Vector{String},)); end' > Program.jl
  JULIA_DEPOT_PATH="$PWD:" JULIA_LOAD_PATH="$PWD:@stdlib" julia --startup-file=no \
    -e 'Base.compilecache(Base.identify_package("Program"))'
run: >-
  JULIA_DEPOT_PATH="$PWD:" JULIA_LOAD_PATH="$PWD:@stdlib" OPENBLAS_NUM_THREADS=1
  julia --startup-file=no -e 'using Program: main' {data}
