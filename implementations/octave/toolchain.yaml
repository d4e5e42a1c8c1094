suffixes: [.m]
comments: '[%#].*'
main: ['\A\s*+(?!function\b|classdef\b)\S']
litter: [/octave-workspace]
run: >-
  OPENBLAS_NUM_THREADS=1 octave-cli --quiet --norc --no-history --path "$(dirname ./{source})"
  ./{source} {data}
