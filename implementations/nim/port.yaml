# yaml-language-server: $schema=../../schemas/port.json
name: Nim
toolchain: c
architectures: [amd64]  # the pinned package is not known to exist for Arm
dependencies:
  conda: [nim=2.2.6]
  # Nim compiles through the C toolchain's gcc.
  conda_omit: [gcc_linux-64, gxx_linux-64, libgcc, libstdcxx, openssl]
  conda_tidy: |
    for tool in atlas nim_dbg nimble nimsuggest testament; do rm bin/$tool nim/bin/$tool; done
    rm -rf include nim/compiler nim/doc share
version: v=$(nim --version) && echo "$v" | awk '{ print "Nim", $4; exit }'
min_version: "2.0"
build: nim c -d:release --hints:off --styleCheck:error --nimcache:cache main.nim && rm -r cache
run: ./main {data}
