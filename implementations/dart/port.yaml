# yaml-language-server: $schema=../../schemas/port.json
name: Dart
architectures: [amd64]  # the pinned package is not known to exist for Arm
dependencies:
  conda: [dart-sdk=3.12.1]
  # Only editors, debuggers, sanitisers and the compilers for the web use what is removed.
  conda_tidy: |
    rm -r bin/resources bin/dartaotruntime_*san bin/utils/wasm-opt
    rm -f lib/_internal/dart2* lib/_internal/ddc*
    cd bin/snapshots
    rm analysis_server* dart2* dartdevc* dart_mcp* dart_tooling* frontend_server* kernel_worker*
version: v=$(dart --version) && echo "$v" | awk '{ print "Dart", $4 }'
min_version: "3.0"
build: dart --suppress-analytics compile exe --verbosity warning main.dart -o main
run: ./main {data}
