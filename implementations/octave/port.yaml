# yaml-language-server: $schema=../../schemas/port.json
name: Octave
version: octave-cli --version
min_version: "7"
run: OPENBLAS_NUM_THREADS=1 octave-cli --quiet --norc --no-history main.m {data}
# Every swap of the shuffle is interpreted, so 10,000 rows take over a minute.
timeout: 600
